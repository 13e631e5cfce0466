/* The limit of a sequence v(x) = limit + x^order (c₀ + c₁ x + c₂ x² + …) as x → 0. */
#ifndef JP_RICHARDSON_H
#define JP_RICHARDSON_H

enum { JP_RICHARDSON_POINTS = 6 }; /* more would amplify noise, and reach back too far */

typedef struct {
    double value, error;
} jp_estimate;

/* x falls by a factor of about 1.3 a point. The error is infinite with only one point. */
jp_estimate jp_richardson(int count, const double *x, const double *v, double order);

#endif
