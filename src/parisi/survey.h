/* Where a minimum with k steps would gain from more.
 *
 * The potential V(q) is the change in value for a small new jump of y at q. It has a double zero
 * at every atom of a local minimum, and the true minimum has V ≥ 0 everywhere. So a layer with V <
 * 0 throughout lies in a band where y should rise smoothly, and any other dip is a pocket that
 * wants an atom of its own. */
#ifndef JP_SURVEY_H
#define JP_SURVEY_H

#include "parisi/descent.h"
#include "parisi/stretch.h"

enum { JP_MOST_BANDS = 16, JP_MOST_POCKETS = 16 };

typedef struct {
    int layer;
    double u;         /* 0 for a new pinned atom */
    bool beside_band; /* its dip joins a band of two atoms */
    double promise;   /* V times the weight at hand to put there: about the most it could gain */
} jp_pocket;

typedef struct {
    int bands, pockets;
    jp_band band[JP_MOST_BANDS];
    double band_promise[JP_MOST_BANDS];
    jp_pocket pocket[JP_MOST_POCKETS]; /* the most promising first */
    bool last_layer_dips;              /* V < 0 from the last atom to q = 1 */
    int gaps;       /* layers with y > 0 where V rises above 0, so that y is truly flat */
    double ignored; /* the promise of all that was left out */
} jp_survey;

/* Dips that promise less than `ignore` are left out. A `close` survey also looks right beside the
 * atoms, which costs a few times more. */
void jp_survey_steps(const jp_problem *problem, const jp_solution *solution, double ignore,
                     bool close, jp_survey *survey);

/* Puts an atom in the pocket and descends. False if that gains no more than the precision. */
bool jp_fill_pocket(const jp_problem *problem, const jp_solution *parent, jp_pocket pocket,
                    double precision, jp_solution *child);

#endif
