/* Spherical spins with no limit on the steps. The minimum's shape is known, so this needs no
 * extrapolation, and is right to rounding. */
#ifndef JP_SPHERICAL_LIMIT_H
#define JP_SPHERICAL_LIMIT_H

#include "models/spins/spherical_support.h"

typedef struct {
    jp_support support;
    double value, error; /* minus the ground-state energy, or a rate */
    double scale;        /* what the tolerance is relative to */
    double least, most;  /* for a ground state: proven bounds on the value */
    double s_error;
} jp_spherical_minimum;

/* Each is false if no minimum is found. */
bool jp_spherical_ground_state(const jp_glass *glass, jp_spherical_minimum *found);

/* The rate of a ground state as low as −load, which must lie below the typical one. */
bool jp_spherical_rate(const jp_spherical_minimum *typical, double load,
                       jp_spherical_minimum *found);

/* At the temperature 1/cap, the same for the stretch up to the self-overlap alone. */
bool jp_spherical_up_to_cap(const jp_glass *glass, double cap, jp_spherical_minimum *found);

/* In both, each y is divided by `unit`. */
void jp_spherical_pieces(const jp_spherical_minimum *found, double unit, jampa_pieces *pieces);
void jp_spherical_order(const jp_spherical_minimum *found, double unit,
                        jampa_order_parameter *order);

#endif
