/* What message passing needs for Ising spins: the order parameter y(q), and the solution φ(q, h) of
 *
 *     ∂φ/∂q = −ξ''(q) (φ'' + y φ'²)/2,   φ(1, h) = |h|, or T log 2cosh(h/T) at a temperature.
 *
 * The h includes the external field. All are estimates of the limit of infinitely many steps.
 * Errors are absolute. NaN means "not known". */
#ifndef JAMPA_CAVITY_H
#define JAMPA_CAVITY_H

#include <jampa/spins.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JAMPA_MAX_CAVITY_RATIO 1e5 /* of |h| to √ξ(1) */

typedef struct jampa_cavity_options {
    const jampa_mixture *mixture;
    double field;
    double temperature; /* 0 for the ground state */
    bool algorithmic;   /* the y of the algorithmic energy, which need not rise */
    double tolerance;   /* relative, of the energy that y gives */
    const double *q;    /* from 0 to 1, in any order */
    size_t q_count;
    const double *h; /* in any order */
    size_t h_count;
} jampa_cavity_options;

typedef struct jampa_cavity_point {
    double y, phi, phi_h, phi_hh;
} jampa_cavity_point;

JAMPA_API jampa_cavity_options jampa_cavity_defaults(void);

/* Fills values[i · h_count + j] for q[i] and h[j], and errors[i], which hold for every h. */
JAMPA_API jampa_status jampa_cavity(const jampa_cavity_options *options, jampa_cavity_point *values,
                                    jampa_cavity_point *errors, jampa_call *call);

#ifdef __cplusplus
}
#endif
#endif
