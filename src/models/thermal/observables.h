/* What is measured on a solution besides its value, with errors. */
#ifndef JP_OBSERVABLES_H
#define JP_OBSERVABLES_H

#include "models/thermal/gibbs.h"
#include "parisi/ladder.h"

typedef enum { JP_ENTROPY, JP_MAGNETISATION, JP_OVERLAP, JP_OBSERVABLES } jp_observable;

typedef struct {
    jp_estimate of[JP_OBSERVABLES];
    jp_gibbs_state state; /* of the finest steps */
} jp_observables;

/* At these steps as they are. The errors are those of quadrature and rounding. */
jp_observables jp_observe(const jp_problem *problem, const jp_steps *steps);

/* Takes a minimum on until its steps have settled, and counts their last move as error. */
jp_observables jp_observe_minimum(const jp_problem *problem, jp_steps *steps);

/* In the limit of a ladder that has a band. */
jp_observables jp_observe_limit(const jp_ladder *ladder);

/* Adds to the errors the slopes of a gain that was left out. It is a low power of the relative
 * distance from the transition where it starts, which bounds them. */
void jp_doubt_by_gain(jp_observables *own, double load, double gain, double distance);

/* Adds to the errors of `own` this multiple of its distance from `other`. */
void jp_doubt_by(jp_observables *own, double factor, const jp_observables *other);

#endif
