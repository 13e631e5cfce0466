/* Structure in a data set: how likely are classes this well separated, under a ladder of null
 * models? Two classes give one result. More give one for each class against the rest, and a last
 * one that holds only the verdict on them all. docs/structure.md has the method. */
#ifndef JAMPA_STRUCTURE_H
#define JAMPA_STRUCTURE_H

#include <jampa/data.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum jampa_null {
    /* The chance of the observed margin in Gaussian data. These describe; they do not test. */
    JAMPA_NULL_ISOTROPIC,
    JAMPA_NULL_COVARIANCE,
    JAMPA_NULL_MANIFOLD, /* the groups' own shapes, turned at random; needs groups */
    /* Shuffled labels on the data itself. These are valid tests for any features. */
    JAMPA_NULL_SHUFFLED,       /* the share of shuffles with as low a soft-margin loss */
    JAMPA_NULL_SHUFFLED_BOUND, /* a bound on the same share, over all shuffles */
    JAMPA_NULL_COVER,          /* a bound on the share that is separable; 1 if the data is not */
    JAMPA_NULL_VERDICT,        /* those three, corrected for their number and for the classes' */
    JAMPA_NULL_COUNT
} jampa_null;

typedef enum jampa_shuffling {
    JAMPA_SHUFFLE_ROWS,
    JAMPA_SHUFFLE_GROUPS,        /* every group has one class, and they trade classes whole */
    JAMPA_SHUFFLE_WITHIN_GROUPS, /* some group has several */
    /* Each of these is tried besides one of the above, and the larger p is kept. */
    JAMPA_SHUFFLE_BLOCKS,       /* within a group, the rows of one class move together */
    JAMPA_SHUFFLE_DISTINCT_ROWS /* equal rows move together */
} jampa_shuffling;

typedef struct jampa_structure_options {
    const int32_t *groups; /* null, or each row's group, numbered from 0 */
    bool intercept;        /* of the margin; true by default */
    bool independent_rows; /* each row is a trial of its own, so try no blocks or distinct rows */
    uint32_t nulls; /* bit n asks for jampa_null n; all by default. The verdict is always given. */
    int64_t shuffles; /* up to 1e9; 0, the default, takes 999 to 9,999 by the data's size */
    uint64_t seed;
} jampa_structure_options;

typedef struct jampa_structure_test {
    double log10_p;   /* NaN if it was not asked for, or does not apply */
    double std_error; /* of log10_p, where sampling went into it; otherwise NaN */
    jampa_method method;
} jampa_structure_test;

typedef struct jampa_structure_result {
    int32_t positive;     /* a class; JAMPA_REST in the verdict on all classes */
    int32_t negative;     /* a class, or JAMPA_REST */
    double margin;        /* as jampa_margin gives it */
    double loss;          /* soft-margin loss: 0 for a perfect fit, 1 for none */
    double shuffled_loss; /* its mean over the shuffles */
    int64_t shuffles;
    jampa_structure_test tests[JAMPA_NULL_COUNT];
    jampa_shuffling shuffling; /* the last one tried, which gave the losses */
    bool separable;
    bool structured;                /* the verdict's p is below 0.05 */
    bool structured_if_independent; /* it would be with independent_rows */
} jampa_structure_result;

enum { JAMPA_CURVE_POINTS = 48 };

/* For plots: the chance that a null reaches each margin, in order of rising margin. */
typedef struct jampa_structure_curve {
    size_t count; /* 0 for a null that has no curve */
    double margin[JAMPA_CURVE_POINTS];
    double log10_p[JAMPA_CURVE_POINTS];
} jampa_structure_curve;

typedef struct jampa_structure_curves {
    jampa_structure_curve of[JAMPA_NULL_COUNT];
} jampa_structure_curves;

JAMPA_API jampa_structure_options jampa_structure_defaults(void);

/* How many results the data gives. Every class from 0 to the largest must have a row. */
JAMPA_API size_t jampa_structure_count(const jampa_data *data);

/* `results` has room for jampa_structure_count(data). So has `curves`, unless it is null: curves
 * take longer, since they need the margins of shuffled labels. */
JAMPA_API jampa_status jampa_structure(const jampa_data *data,
                                       const jampa_structure_options *options,
                                       jampa_structure_result *results,
                                       jampa_structure_curves *curves, jampa_call *call);

enum { JAMPA_VERDICT_SIZE = 1536 };

/* Writes one result's verdict as a paragraph of plain words. It names no class. */
JAMPA_API void jampa_structure_verdict(const jampa_structure_result *result,
                                       char text[JAMPA_VERDICT_SIZE]);

JAMPA_API const char *jampa_null_name(jampa_null null);
JAMPA_API const char *jampa_shuffling_name(jampa_shuffling shuffling);

#ifdef __cplusplus
}
#endif
#endif
