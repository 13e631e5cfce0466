/* Spin glasses at a temperature, the volume of a constraint problem's solutions, and the phase
 * transitions of both. Every quantity is per variable, and errors are absolute. */
#ifndef JAMPA_THERMAL_H
#define JAMPA_THERMAL_H

#include <jampa/perceptron.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of the temperature to √ξ(1). */
#define JAMPA_MIN_TEMPERATURE_RATIO 1e-8
#define JAMPA_MAX_TEMPERATURE_RATIO 1e8

typedef struct jampa_free_energy_options {
    jampa_spins spins;
    const jampa_mixture *mixture;
    double field;
    double temperature;
    int steps;        /* heights of x(q) between 0 and 1, or JAMPA_STEPS_FULL */
    double tolerance; /* relative, of the free energy */
} jampa_free_energy_options;

typedef struct jampa_free_energy_result {
    double free_energy, error;
    double energy, energy_error;
    double entropy, entropy_error; /* for spherical spins, relative to the whole sphere */
    double magnetisation, magnetisation_error;
    double overlap, overlap_error; /* of a state with itself: the largest that occurs */
    char phase[8];                 /* "rs", "1rsb", "2rsb", …, "full" or "mixed" */
    jampa_method method;
    jampa_status status;
} jampa_free_energy_result;

/* One step of x(q), the chance that two samples overlap by q or less. */
typedef struct jampa_overlap {
    double q, one_minus_q, q_error; /* x is constant from here to the next step */
    double x, error;                /* in the limit, the curve's mean over the step */
    double y, y_error;              /* x in the units of the ground state's or threshold's y */
    double weight;                  /* the rise of x here: the chance of this overlap */
    double density, density_error;  /* dx/dq inside a band, and NaN elsewhere */
} jampa_overlap;

/* For the limit of infinitely many steps this is a fine staircase that follows the true curve. */
typedef struct jampa_overlaps {
    size_t count;
    jampa_overlap steps[JAMPA_MAX_STEPS + 3];
    jampa_pieces pieces; /* with x in the place of y */
} jampa_overlaps;

JAMPA_API jampa_free_energy_options jampa_free_energy_defaults(void);
JAMPA_API jampa_status jampa_free_energy(const jampa_free_energy_options *options,
                                         jampa_free_energy_result *result, jampa_call *call);
JAMPA_API jampa_status jampa_free_energy_sweep(size_t count,
                                               const jampa_free_energy_options *options,
                                               jampa_free_energy_result *results, jampa_call *call);
JAMPA_API jampa_status jampa_free_energy_order_parameter(const jampa_free_energy_options *options,
                                                         jampa_overlaps *overlaps,
                                                         jampa_call *call);

typedef struct jampa_entropy_options {
    double margin;
    jampa_constraint constraint;
    jampa_patterns patterns; /* a spectrum or a ball, for the spherical perceptron */
    double alpha;
    int steps;
    /* Relative to the entropy S where terms do not cancel, and near the threshold to ∛(S T²), for
     * the constraints' term T = α |φ|, which grows as 1/(α_c − α). */
    double tolerance;
} jampa_entropy_options;

typedef struct jampa_entropy_result {
    /* (1/N) log of the share of the sphere that is SAT, or of the number of solutions for weights
     * of ±1. From the threshold on it is −∞, the overlap is NaN and the phase is "unsat". */
    double entropy, error;
    double overlap, overlap_error; /* of two solutions in one state */
    char phase[8];
    jampa_method method;
    jampa_status status;
    int steps; /* as the threshold has: 0 for balls at a negative margin, whatever was asked */
} jampa_entropy_result;

JAMPA_API jampa_entropy_options jampa_entropy_defaults(void);
JAMPA_API jampa_status jampa_entropy(const jampa_entropy_options *options,
                                     jampa_entropy_result *result, jampa_call *call);
JAMPA_API jampa_status jampa_entropy_sweep(size_t count, const jampa_entropy_options *options,
                                           jampa_entropy_result *results, jampa_call *call);
/* From the threshold on there are no steps. */
JAMPA_API jampa_status jampa_entropy_order_parameter(const jampa_entropy_options *options,
                                                     jampa_overlaps *overlaps, jampa_call *call);

typedef enum jampa_transition_kind {
    JAMPA_TRANSITION_AT,        /* de Almeida and Thouless: the single state turns unstable */
    JAMPA_TRANSITION_DYNAMICAL, /* a second self-consistent overlap appears, at x = 1 */
    JAMPA_TRANSITION_STATIC,    /* the states with that overlap take over */
    JAMPA_TRANSITION_GARDNER,   /* those of the one-step solution turn unstable */
    JAMPA_TRANSITION_KINDS
} jampa_transition_kind;

typedef struct jampa_transition_point {
    bool found;          /* if not, the numbers are NaN */
    bool preempted;      /* another transition has ended the solution that this one belongs to */
    double value, error; /* the temperature, or α */
    double overlap;      /* of the states that appear or turn unstable; right to six decimals */
} jampa_transition_point;

typedef struct jampa_transitions_options {
    jampa_spins spins;
    const jampa_mixture *mixture;
    double field;
    double margin; /* with a null mixture, this and the next are the model instead */
    jampa_constraint constraint;
    unsigned kinds; /* bit 1 << kind for each that is wanted */
} jampa_transitions_options;

typedef struct jampa_transitions_result {
    jampa_transition_point points[JAMPA_TRANSITION_KINDS];
    double alpha_c; /* for constraints, the threshold to six digits; otherwise NaN */
    jampa_status status;
} jampa_transitions_result;

JAMPA_API jampa_transitions_options jampa_transitions_defaults(void);
JAMPA_API jampa_status jampa_transitions(const jampa_transitions_options *options,
                                         jampa_transitions_result *result, jampa_call *call);
JAMPA_API jampa_status jampa_transitions_sweep(size_t count,
                                               const jampa_transitions_options *options,
                                               jampa_transitions_result *results, jampa_call *call);
JAMPA_API const char *jampa_transition_kind_name(jampa_transition_kind kind);

#ifdef __cplusplus
}
#endif
#endif
