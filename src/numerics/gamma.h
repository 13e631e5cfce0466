/* Logarithms of factorials, in long double: at a million they are 1e7, and their differences are
 * wanted to 1e-11. */
#ifndef JP_GAMMA_H
#define JP_GAMMA_H

#include <math.h>

#define JP_LN2L 0.693147180559945309417232121458176568L

static inline long double jp_log_gamma(long double x) {
    int sign; /* lgammal would write it to a global */
    return lgammal_r(x, &sign);
}

static inline long double jp_log_choose(long double n, long double k) {
    return jp_log_gamma(n + 1) - jp_log_gamma(k + 1) - jp_log_gamma(n - k + 1);
}

#endif
