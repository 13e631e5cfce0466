/* The order of work: the margins, the tests on the labels, the Gaussian nulls, the curves. */
#include "analysis/structure/copies.h"
#include "analysis/structure/verdict.h"
#include "instance/data.h"
#include "numerics/stages.h"

#include <stdlib.h>

/* A decomposition of this order already takes a quarter of an hour. */
enum { LONGEST_SHORT_SIDE = 16384, MOST_SHUFFLES = 1000000000 };

/* A test with fewer labellings a comparison could never say "structured". Six pairs have these. */
static const double fewest_labellings = 64;

static const uint32_t all_nulls = (1U << JAMPA_NULL_COUNT) - 1;
static const uint32_t gaussian_nulls = (1U << JAMPA_NULL_SHUFFLED) - 1;

jampa_structure_options jampa_structure_defaults(void) {
    return (jampa_structure_options){.intercept = true, .nulls = all_nulls};
}

static size_t count_classes(const jampa_data *data) {
    int32_t last = 0;
    for (size_t row = 0; data && data->classes && row < data->rows; row++) {
        last = data->classes[row] > last ? data->classes[row] : last;
    }
    /* More classes than rows will be refused, and should not cost the caller memory first. */
    return data && (size_t)last < data->rows ? (size_t)last + 1 : 0;
}

size_t jampa_structure_count(const jampa_data *data) {
    size_t classes = count_classes(data);
    return classes > 2 ? classes + 1 : 1;
}

static jampa_status check_input(const jampa_data *data, const jampa_structure_options *options,
                                jampa_call *call) {
    jampa_status status = jp_data_check(data, call);
    if (status != JAMPA_OK) {
        return status;
    }
    if (!data->classes || count_classes(data) < 2) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the data needs two classes or more, numbered from 0 without gaps");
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
    return JAMPA_OK;
}

static int32_t positive_class(const jp_study *study, size_t comparison) {
    return study->comparisons > 1 ? (int32_t)comparison : 1;
}

static bool can_decide(const jp_study *study, const jp_design *design) {
    double needed = log((fewest_labellings - 0.5) * (double)study->comparisons);
    bool can = false;
    for (size_t i = 0; !can && i < study->comparisons; i++) {
        can = jp_design_log_labellings(design, positive_class(study, i)) > needed;
    }
    return can;
}

/* False without memory. */
static bool choose_designs(jp_study *study) {
    const jampa_data *data = study->data;
    const int32_t *groups = study->options->groups;
    jp_design *together = &study->together;
    bool made = jp_design_make(data, groups, &study->design);
    bool guards =
        !study->options->independent_rows && study->design.shuffling != JAMPA_SHUFFLE_GROUPS;
    if (made && guards && groups) {
        made = jp_design_make_blocks(data, groups, together);
        if (made && (together->units == data->rows || !can_decide(study, together))) {
            jp_design_free(together);
        }
    }
    return made && jp_find_copies(data, &study->distinct_rows,
                                  guards && together->units == 0 ? together : NULL);
}

static jampa_status open_study(jp_study *study, jampa_call *call) {
    const jampa_data *data = study->data;
    size_t classes = count_classes(data);
    study->comparisons = classes > 2 ? classes : 1;
    study->class_sizes = calloc(study->comparisons + 1, sizeof(size_t));
    study->margins = calloc(study->comparisons, sizeof *study->margins);
    study->weights = calloc(study->comparisons * data->columns, sizeof(double));
    if (!study->class_sizes || !study->margins || !study->weights) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t row = 0; row < data->rows; row++) {
        study->class_sizes[data->classes[row]]++;
    }
    for (size_t class = 0; class < classes; class ++) {
        if (study->class_sizes[class] == 0) {
            return jp_fail(call, JAMPA_BAD_INPUT,
                           "class %zu has no rows; number the classes from 0 without gaps", class);
        }
    }
    return choose_designs(study) ? JAMPA_OK : JAMPA_NO_MEMORY;
}

static void close_study(jp_study *study) {
    jp_design_free(&study->design);
    jp_design_free(&study->together);
    jp_shapes_free(&study->shapes);
    free(study->geometry.spectrum);
    free(study->class_sizes);
    free(study->margins);
    free(study->weights);
}

static jampa_structure_result blank_result(const jp_study *study, int32_t positive) {
    jampa_structure_result result = {.positive = positive,
                                     .negative = study->comparisons > 1 ? JAMPA_REST : 0,
                                     .margin = NAN,
                                     .loss = NAN,
                                     .shuffled_loss = NAN,
                                     .shuffling = jp_study_strictest_design(study)->shuffling};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        result.tests[null] = (jampa_structure_test){.log10_p = NAN, .std_error = NAN};
    }
    return result;
}

static jampa_status find_margin(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const jp_study *study = data;
    jampa_structure_result *result = &study->results[index];
    *result = blank_result(study, positive_class(study, index));
    jampa_margin_options options = jampa_margin_defaults();
    options.positive = result->positive;
    options.intercept = study->options->intercept;
    jampa_margin_result *found = &study->margins[index];
    jampa_status status =
        jampa_margin(study->data, &options, found,
                     &(jampa_margin_vectors){.weights = jp_study_weights(study, index)}, call);
    result->margin = found->margin;
    result->separable = found->separable;
    return status;
}

static jampa_status test_labels(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    return jp_test_labels(data, call);
}

static jampa_status find_geometry(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    jp_study *study = data;
    const jampa_structure_options *options = study->options;
    jampa_status status = jp_geometry_make(study->data, options->intercept, &study->geometry, call);
    if (status == JAMPA_OK && options->groups && (options->nulls >> JAMPA_NULL_MANIFOLD & 1)) {
        status =
            jp_shapes_make(study->data, options->groups, &study->geometry, &study->shapes, call);
    }
    return status;
}

jampa_status jp_study_null(const jp_study *study, size_t comparison, jampa_null null, double margin,
                           bool rough, jampa_structure_test *test, jampa_call *call) {
    int32_t positive = study->results[comparison].positive;
    if (null == JAMPA_NULL_MANIFOLD) {
        jp_manifold_question question = {positive, margin, study->options->seed, rough};
        return jp_manifold_null(&study->shapes, &study->geometry, &question, test, call);
    }
    double share = (double)study->class_sizes[positive] / (double)study->data->rows;
    *test = jp_gaussian_null(&study->geometry, null, share, margin);
    return JAMPA_OK;
}

static jampa_status weigh_margin(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const jp_study *study = data;
    jampa_structure_result *result = &study->results[index];
    jampa_status status = JAMPA_OK;
    for (int null = 0; status == JAMPA_OK && null < JAMPA_NULL_SHUFFLED; null++) {
        if (jp_study_wants(study, null)) {
            status = jp_study_null(study, index, null, result->margin, false, &result->tests[null],
                                   call);
        }
    }
    return status;
}

static jampa_status run_study(jp_study *study, jampa_call *call) {
    bool gaussian = study->options->nulls & gaussian_nulls;
    const struct {
        jp_item item;
        size_t count;
        double weight; /* for progress */
    } steps[] = {{find_margin, study->comparisons, 3},
                 {test_labels, 1, 3},
                 {find_geometry, gaussian, 1},
                 {weigh_margin, gaussian ? study->comparisons : 0, study->options->groups ? 3 : 1},
                 {jp_study_curves, study->curves ? study->comparisons : 0, study->curves ? 20 : 0}};
    const size_t count = sizeof steps / sizeof *steps;
    jp_stages stages = {.call = call};
    for (size_t i = 0; i < count; i++) {
        stages.total += steps[i].weight;
    }
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; jp_has_result(status) && i < count; i++) {
        status = jp_worse(status, jp_stage_for_each(&stages, steps[i].weight, steps[i].count,
                                                    steps[i].item, study));
    }
    return status;
}

/* Each class's verdict already allows for the others, so the least of them is the verdict on all.
 */
static void sum_up(const jp_study *study) {
    jampa_structure_result all = blank_result(study, JAMPA_REST);
    all.separable = true;
    jampa_structure_test *least = &all.tests[JAMPA_NULL_VERDICT];
    for (size_t i = 0; i < study->comparisons; i++) {
        jampa_structure_result *result = &study->results[i];
        const jampa_structure_test *verdict = &result->tests[JAMPA_NULL_VERDICT];
        *least = least->log10_p <= verdict->log10_p ? *least : *verdict;
        all.structured |= result->structured;
        all.structured_if_independent |= result->structured_if_independent;
        all.separable &= result->separable;
        all.shuffles = result->shuffles;
        for (int null = JAMPA_NULL_SHUFFLED; null < JAMPA_NULL_VERDICT; null++) {
            result->tests[null] =
                jp_study_wants(study, null) ? result->tests[null] : all.tests[null];
        }
    }
    if (study->comparisons > 1) {
        study->results[study->comparisons] = all;
    }
    if (study->comparisons > 1 && study->curves) {
        study->curves[study->comparisons] = (jampa_structure_curves){0};
    }
}

jampa_status jampa_structure(const jampa_data *data, const jampa_structure_options *options,
                             jampa_structure_result *results, jampa_structure_curves *curves,
                             jampa_call *call) {
    jampa_status status = check_input(data, options, call);
    if (status != JAMPA_OK) {
        return status;
    }
    jp_study study = {.data = data, .options = options, .results = results, .curves = curves};
    status = open_study(&study, call);
    if (status == JAMPA_NO_MEMORY) {
        (void)jp_fail(call, status, "no memory for %zu rows", data->rows);
    } else if (status == JAMPA_OK) {
        status = run_study(&study, call);
    }
    if (jp_has_result(status)) {
        sum_up(&study);
    }
    close_study(&study);
    return status;
}
