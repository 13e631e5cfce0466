/* For plots: how the chance of reaching a margin falls as the margin grows, under each null. */
#include "analysis/structure/nulls.h"
#include "analysis/structure/shuffle.h"
#include "numerics/root.h"
#include "numerics/task.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

/* A curve runs from all but certain to the observed margin, or at least to one in ten thousand. */
static const double first_log10_p = -0.01;
static const double last_log10_p = -4;
static const double end_tolerance = 1e-3;
static const double sampled_end_tolerance = 2e-2;

enum { SMOOTH_POINTS = 24, SAMPLED_POINTS = 6, FEWEST_SHUFFLES = 5 };

/* Entries of the data that the shuffled margins may visit, over all classes: a few seconds. */
static const double margin_budget = 2e7;

/* Most of the full effort goes into proving a negative margin, and not into finding it. */
static const double shuffled_effort = 0.05;

typedef struct {
    const jp_slice *slice;
    size_t comparison;
    jampa_null null;
    jampa_call *call;
    jampa_status status;
    double goal;
} tracer;

static double chance_at(tracer *own, double margin) {
    jampa_structure_test test = {.log10_p = own->goal};
    if (own->status == JAMPA_OK) {
        own->status = jp_carry_on(own->call, 0)
                          ? jp_slice_null(own->slice, own->comparison, own->null, margin, true,
                                          &test, own->call)
                          : JAMPA_CANCELLED;
    }
    return test.log10_p;
}

/* The root of the surprise is nearly linear in the margin. */
static jp_tangent short_of_goal(double scaled, void *data) {
    tracer *own = data;
    double log10_p = chance_at(own, scaled * own->slice->geometry.deviation);
    return (jp_tangent){asinh(sqrt(-own->goal) - sqrt(fmax(-log10_p, 0))), NAN};
}

/* Both in standard deviations. */
static double margin_at(tracer *own, double log10_p, double above) {
    const jp_geometry *geometry = &own->slice->geometry;
    double thinnest =
        own->null == JAMPA_NULL_COVARIANCE ? geometry->spectrum[geometry->rank - 1] : 1;
    double tolerance = own->null == JAMPA_NULL_MANIFOLD ? sampled_end_tolerance : end_tolerance;
    double scale = fmin(sqrt(thinnest), 1);
    double start = isinf(above) ? 0 : above + fmax(scale, fabs(above)) / 8;
    own->goal = log10_p;
    return jp_falling_root(short_of_goal, own,
                           (jp_root_search){above, INFINITY, start, tolerance, scale});
}

static jampa_status trace_gaussian(tracer *own, jampa_structure_curve *curve) {
    double unit = own->slice->geometry.deviation;
    double first = unit * margin_at(own, first_log10_p, -INFINITY);
    double last = fmax(unit * margin_at(own, last_log10_p, first / unit),
                       own->slice->results[own->comparison].margin);
    curve->count = own->null == JAMPA_NULL_MANIFOLD ? SAMPLED_POINTS : SMOOTH_POINTS;
    for (size_t i = 0; i < curve->count; i++) {
        /* Crowded at the start, where the usual significance levels lie. */
        curve->margin[i] = first + (last - first) * pow((double)i / (double)(curve->count - 1), 3);
        double chance = chance_at(own, curve->margin[i]);
        curve->log10_p[i] = isinf(chance) ? last_log10_p : chance; /* just past the widest margin */
    }
    return own->status;
}

typedef struct {
    const jp_slice *slice;
    int32_t positive;
    double *margins;
} sampler;

static jampa_status shuffled_margin(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const sampler *own = data;
    const jp_partition *parts = &own->slice->study->units.parts;
    jampa_data shuffled = own->slice->data;
    int32_t *classes = calloc(shuffled.rows + parts->count, sizeof *classes);
    if (!classes) {
        return JAMPA_NO_MEMORY;
    }
    int32_t *of_unit = classes + shuffled.rows;
    const jampa_structure_options *asked = own->slice->study->options;
    jp_random random = jp_random_stream(asked->seed, JP_FOR_CURVES, index);
    jp_partition_shuffle(parts, &random, of_unit);
    jp_partition_spread(parts, of_unit, classes);
    for (size_t row = 0; row < shuffled.rows; row++) {
        classes[row] = classes[row] == own->positive;
    }
    shuffled.classes = classes;
    jampa_margin_options options = jampa_margin_defaults();
    options.intercept = asked->intercept;
    options.effort = shuffled_effort;
    jampa_margin_result found = {0};
    jampa_status status = jampa_margin(&shuffled, &options, &found, NULL, call);
    own->margins[index] = found.margin;
    free(classes);
    return jp_has_result(status) ? JAMPA_OK : status; /* any miss is far below a pixel */
}

static jampa_status trace_shuffles(const jp_slice *slice, size_t comparison,
                                   jampa_structure_curve *curve, jampa_call *call) {
    double entries = (double)(slice->data.rows * slice->data.columns * slice->study->comparisons);
    curve->count = (size_t)fmin(fmax(margin_budget / entries, FEWEST_SHUFFLES), JAMPA_CURVE_POINTS);
    sampler own = {slice, slice->results[comparison].positive, curve->margin};
    jampa_status status = jp_for_each(curve->count, shuffled_margin, &own, call);
    gsl_sort(curve->margin, 1, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        bool ties = i > 0 && curve->margin[i] == curve->margin[i - 1];
        curve->log10_p[i] = ties ? curve->log10_p[i - 1]
                                 : log10((double)(curve->count - i) / (double)(curve->count + 1));
    }
    return status;
}

jampa_status jp_slice_curves(size_t comparison, int worker, void *data, jampa_call *call) {
    (void)worker;
    const jp_slice *slice = data;
    jampa_structure_curves *curves = &slice->curves[comparison];
    *curves = (jampa_structure_curves){0};
    jampa_status status = JAMPA_OK;
    for (int null = 0; status == JAMPA_OK && null < JAMPA_NULL_SHUFFLED; null++) {
        if (!isnan(slice->results[comparison].tests[null].log10_p) && slice->geometry.rank > 0) {
            tracer own = {.slice = slice, .comparison = comparison, .null = null, .call = call};
            status = trace_gaussian(&own, &curves->of[null]);
        }
    }
    if (status == JAMPA_OK && jp_slice_wants(slice, JAMPA_NULL_SHUFFLED)) {
        status = trace_shuffles(slice, comparison, &curves->of[JAMPA_NULL_SHUFFLED], call);
    }
    return status;
}
