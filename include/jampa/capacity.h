/* Manifold capacity: how many classes like these, per feature, a hyperplane can split at random,
 * and the geometry behind it. Each class is a cloud of points. The convention is that of Chung,
 * Lee and Sompolinsky (2018), and every method first takes off the mean of all points. */
#ifndef JAMPA_CAPACITY_H
#define JAMPA_CAPACITY_H

#include <jampa/data.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum jampa_capacity_method {
    JAMPA_CAPACITY_MEAN_FIELD, /* each class alone; the only one with results for each class */
    JAMPA_CAPACITY_CORRELATED, /* all classes at once, with their correlations */
    JAMPA_CAPACITY_SIMULATED   /* random dichotomies in random projections; margins ≥ 0 */
} jampa_capacity_method;

enum { JAMPA_PROJECT_AUTO = -1 }; /* as many directions as leave the centres least correlated */

typedef struct jampa_capacity_options {
    jampa_capacity_method method;
    double margin;  /* in units of each centre's distance from the mean; 0 by default */
    size_t samples; /* 0, the default, stands for 200, or for 25 in a simulation */
    int project;    /* directions shared by the centres to take out; 0 by default */
    size_t shuffle; /* 0 keeps the labels; 1, 2, … each deal them out at random, as a control */
    uint64_t seed;
    const char *const *names; /* null, or one a class, for messages */
} jampa_capacity_options;

/* One class. The errors are standard errors of the sampling, for the data as given. */
typedef struct jampa_manifold {
    size_t points;
    double capacity, std_error;
    double radius, radius_error;
    double dimension, dimension_error;
} jampa_manifold;

/* The whole set. What a method does not give is NaN. */
typedef struct jampa_capacity_result {
    size_t points;
    double capacity, std_error; /* in mean field, the harmonic mean over the classes */
    double radius, radius_error;
    double dimension, dimension_error;
    double correlation;          /* mean |cosine| between centres, with their own mean taken off */
    double residual_correlation; /* the same after the projection */
    double correlation_error;    /* of either; 0 unless the classes are so many as to be sampled */
    int projected;               /* directions taken out */
    size_t samples;
    /* Most dichotomies cannot be separated even with every feature, so the capacity is below what
     * this data can measure. Mean field does not look at dichotomies. */
    bool saturated;
    jampa_method estimate; /* sampled; exact for single points; a bound if saturated or σ < 0 */
    jampa_status status;
} jampa_capacity_result;

/* Like jampa_data, so that a large matrix of floats need not be copied. */
typedef struct jampa_float_data {
    size_t rows;
    size_t columns;
    const float *features;
    const int32_t *classes;
} jampa_float_data;

JAMPA_API jampa_capacity_options jampa_capacity_defaults(void);
JAMPA_API const char *jampa_capacity_method_name(jampa_capacity_method method);

/* Every class from 0 to the highest must have a row. `manifolds` is null, or has room for them. */
JAMPA_API jampa_status jampa_capacity(const jampa_data *data, const jampa_capacity_options *options,
                                      jampa_capacity_result *result, jampa_manifold *manifolds,
                                      jampa_call *call);

/* Gives the same bits as jampa_capacity on the same numbers. */
JAMPA_API jampa_status jampa_capacity_float(const jampa_float_data *data,
                                            const jampa_capacity_options *options,
                                            jampa_capacity_result *result,
                                            jampa_manifold *manifolds, jampa_call *call);

#ifdef __cplusplus
}
#endif
#endif
