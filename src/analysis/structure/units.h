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

static inline size_t jp_units_short_side(const jp_units *cloud) {
    return cloud->points < cloud->columns ? cloud->points : cloud->columns;
}

/* The rising eigenvalues of the Gram matrix of the shorter side. `square` is room for that matrix,
 * and receives its eigenvectors, one a row, if they are wanted. */
jampa_status jp_units_decompose(const jp_units *cloud, bool wants_vectors, double *square,
                                double *values, jampa_call *call);

/* The falling singular values, which keep twice the range but take far longer. It uses up the
 * points. */
jampa_status jp_units_singular_values(jp_units *cloud, double *values, jampa_call *call);

#endif
