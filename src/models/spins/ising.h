#ifndef JP_ISING_H
#define JP_ISING_H

#include "models/spins/mixture.h"
#include "parisi/flow.h"
#include "parisi/stability.h"

/* The functional is minus the ground-state energy per spin. The model keeps the pointer. */
jp_model jp_ising_model(const jp_glass *glass);

/* The functional from the first `count` layers, for any terminal after them. The flow is left to
 * read.
 */
jp_expr jp_ising_functional(const jp_glass *glass, const jp_layers *layers, int count,
                            jp_terminal terminal, jp_flow *flow);

/* SK has one band or none, in any field. */
static inline bool jp_may_have_gaps(const jp_glass *glass) {
    return glass->mixture.terms[glass->mixture.count - 1].p > 2;
}

/* At q, from means in which φ and h are both multiplied by `beta`. So is the unit of y. */
jp_stability jp_ising_stability(const jp_glass *glass, double q, double beta,
                                const jp_field_means *field);

/* The flow's variance across layer j, plus `added`. */
jp_expr jp_ising_variance(const jp_glass *glass, const jp_layers *layers, int j, double added);

#endif
