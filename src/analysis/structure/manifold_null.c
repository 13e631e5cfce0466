/* A unit vector in N dimensions meets a random centre c with a field of size |c|/√N, so in the
 * units of mean_field.h a margin σ is σ√N/|c|. As in gaussian.c, the rate is the largest over the
 * intercept. */
#include "analysis/structure/manifold_null.h"

#include "analysis/capacity/mean_field.h"
#include "analysis/units/partition.h"
#include "models/constraints/sampled_manifolds.h"
#include "numerics/root.h"
#include "numerics/task.h"
#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>

/* Rows times samples in the final estimate, which then takes about a second. The search for the
 * intercept, in which the rate is stationary, takes a share of that at each step. */
static const double sample_budget = 2e6;
enum { MOST_SAMPLES = 8000, FEWEST_SAMPLES = 400, SEARCH_SHARE = 50, ROUGH_SHARE = 16 };

/* With this share of the capacity to spare, no better intercept is needed for a rate of 0. */
static const double ample_room = 0.3;

/* In units of a typical centre's field. */
static const double intercept_tolerance = 0.02;

static size_t number_manifolds(const jp_grouped_row *sorted, size_t rows, jp_shapes *shapes) {
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        if (i == 0 || sorted[i].group != sorted[i - 1].group ||
            sorted[i].class != sorted[i - 1].class) {
            shapes->classes[count++] = sorted[i].class;
        }
        shapes->of_row[sorted[i].row] = (int32_t)count - 1;
    }
    return count;
}

static void measure_from_origin(jp_manifolds *set) {
    size_t columns = set->data.columns;
    cblas_dscal((int)columns, 0, set->mean, 1);
    for (size_t i = 0; i < set->count; i++) {
        set->distances[i] = cblas_dnrm2((int)columns, set->centres + i * columns, 1);
    }
}

jampa_status jp_shapes_make(const jampa_data *data, const int32_t *groups,
                            const jp_geometry *geometry, jp_shapes *shapes, jampa_call *call) {
    *shapes = (jp_shapes){.set.data = *data,
                          .of_row = calloc(data->rows, sizeof(int32_t)),
                          .classes = calloc(data->rows, sizeof(int32_t))};
    jp_grouped_row *sorted = shapes->of_row && shapes->classes
                                 ? jp_sort_by_group(data->rows, groups, data->classes)
                                 : NULL;
    if (!sorted) {
        return JAMPA_NO_MEMORY;
    }
    size_t count = number_manifolds(sorted, data->rows, shapes);
    free(sorted);
    shapes->set.data.classes = shapes->of_row;
    jampa_capacity_options options = jampa_capacity_defaults();
    jampa_status status = jp_manifolds_open(&shapes->set, &options, call);
    if (status == JAMPA_OK && !geometry->intercept) {
        measure_from_origin(&shapes->set);
    }
    for (size_t i = 0; status == JAMPA_OK && i < count; i++) {
        status = shapes->set.distances[i] > 0 ? JAMPA_OK : JAMPA_BAD_INPUT;
    }
    shapes->count = status == JAMPA_OK ? count : 0;
    /* Data that has no capacity still has a verdict. */
    return status == JAMPA_BAD_INPUT ? JAMPA_OK : status;
}

void jp_shapes_free(jp_shapes *shapes) {
    jp_manifolds_close(&shapes->set);
    free(shapes->of_row);
    free(shapes->classes);
    *shapes = (jp_shapes){0};
}

typedef struct {
    const jp_shapes *shapes;
    const jp_manifold_question *question;
    double dimension;
    double field; /* of a typical centre */
    double *margins;
    jp_mean_field_request request;
    jp_sampled_rate rate;
    jampa_call *call;
    jampa_status status;
} sampler;

/* The rate, or where that is 0, the share of the capacity that is left. */
static double ease(sampler *own, double intercept) {
    const jp_shapes *shapes = own->shapes;
    for (size_t i = 0; i < shapes->count; i++) {
        double sign = shapes->classes[i] == own->question->positive ? 1 : -1;
        own->margins[i] = (own->question->margin - sign * intercept * own->field) *
                          sqrt(own->dimension) / shapes->set.distances[i];
    }
    if (own->status == JAMPA_OK) {
        jp_leg leg; /* the number of these passes is not known, so none counts as progress */
        jampa_call *call = jp_leg_begin(&leg, own->call, 0, 0);
        own->status = jp_leg_end(&leg, jp_mean_field(&shapes->set, &own->request, NULL, call));
    }
    if (own->status != JAMPA_OK) {
        return 0;
    }
    jp_sampled_costs costs = {shapes->count, own->request.samples, own->request.costs};
    own->rate = jp_sampled_manifolds_rate(&costs, own->dimension);
    double total = cblas_dasum((int)(costs.manifolds * costs.samples), costs.costs, 1);
    return own->rate.value < 0 ? own->rate.value
                               : fmax(1 - total / (double)costs.samples / own->dimension, 0);
}

/* The same random numbers serve every intercept, so the difference is smooth. */
static jp_tangent gain(double intercept, void *data) {
    double above = ease(data, intercept + intercept_tolerance);
    if (above > ample_room) {
        return (jp_tangent){0, NAN};
    }
    return (jp_tangent){asinh(above - ease(data, intercept - intercept_tolerance)), NAN};
}

jampa_status jp_manifold_null(const jp_shapes *shapes, const jp_geometry *geometry,
                              const jp_manifold_question *question, jampa_structure_test *test,
                              jampa_call *call) {
    size_t samples =
        (size_t)fmax(fmin(sample_budget / (double)geometry->rows, MOST_SAMPLES), FEWEST_SAMPLES);
    sampler own = {.shapes = shapes,
                   .question = question,
                   .dimension = (double)geometry->dimension,
                   .field = cblas_dnrm2((int)shapes->count, shapes->set.distances, 1) /
                            sqrt((double)shapes->count * (double)geometry->dimension),
                   .margins = calloc(shapes->count, sizeof(double)),
                   .request = {.samples = samples / SEARCH_SHARE,
                               .seed = question->seed,
                               .costs = calloc(shapes->count * samples, sizeof(double))},
                   .call = call};
    own.request.margins = own.margins;
    own.status = own.margins && own.request.costs ? JAMPA_OK : JAMPA_NO_MEMORY;
    if (own.status == JAMPA_OK) {
        jp_root_search search = {-INFINITY, INFINITY, 0, intercept_tolerance, 1};
        double intercept = geometry->intercept ? jp_falling_root(gain, &own, search) : 0;
        double shared =
            fmax((double)samples / sqrt(fmax((double)question->comparisons, 1)), FEWEST_SAMPLES);
        own.request.samples = question->rough ? samples / ROUGH_SHARE : (size_t)shared;
        (void)ease(&own, intercept);
    }
    *test = (jampa_structure_test){
        own.dimension * own.rate.value / M_LN10, own.dimension * own.rate.std_error / M_LN10,
        own.rate.limited || question->margin < 0 ? JAMPA_METHOD_UPPER_BOUND : JAMPA_METHOD_LARGE_N};
    free(own.margins);
    free(own.request.costs);
    if (own.status == JAMPA_BAD_INPUT) { /* a shape that dwarfs its centre has no mean field */
        test->log10_p = test->std_error = NAN;
        return JAMPA_OK;
    }
    return own.status;
}
