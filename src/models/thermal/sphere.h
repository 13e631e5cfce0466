/* Spherical spins at a temperature, with no limit on the steps. As at T = 0, the minimum follows
 * from its conditions, and is right to rounding. */
#ifndef JP_THERMAL_SPHERE_H
#define JP_THERMAL_SPHERE_H

#include "models/spins/spherical_limit.h"
#include "models/thermal/observables.h"

#include <jampa/thermal.h>

typedef struct {
    jp_spherical_minimum minimum; /* its value is minus the free energy */
    jp_estimate of[JP_OBSERVABLES];
    double one_minus_overlap;
} jp_warm_sphere;

/* False if no minimum is found. It keeps the pointer. */
bool jp_equilibrate_sphere(const jp_glass *glass, double beta, jp_warm_sphere *found);

/* With y = x / temperature. */
void jp_sphere_overlaps(const jp_warm_sphere *found, double temperature, jampa_overlaps *overlaps);

#endif
