/* The smooth y(q) that a minimum with steps stands for.
 *
 * Let λ = ∫ y dv from q to 1, in the variance v. Inside a band the best steps make λ the closest
 * broken line to the true curve, so across a layer the two differ by a known parabola. */
#ifndef JP_STAIRCASE_H
#define JP_STAIRCASE_H

#include "models/spins/mixture.h"
#include "parisi/survey.h"

typedef struct {
    jp_steps steps;
    bool in_band[JP_MOST_LAYERS]; /* the true y is not constant across this layer */
    double tail; /* what λ lacks near q = 1, where y diverges at zero temperature */
} jp_staircase;

/* The survey names the bands. If it is null, y is smooth wherever it is above 0. The tail is 0. */
void jp_make_staircase(const jp_steps *steps, const jp_survey *survey, jp_staircase *stairs);

/* For steps with no cap. False if the flow fails. */
bool jp_find_tail(jp_engine *engine, const jp_glass *glass, jp_staircase *stairs);

/* The layer that holds q. */
int jp_layer_at(const jp_steps *steps, double q);

/* What the curve has at one q, beyond the steps. */
typedef struct {
    double y;
    double lambda, tail; /* the parts of λ from this layer, and from near q = 1 */
} jp_shortfall;

jp_shortfall jp_shortfall_at(const jp_glass *glass, const jp_staircase *stairs, double q);

#endif
