/* What a ladder's extrapolation cannot see. Each of these widens the observables' errors by it. */
#ifndef JP_DOUBTS_H
#define JP_DOUBTS_H

#include "models/thermal/observables.h"
#include "parisi/question.h"

void jp_doubt_faint_features(const jp_answer *answer, jp_observables *observables, bool has_field);

/* It also marks a gap there. */
void jp_doubt_band_end(jp_answer *answer, jp_observables *observables);

/* `well` is the state that is nearest to appearing; its u is 0 if there is none. */
void jp_doubt_nearby_state(const jp_answer *answer, jp_observables *observables,
                           const jp_problem *problem, jp_pocket well, double tolerance);

#endif
