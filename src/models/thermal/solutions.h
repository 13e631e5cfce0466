/* The equilibrium of a constraint problem's solutions, at a load that may be past their threshold.
 */
#ifndef JP_SOLUTIONS_H
#define JP_SOLUTIONS_H

#include "models/thermal/equilibrium.h"

typedef struct {
    bool unsat; /* nothing else is then set */
    jp_equilibrium equilibrium;
    double unit; /* x over this tends to the threshold's y */
} jp_solutions;

/* Gives the load at which the volume with that many steps vanishes. */
typedef jampa_status (*jp_end_finder)(void *data, int steps, double tolerance, jp_estimate *end,
                                      jampa_call *call);

/* The threshold is found only if it matters, and only as finely as it does. */
jampa_status jp_find_solutions(const jp_gibbs *gibbs, jp_accuracy accuracy, jp_end_finder find_end,
                               void *data, jp_solutions *solutions, jampa_call *call);

#endif
