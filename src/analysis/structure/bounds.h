/* Bounds on the share of all shuffles that do as well as the labels, as logarithms. They hold for
 * any features, and reach far below what sampling can. */
#ifndef JP_STRUCTURE_BOUNDS_H
#define JP_STRUCTURE_BOUNDS_H

#include "analysis/structure/ridge.h"

/* On the share whose fit is at least `fit`. */
double jp_fit_bound(const jp_design *design, const jp_ridge *ridge, int32_t positive, double fit);

typedef struct {
    double margin; /* positive */
    const double *weights;
    size_t distinct_rows;
} jp_separator;

/* On the share that is separable, given a hyperplane that separates the labels. */
double jp_cover_bound(const jp_design *design, const jp_ridge *ridge, int32_t positive,
                      const jp_separator *found);

#endif
