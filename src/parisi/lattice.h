/* Quadrature nodes for the field h at one level of the flow. */
#ifndef JP_LATTICE_H
#define JP_LATTICE_H

#include "numerics/arena.h"

/* Both arrays run on for a few nodes of zero weight, so that vector loops need no remainder. */
typedef struct {
    int count;
    double *h; /* rising */
    double *weight;
} jp_lattice;

/* What a lattice must resolve. φ has its structure around h = 0 and is a polynomial far from it. */
typedef struct {
    double low, high;   /* the range to cover */
    double left, right; /* the narrowest Gaussian that is integrated on each side of 0 */
    double centre;      /* the narrowest one near 0 */
    double tail;  /* the scale just right of a kink, where a Gaussian may be far in its tail */
    double strip; /* φ is analytic within this distance of the real line; 0 for a kink at 0 */
    double depth; /* the quadrature error may be exp(−depth) */
} jp_resolution;

/* False if the arena is full, or if the lattice would be absurdly large. */
bool jp_lattice_lay(jp_lattice *lattice, const jp_resolution *need, jp_arena *arena);

/* A lattice of one point. */
bool jp_lattice_point(jp_lattice *lattice, double h, jp_arena *arena);

#endif
