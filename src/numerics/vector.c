#include "numerics/vector.h"

#include "numerics/simd.h"

#include <math.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
/* glibc declares its vector version only under -ffast-math. */
#pragma omp declare simd notinbranch
double exp(double);
#endif

JP_VECTORISED void jp_exp_in_place(double *values, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double x = values[i] < -JP_EXP_RANGE ? -JP_EXP_RANGE : values[i];
        values[i] = exp(x > JP_EXP_RANGE ? JP_EXP_RANGE : x);
    }
}
