#ifndef JP_OVERLAPS_H
#define JP_OVERLAPS_H

#include "models/thermal/equilibrium.h"

#include <jampa/thermal.h>

/* The public form of a detailed equilibrium's steps, which are few enough for it, with y = x /
 * unit. The unit's error is relative. */
void jp_export_overlaps(const jp_equilibrium *found, double unit, double unit_error,
                        jampa_overlaps *overlaps);

/* Fills in each step's weight and density, from the rest. */
void jp_weigh_overlaps(jampa_overlaps *overlaps);

/* The public form of a single state with the overlap q, and a unit of 1 − q. */
void jp_export_one_overlap(jp_estimate q, jampa_overlaps *overlaps);

#endif
