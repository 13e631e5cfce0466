/* The public call: its checks, and the verdict on everything that was asked. */
#include "analysis/structure/pairs.h"
#include "analysis/structure/verdict.h"
#include "instance/data.h"
#include "numerics/legs.h"

#include <stdlib.h>

/* A decomposition of this order already takes a quarter of an hour. */
enum { LONGEST_SHORT_SIDE = 16384, MOST_SHUFFLES = 1000000000, MOST_CLASSES_IN_PAIRS = 1000 };

jampa_structure_options jampa_structure_defaults(void) {
    return (jampa_structure_options){.intercept = true, .nulls = (1U << JAMPA_NULL_COUNT) - 1};
}

static size_t count_classes(const jampa_data *data) {
    int32_t last = 0;
    for (size_t row = 0; data && data->classes && row < data->rows; row++) {
        last = data->classes[row] > last ? data->classes[row] : last;
    }
    /* More classes than rows will be refused, and should not cost the caller memory first. */
    return data && (size_t)last < data->rows ? (size_t)last + 1 : 0;
}

static jp_study plan(const jampa_data *data, const jampa_structure_options *options) {
    size_t classes = count_classes(data);
    bool in_pairs = options->pairs && classes <= MOST_CLASSES_IN_PAIRS;
    size_t comparisons = classes <= 2 ? 1 : in_pairs ? jp_pair_count(classes) : classes;
    return (jp_study){.data = data,
                      .options = options,
                      .pairs = 1,
                      .slices = options->slices > 1 ? options->slices : 1,
                      .comparisons = comparisons,
                      .each = comparisons + (comparisons > 1)};
}

size_t jampa_structure_count_with(const jampa_data *data, const jampa_structure_options *options) {
    jp_study study = plan(data, options);
    return study.slices * study.each + (study.slices > 1);
}

size_t jampa_structure_count(const jampa_data *data) {
    return jampa_structure_count_with(data, &(jampa_structure_options){0});
}

static jampa_status check_classes(const jampa_data *data, bool in_pairs, jampa_call *call) {
    size_t classes = count_classes(data);
    if (!data->classes || classes < 2) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the data needs two classes or more, numbered from 0 without gaps");
    }
    if (in_pairs && classes > MOST_CLASSES_IN_PAIRS) {
        return jp_fail(call, JAMPA_BAD_INPUT, "%zu classes have too many pairs; pick at most %d",
                       classes, MOST_CLASSES_IN_PAIRS);
    }
    bool *seen = calloc(classes, sizeof *seen);
    jampa_status status =
        seen ? JAMPA_OK : jp_fail(call, JAMPA_NO_MEMORY, "no memory for the classes");
    for (size_t row = 0; seen && row < data->rows; row++) {
        seen[data->classes[row]] = true;
    }
    for (size_t class = 0; seen && status == JAMPA_OK && class < classes; class ++) {
        status =
            seen[class]
                ? JAMPA_OK
                : jp_fail(call, JAMPA_BAD_INPUT,
                          "class %zu has no rows; number the classes from 0 without gaps", class);
    }
    free(seen);
    return status;
}

static jampa_status check_input(const jampa_data *data, const jampa_structure_options *options,
                                jampa_call *call) {
    jampa_status status = jp_data_check(data, call);
    for (size_t index = 1; status == JAMPA_OK && index < options->slices; index++) {
        jampa_data slice = *data;
        slice.features += index * data->rows * data->columns;
        status = jp_data_check(&slice, call);
    }
    if (status != JAMPA_OK) {
        return status;
    }
    if (data->rows > LONGEST_SHORT_SIDE && data->columns > LONGEST_SHORT_SIDE) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the data is %zu x %zu; take at most %d rows or that many features",
                       data->rows, data->columns, LONGEST_SHORT_SIDE);
    }
    if (options->shuffles < 0 || options->shuffles > MOST_SHUFFLES) {
        return jp_fail(call, JAMPA_BAD_INPUT, "shuffles must be from 1 to 1e9, not %lld",
                       (long long)options->shuffles);
    }
    if (options->confound_count > 0 && !options->confounds) {
        return jp_fail(call, JAMPA_BAD_INPUT, "confound_count is %zu, but the confounds are null",
                       options->confound_count);
    }
    return check_classes(data, options->pairs, call);
}

static jampa_status run_study(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    jp_study *study = data;
    return study->options->pairs && study->comparisons > 1
               ? jp_study_pairs(study, count_classes(study->data), call)
               : jp_study_run(study, call);
}

/* What the verdicts would be if every row were a trial of its own. */
static jampa_status try_independence(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    const jp_study *first = data;
    const jampa_structure_result *last = &first->results[first->each - 1];
    bool assumed_less = last->units.copies > 0 || last->units.drift > 0 ||
                        last->shuffling == JAMPA_SHUFFLE_BLOCKS ||
                        last->shuffling == JAMPA_SHUFFLE_STRETCHES;
    if (last->structured || !assumed_less || first->slices > 1 || first->options->pairs) {
        return JAMPA_OK;
    }
    jampa_structure_options options = *first->options;
    options.independent_rows = true;
    options.nulls = 0;
    jp_study study = plan(first->data, &options);
    study.only_labels = true;
    study.results = calloc(study.each, sizeof *study.results);
    jampa_status status = study.results ? jp_study_run(&study, call) : JAMPA_NO_MEMORY;
    for (size_t i = 0; jp_has_result(status) && i < study.each; i++) {
        first->results[i].structured_if_independent |= study.results[i].structured;
    }
    free(study.results);
    return status;
}

static void sum_up_slices(const jp_study *study) {
    size_t last = study->slices * study->each;
    study->results[last] = jp_blank_result();
    study->results[last].slice = -1;
    for (size_t slice = 1; slice <= study->slices; slice++) {
        jp_take_verdict(&study->results[slice * study->each - 1], &study->results[last]);
    }
    if (study->curves) {
        study->curves[last] = (jampa_structure_curves){0};
    }
}

jampa_status jampa_structure(const jampa_data *data, const jampa_structure_options *options,
                             jampa_structure_result *results, jampa_structure_curves *curves,
                             jampa_call *call) {
    jampa_status status = check_input(data, options, call);
    if (status != JAMPA_OK) {
        return status;
    }
    jp_study study = plan(data, options);
    study.results = results;
    study.curves = curves;
    jp_legs legs = {.call = call, .total = 10};
    status = jp_leg_for_each(&legs, 9, 1, run_study, &study);
    if (jp_has_result(status)) {
        status = jp_worse(status, jp_leg_for_each(&legs, 1, 1, try_independence, &study));
    }
    if (jp_has_result(status) && study.slices > 1) {
        sum_up_slices(&study);
    }
    return status;
}
