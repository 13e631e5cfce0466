/* From a start to the nearest local minimum, by Newton's method. */
#ifndef JP_DESCENT_H
#define JP_DESCENT_H

#include "parisi/functional.h"

typedef struct {
    double value; /* infinite if the start could not be evaluated */
    double scale;
    double slack; /* how much further the value might still fall */
    double blur;  /* the length of the last move, which bounds the steps' relative error */
    int moves;
    jp_steps steps;
} jp_solution;

/* Improves solution->steps until the next step would gain less than precision × scale. Steps of
 * the order parameter that close up on the way are removed. */
void jp_descend(const jp_problem *problem, double precision, jp_solution *solution);

/* The same at less cost, for steps that a descent has left. */
void jp_descend_further(const jp_problem *problem, double precision, jp_solution *solution);

/* Where a descent was still sliding along its valley, takes the steps down to the floor alone. What
 * is measured on them then errs by as little as the value does. */
void jp_descend_to_floor(const jp_problem *problem, jp_steps *steps);

#endif
