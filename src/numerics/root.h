/* The root of a function of one variable whose sign changes once. */
#ifndef JP_ROOT_H
#define JP_ROOT_H

typedef struct {
    double value;
    double slope; /* only a guide to the next step; NaN asks for a secant */
} jp_tangent;

typedef jp_tangent (*jp_curve)(double x, void *data);

/* The curve is positive left of the root and negative right of it. Either end may be infinite.
 * If the sign never changes, the search ends at the end that the root lies beyond. */
typedef struct {
    double low, high;
    double start;
    double tolerance; /* the last step is below this times max(|x|, scale) */
    double scale;
} jp_root_search;

/* Newton's method, kept inside a bracket. Returns the last point at which it called the curve, so
 * whatever the curve left in `data` belongs to the root. GSL's solvers keep a bracket or use a
 * slope, but not both, and they allocate. */
double jp_falling_root(jp_curve curve, void *data, jp_root_search search);

#endif
