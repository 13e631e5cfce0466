/* A working copy of the data: one point a unit, centred, with columns of a safe size. */
#ifndef JP_STRUCTURE_UNITS_H
#define JP_STRUCTURE_UNITS_H

#include "analysis/structure/design.h"

typedef struct {
    size_t points, columns;
    size_t varying;  /* columns that are not all 0 */
    double *values;  /* points × columns */
    double *spreads; /* a column's values times this are in the data's units; 0 if it is all 0 */
} jp_units;

/* A unit's point is the mean of its rows, less its stratum's mean if `centred`. Each column's
 * largest size is 1. Free the cloud even on failure. */
jampa_status jp_units_make(const jampa_data *data, const jp_design *design, bool centred,
                           jp_units *cloud, jampa_call *call);
void jp_units_free(jp_units *cloud);

/* Gives all columns the largest spread, which restores the data's own proportions. Returns it. */
double jp_units_restore(jp_units *cloud);

/* Makes a column's share of the variance the mean of its own share and an equal one, so that
 * neither a column in small units nor many columns of faint noise hide a signal. Points then have
 * a mean square length of 1. */
bool jp_units_balance(jp_units *cloud);

#endif
