/* Loops too short to pay for a BLAS call. They take the instruction set of their caller, which
 * should be JP_VECTORISED. */
#ifndef JP_LANES_H
#define JP_LANES_H

#include "numerics/vector.h"

#define JP_INLINE static inline __attribute__((always_inline))

JP_INLINE size_t jp_lanes_down(size_t index) {
    return index / JP_LANES * JP_LANES;
}

JP_INLINE size_t jp_lanes_up(size_t index) {
    return jp_lanes_down(index + JP_LANES - 1);
}

JP_INLINE size_t jp_fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Unlike fmax and fmin, these compile to one instruction. */
JP_INLINE double jp_larger(double a, double b) {
    return a > b ? a : b;
}

JP_INLINE double jp_smaller(double a, double b) {
    return a < b ? a : b;
}

JP_INLINE double jp_lanes_dot(size_t count, const double *x, const double *y) {
    const jp_lanes *xs = (const jp_lanes *)x;
    const jp_lanes *ys = (const jp_lanes *)y;
    jp_lanes even = {0};
    jp_lanes odd = {0};
    size_t groups = count / JP_LANES;
    size_t g = 0;
    for (; g + 4 <= groups; g += 4) {
        even += xs[g] * ys[g] + xs[g + 2] * ys[g + 2];
        odd += xs[g + 1] * ys[g + 1] + xs[g + 3] * ys[g + 3];
    }
    for (; g < groups; g++) {
        even += xs[g] * ys[g];
    }
    double rest = 0;
    for (size_t i = 0; i < count % JP_LANES; i++) {
        rest += x[groups * JP_LANES + i] * y[groups * JP_LANES + i];
    }
    even += odd;
    return JP_LANES_SUM(even) + rest;
}

/* y += factor × x, on the whole groups of lanes that cover [begin, end). */
JP_INLINE void jp_lanes_add(size_t begin, size_t end, double factor, const double *x, double *y) {
    for (size_t i = jp_lanes_down(begin); i < end; i += JP_LANES) {
        *(jp_lanes *)(y + i) += factor * *(const jp_lanes *)(x + i);
    }
}

#endif
