/* Numbers held as the sum of two doubles, which keep about 32 digits (Ogita, Rump and Oishi,
 * "Accurate sum and dot product"). They let a bound be computed with its rounding negligible. */
#ifndef JP_TWOFOLD_H
#define JP_TWOFOLD_H

#include "numerics/lanes.h"

#include <math.h>

typedef struct {
    double high, low;
} jp_twofold;

typedef struct {
    double *high, *low;
} jp_twofold_vector;

JP_INLINE jp_twofold jp_two_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (jp_twofold){sum, (a - (sum - from_b)) + (b - from_b)};
}

JP_INLINE jp_twofold jp_twofold_add(jp_twofold a, jp_twofold b) {
    jp_twofold sum = jp_two_sum(a.high, b.high);
    return jp_two_sum(sum.high, sum.low + a.low + b.low);
}

JP_INLINE jp_twofold jp_twofold_signed(double sign, jp_twofold a) {
    return (jp_twofold){sign * a.high, sign * a.low};
}

/* sum + x × a, with the low part left to grow. The product is an fma so that the compiler cannot
 * fuse it into the sum. */
JP_INLINE jp_twofold jp_twofold_gather(jp_twofold sum, double x, jp_twofold a) {
    double product = fma(x, a.high, 0);
    jp_twofold next = jp_two_sum(sum.high, product);
    next.low += sum.low + (fma(x, a.high, -product) + x * a.low);
    return next;
}

JP_INLINE jp_twofold jp_twofold_times(double x, jp_twofold a) {
    jp_twofold product = jp_twofold_gather((jp_twofold){0, 0}, x, a);
    return jp_two_sum(product.high, product.low);
}

JP_INLINE jp_twofold jp_twofold_at(jp_twofold_vector vector, size_t i) {
    return (jp_twofold){vector.high[i], vector.low[i]};
}

JP_INLINE void jp_twofold_put(jp_twofold_vector vector, size_t i, jp_twofold value) {
    vector.high[i] = value.high;
    vector.low[i] = value.low;
}

JP_INLINE void jp_twofold_shift(jp_twofold_vector vector, size_t i, jp_twofold change) {
    jp_twofold_put(vector, i, jp_twofold_add(jp_twofold_at(vector, i), change));
}

#endif
