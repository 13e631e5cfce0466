/* Splitting in the number of constraints.
 *
 * P(SAT) is the product, over stages, of the probability that a SAT instance stays SAT when it gets
 * some more constraints. At each stage a Markov chain walks over the SAT instances: it draws the
 * new constraints, and if all can be satisfied together it drops as many at random. So each solve
 * both measures and moves. One of the successes starts the next stage. The product of the stages'
 * means is an unbiased estimate, however short the chains (it is waste-free sequential Monte Carlo
 * with one ancestor).
 *
 * Successes are a noisy measure. Where jp_can_count_support, there is a far quieter one: any SAT
 * instance of the next stage is one of this stage, plus constraints that clear its largest margin.
 * So the chain only moves, and each instance weighs the chance of drawing such constraints, over
 * the chance that those it has last in a random order are all outside its support. */
#ifndef JP_CHAIN_H
#define JP_CHAIN_H

#include "instance/simulate/proposal.h"

#include <jampa/common.h>

typedef struct {
    size_t held;  /* constraints that are already there; with none, this is plain sampling */
    size_t added; /* 1 if the proposal is tilted */
    jp_proposal proposal;
    bool by_support; /* tally->weight comes from the largest margin and its support */
} jp_chain_stage;

/* The support changes slowly, and finding it costs as much as a trial. */
enum { JP_TRIALS_A_COUNT = 4 };

/* The largest margin must be found exactly, and its support of up to N must fit in those held. */
static inline bool jp_can_count_support(const jp_ensemble *ensemble, size_t held) {
    return jp_ensemble_is_convex(ensemble) && ensemble->axes == 0 && held >= ensemble->dimension;
}

typedef struct {
    double trials;
    double weight, squares; /* sums over the trials that stayed SAT; a plain trial weighs 1 */
    jp_profile profile;     /* the weighted sum, where one constraint is added */
} jp_tally;

typedef struct jp_chain jp_chain;

/* Null without memory. Keeps the pointer. */
jp_chain *jp_chain_new(const jp_ensemble *ensemble);
void jp_chain_free(jp_chain *chain);

/* Walks from the instance that was last promoted, which has stage->held constraints. */
jampa_status jp_chain_walk(jp_chain *chain, const jp_chain_stage *stage, size_t trials,
                           jp_random *random, jp_tally *tally, jampa_call *call);

/* After a walk with a success: later walks start from one, chosen by weight. */
void jp_chain_promote(jp_chain *chain);

/* How many constraints a new instance takes and stays SAT, up to the ensemble's number. */
jampa_status jp_chain_capacity(jp_chain *chain, jp_random *random, size_t *capacity,
                               jampa_call *call);

#endif
