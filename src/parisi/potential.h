/* The potential V(q): the change in value for a small new jump of y at q. */
#ifndef JP_POTENTIAL_H
#define JP_POTENTIAL_H

#include "parisi/functional.h"

enum { JP_MOST_PROBES = 80, JP_PROBED_LAYERS = 64 };

/* V at points inside one layer. */
typedef struct {
    int count;
    double u[JP_MOST_PROBES];
    double weight[JP_MOST_PROBES]; /* the jump that a new atom there could have */
    /* −V times the weight. By convexity it is about the most that the atom could gain. */
    double promise[JP_MOST_PROBES];
} jp_probes;

/* Probes as many layers from `first` on as one evaluation has room for, and returns how many; or 0
 * if it fails. `closely` also looks right beside the atoms, which costs a few times more. */
int jp_probe_layers(const jp_problem *problem, const jp_steps *steps, int first, bool closely,
                    jp_probes probes[JP_PROBED_LAYERS]);

#endif
