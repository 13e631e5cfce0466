/* The engine's front door: a model's threshold or rate, with any number of steps. */
#ifndef JP_SOLVE_H
#define JP_SOLVE_H

#include "parisi/limit.h"

typedef struct {
    jp_model model;
    double load; /* θ for a rate; NaN for the threshold */
    jampa_ansatz ansatz;
    int steps;
    double tolerance;
    double s; /* a start for the threshold's s with no steps; 0 if the best is 0 */
    double
        rate_s; /* a start for the rate's; 0 if not known, or if there is no rate with no steps */
    bool detailed; /* the order parameter is wanted, and not just the value */
} jp_question;

typedef struct {
    double value, error;
    double bound;        /* the value of `steps`, which the true one cannot exceed */
    double scale;        /* what the tolerance is relative to */
    bool trivial;        /* a rate of 0, which has no order parameter */
    bool first_order;    /* a threshold whose minimum has s > 0 */
    jp_steps steps;      /* the minimum, or the last of those that lead to the limit */
    jp_survey structure; /* its bands, for the limit only */
    double steps_error;  /* relative, of the numbers in `steps` */
} jp_answer;

/* JAMPA_INACCURATE means an error above tolerance × scale. */
jampa_status jp_solve(const jp_question *question, jp_answer *answer, jampa_call *call);

#endif
