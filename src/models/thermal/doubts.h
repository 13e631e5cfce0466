/* What a ladder's extrapolation cannot see. Each of these widens the observables' errors by it. */
#ifndef JP_DOUBTS_H
#define JP_DOUBTS_H

#include "models/thermal/equilibrium.h"

void jp_doubt_faint_features(jp_equilibrium *found, bool has_field);

/* It also marks a gap there. */
void jp_doubt_band_end(jp_equilibrium *found);

/* `well` is the state that is nearest to appearing; its u is 0 if there is none. */
void jp_doubt_nearby_state(jp_equilibrium *found, const jp_problem *problem, jp_pocket well,
                           double tolerance);

#endif
