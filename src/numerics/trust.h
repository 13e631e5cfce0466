/* Newton steps held inside a box, by Levenberg–Marquardt damping. */
#ifndef JP_TRUST_H
#define JP_TRUST_H

#include <stdbool.h>

typedef struct {
    int size;
    const double *gradient;
    const double *hessian;
    double *factor; /* size × size: out, the Cholesky factor of the damped Hessian */
} jp_quadratic;

typedef struct {
    double damping;
    double gain;   /* the fall in value that the quadratic predicts */
    double length; /* of the longest component */
} jp_trust_step;

/* The least damping from `least_damping` up, within a small factor, for which the model is convex
 * and every component of the step lies in [−down, up]. `guess` is a likely damping. The gain is
 * NaN if the input is not finite. */
jp_trust_step jp_trust_solve(jp_quadratic model, double down, double up, double least_damping,
                             double guess, double *step);

/* Factors Hessian + damping, and says whether it is positive definite. */
bool jp_trust_factor(jp_quadratic model, double damping);

/* step = −(Hessian + damping)⁻¹ gradient, by the last factor. */
void jp_trust_back_substitute(jp_quadratic model, const double *gradient, double *step);

#endif
