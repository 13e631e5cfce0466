/* One layer of the backward flow, φ(x) = (1/y) log ∫ N(h; x, variance) exp(y f(h)) dh, as a banded
 * matrix of posterior weights from the source's nodes h to the targets x. */
#ifndef JP_LAYER_H
#define JP_LAYER_H

#include "numerics/tape.h"
#include "parisi/lattice.h"

typedef struct {
    int first, taps;   /* the source nodes that matter, a whole number of vectors */
    bool flat;         /* φ is small here, and is summed so as to keep its relative accuracy */
    double peak;       /* the largest exponent, taken out of the weights where not flat */
    double *posterior; /* one weight a tap */
    double phi;
    jp_partials slopes; /* of φ, in y and the variance */
} jp_row;

typedef struct {
    double y, variance;
    jp_lattice source;
    const double *f; /* on the source, padded like it */
    int targets;
    const double *x; /* rising */
    jp_row *rows;
} jp_layer;

/* Fills the rows. Taps below exp(−depth) of a row's largest are dropped; a flat row keeps those
 * within `flat_reach` to its left as well. False if the arena is full. */
bool jp_layer_apply(jp_layer *layer, double depth, double flat_reach, jp_arena *arena);

/* Carries a law on the targets to the source, adding to `law`. If `in_y` is not null, it and
 * `in_variance` gain the derivatives of that law in the two parameters. */
void jp_layer_carry(const jp_layer *layer, const double *target_law, double *law, double *in_y,
                    double *in_variance);

/* Averages rows of a matrix on the source into rows on the targets. `columns` and both strides
 * are whole numbers of vectors. */
void jp_layer_average(const jp_layer *layer, const double *source, int columns, double *target,
                      int target_stride);

#endif
