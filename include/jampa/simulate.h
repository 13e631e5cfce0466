/* P(SAT) by experiment: draws instances, solves them, and sets the result beside the theory.
 * Rare outcomes are reached by splitting, which starts by itself. */
#ifndef JAMPA_SIMULATE_H
#define JAMPA_SIMULATE_H

#include <jampa/constraint.h>
#include <jampa/finite.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct jampa_simulate_options {
    double margin;
    int64_t size;        /* N, up to 2,000 */
    int64_t constraints; /* M; or -1, the default, to use alpha */
    double alpha;
    /* Trials at each stage, at least: more are taken where the error bar needs them. The default,
     * 0, is 10,000 for small instances and fewer for large ones. */
    int64_t samples;
    uint64_t seed;
    int steps; /* these two govern the theory, as in jampa_finite_psat */
    double tolerance;
    jampa_patterns patterns; /* a ball's dimension must be a whole number */
    /* An allowed set in place of the margin, or Ising spins with N up to 32. It has no kernel. */
    jampa_constraint constraint;
} jampa_simulate_options;

typedef struct jampa_simulate_result {
    int64_t constraints;
    double alpha;
    double log_psat;
    double std_error;
    double theory; /* log P(SAT) from jampa_finite_psat; NaN where that has none */
    double theory_error;
    jampa_method theory_method;
    int64_t samples;     /* as taken */
    int levels;          /* the stages of splitting; 1 for plain sampling */
    jampa_method method; /* sampled, or lower-bound where the solver is a heuristic */
    jampa_status status;
} jampa_simulate_result;

JAMPA_API jampa_simulate_options jampa_simulate_defaults(void);
JAMPA_API jampa_status jampa_simulate(const jampa_simulate_options *options,
                                      jampa_simulate_result *result, jampa_call *call);
JAMPA_API jampa_status jampa_simulate_sweep(size_t count, const jampa_simulate_options *options,
                                            jampa_simulate_result *results, jampa_call *call);

#ifdef __cplusplus
}
#endif
#endif
