/* The order of work: the units; for each slice its margins, the tests on its labels, the Gaussian
 * nulls and the curves; and then the verdicts, which allow for all slices. */
#include "analysis/structure/study.h"

#include "analysis/structure/nulls.h"
#include "analysis/structure/verdict.h"
#include "numerics/defaults.h"
#include "numerics/legs.h"

#include <stdlib.h>

/* Multiply-adds that the default number of shuffles aims at: a quarter of a second. */
static const double shuffle_budget = 1e10;

/* The least p that shuffles can give, times the number of pairs, should be well below 0.05. */
enum { SHUFFLES_A_PAIR = 50 };

static const uint32_t gaussian_nulls = (1U << JAMPA_NULL_SHUFFLED) - 1;

static int64_t shuffle_count(const jp_study *study) {
    if (study->options->shuffles > 0) {
        return study->options->shuffles;
    }
    double cost = jp_shuffle_cost(&study->units.parts, study->data->columns) *
                  (double)(study->slices * study->pairs);
    const double step = JP_DEFAULT_FEWEST_SHUFFLES + 1;
    double steps = fmax(floor(shuffle_budget / cost / step),
                        ceil(SHUFFLES_A_PAIR * (double)study->pairs / step));
    return (int64_t)fmin(step * steps - 1, JP_DEFAULT_MOST_SHUFFLES);
}

static jampa_status find_units(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    jp_study *study = data;
    const jampa_structure_options *options = study->options;
    jp_units_request request = {.groups = options->groups,
                                .confounds = options->confounds,
                                .confound_count = options->confound_count,
                                .independent_rows = options->independent_rows,
                                .slices = study->slices,
                                .tests = study->pairs};
    jampa_status status = jp_units_find(study->data, &request, &study->units, call);
    if (status != JAMPA_OK) {
        return status;
    }
    size_t count = (size_t)shuffle_count(study);
    study->shuffles = (jp_shuffles){(int64_t)count, options->seed, calloc(count, sizeof(float))};
    study->shuffled = calloc(study->slices * study->each, sizeof *study->shuffled);
    if (!study->shuffles.scores || !study->shuffled) {
        return jp_fail(call, JAMPA_NO_MEMORY, "no memory for %zu shuffles", count);
    }
    for (size_t i = 0; i < count; i++) {
        study->shuffles.scores[i] = -INFINITY;
    }
    return JAMPA_OK;
}

static void clear_results(const jp_slice *slice, size_t index) {
    const jp_study *study = slice->study;
    for (size_t i = 0; i < study->each; i++) {
        bool is_all = i == study->comparisons;
        jampa_structure_result *result = &slice->results[i];
        *result = jp_blank_result();
        result->positive = is_all ? JAMPA_REST : study->comparisons > 1 ? (int32_t)i : 1;
        result->negative = study->comparisons > 1 ? JAMPA_REST : 0;
        result->shuffles = study->shuffles.count;
        result->shuffling = study->units.found.shuffling;
        result->chance_accuracy = is_all ? 1 / (double)study->comparisons : 0.5;
        result->slice = (int64_t)index;
        result->units = study->units.found;
    }
    for (size_t i = 0; slice->curves && i < study->each; i++) {
        slice->curves[i] = (jampa_structure_curves){0};
    }
}

static jampa_status find_margins(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    const jp_slice *slice = data;
    size_t count = slice->study->comparisons;
    jampa_margin_options *choices = calloc(count, sizeof *choices);
    jampa_margin_vectors *vectors = calloc(count, sizeof *vectors);
    for (size_t i = 0; choices && vectors && i < count; i++) {
        choices[i] = jampa_margin_defaults();
        choices[i].positive = slice->results[i].positive;
        choices[i].intercept = slice->study->options->intercept;
        vectors[i].weights = slice->weights + i * slice->data.columns;
    }
    jampa_status status = choices && vectors ? jampa_margin_sweep(&slice->data, count, choices,
                                                                  slice->margins, vectors, call)
                                             : JAMPA_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        slice->results[i].margin = slice->margins[i].margin;
        slice->results[i].margin_error = slice->margins[i].error;
        slice->results[i].separable = slice->margins[i].separable;
    }
    free(choices);
    free(vectors);
    return status;
}

static jampa_status run_steps(jp_slice *slice, jampa_call *call) {
    const jp_study *study = slice->study;
    bool gaussian = study->options->nulls & gaussian_nulls;
    const struct {
        jp_item item;
        size_t count;
        double weight; /* for progress */
    } steps[] = {{find_margins, !study->only_labels, 3},
                 {jp_test_labels, 1, 3},
                 {jp_slice_geometry, gaussian, gaussian},
                 {jp_slice_nulls, gaussian ? study->comparisons : 0,
                  gaussian * (study->options->groups ? 3 : 1)},
                 {jp_slice_curves, slice->curves ? study->comparisons : 0, slice->curves ? 20 : 0}};
    const size_t count = sizeof steps / sizeof *steps;
    jp_legs legs = {.call = call};
    for (size_t i = 0; i < count; i++) {
        legs.total += steps[i].weight;
    }
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; jp_has_result(status) && i < count; i++) {
        status = jp_worse(
            status, jp_leg_for_each(&legs, steps[i].weight, steps[i].count, steps[i].item, slice));
    }
    return status;
}

static jampa_status run_slice(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    jp_slice *slice = data;
    size_t comparisons = slice->study->comparisons;
    slice->margins = calloc(comparisons, sizeof *slice->margins);
    slice->weights = calloc(comparisons * slice->data.columns, sizeof *slice->weights);
    jampa_status status =
        slice->margins && slice->weights ? run_steps(slice, call) : JAMPA_NO_MEMORY;
    jp_shapes_free(&slice->shapes);
    free(slice->geometry.spectrum);
    free(slice->margins);
    free(slice->weights);
    return status;
}

jampa_status jp_study_run(jp_study *study, jampa_call *call) {
    jp_legs legs = {.call = call, .total = 0.1 + (double)study->slices};
    jampa_status status = jp_leg_for_each(&legs, 0.1, 1, find_units, study);
    for (size_t index = 0; jp_has_result(status) && index < study->slices; index++) {
        size_t first = index * study->each;
        jp_slice slice = {study,
                          *study->data,
                          study->results + first,
                          study->curves ? study->curves + first : NULL,
                          study->shuffled + first,
                          .margins = NULL};
        slice.data.features += index * slice.data.rows * slice.data.columns;
        clear_results(&slice, index);
        status = jp_worse(status, jp_leg_for_each(&legs, 1, 1, run_slice, &slice));
    }
    if (jp_has_result(status) && !jp_give_verdicts(study)) {
        status = JAMPA_NO_MEMORY;
    }
    jp_units_free(&study->units);
    free(study->shuffles.scores);
    free(study->shuffled);
    return status;
}
