/* Integrals over the whole line of a smooth function with one peak, given by its logarithm. */
#ifndef JP_PEAK_H
#define JP_PEAK_H

/* A weight, and two positive quantities to average under it. */
typedef struct {
    double log_weight;
    double first, second;
} jp_weighted;

typedef jp_weighted (*jp_peaked)(double x, const void *data);

/* The logarithm of the total weight, and the two means. The search for the peak begins at `start`
 * in strides of `width`, and the weight must not be 0 there. `error` is relative, for the weight
 * and the first mean. */
jp_weighted jp_integrate_peak(jp_peaked function, const void *data, double start, double width,
                              double *error);

#endif
