/* The options that say how accurate an answer should be, which all models share. */
#ifndef JP_ACCURACY_H
#define JP_ACCURACY_H

#include "numerics/defaults.h"

#include <jampa/common.h>
#include <math.h>

jampa_status jp_check_accuracy(jampa_ansatz ansatz, int steps, double tolerance, jampa_call *call);

/* JAMPA_INACCURATE if the error is more than tolerance × scale. */
jampa_status jp_check_tolerance(double error, double scale, double tolerance, jampa_call *call);

/* What the tolerance is relative to, for the logarithm of a volume. Near its threshold that is a
 * small difference of terms of this `scale`, and each digit costs ever more steps. So only a third
 * of the digits that cancel are made up for. */
static inline double jp_logarithm_scale(double value, double scale) {
    return fmin(scale, cbrt(fmax(fabs(value), 1) * scale * scale));
}

/* What is proved about a model. */
typedef enum {
    JP_CONVEX,           /* the value with no steps is right, and steps do not change it */
    JP_LIMIT_PROVED,     /* the limit in steps is right, as for the spin glasses */
    JP_LIMIT_CONJECTURED /* only physicists' arguments say that it is */
} jp_proof;

/* The `method` of a result with this many steps. `bound` says on which side of the true value too
 * few steps leave it: above for what the functional's minimum is, below for minus that. */
static inline jampa_method jp_method(jp_proof proof, int steps, jampa_method bound) {
    if (proof != JP_CONVEX && steps != JAMPA_STEPS_FULL) {
        return bound;
    }
    return proof == JP_LIMIT_CONJECTURED ? JAMPA_METHOD_CONJECTURED : JAMPA_METHOD_EXACT;
}

#endif
