#include "analysis/structure/verdict.h"

#include "analysis/structure/bounds.h"
#include "analysis/structure/shuffle.h"
#include "numerics/stages.h"

#include <stdlib.h>

/* Bonferroni's shares of the level. The bounds matter only far below it, so they need little. */
static const double level_shares[JAMPA_NULL_COUNT] = {
    [JAMPA_NULL_SHUFFLED] = 0.9, [JAMPA_NULL_SHUFFLED_BOUND] = 0.05, [JAMPA_NULL_COVER] = 0.05};

/* Multiply-adds that the default number of shuffles aims at: about half a second. */
static const double shuffle_budget = 1e10;

/* With fewer distinct rows than this, repeats are taken for discrete features, and not copies. */
enum { FEWEST_COPIED_ROWS = 16 };

static int64_t shuffle_count(const jp_study *study) {
    if (study->options->shuffles > 0) {
        return study->options->shuffles;
    }
    double rows = (double)study->data->rows;
    double cost = rows * fmin(rows, (double)study->data->columns) * (double)study->comparisons;
    double thousands = fmin(floor(shuffle_budget / cost / 1000), 10);
    /* The least p, times the number of comparisons, should still be below the level. */
    thousands = fmax(thousands, fmin(ceil((double)study->comparisons / 25), 10));
    return 1000 * (int64_t)thousands - 1;
}

typedef struct {
    const jp_study *study;
    const jp_design *design;
    size_t distinct_rows;
    jp_ridge ridge;
} trial;

static jampa_status make_ridge(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    trial *own = data;
    return jp_ridge_make(own->study->data, own->design, &own->ridge, call);
}

/* A test that is run under two designs keeps its larger p, and so holds under either. */
static bool keep_larger(jampa_structure_test *test, double log_p, double std_error,
                        jampa_method method) {
    bool larger = !(test->log10_p > log_p / M_LN10);
    if (larger) {
        *test = (jampa_structure_test){log_p / M_LN10, std_error / M_LN10, method};
    }
    return larger;
}

static jampa_status test_comparison(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const trial *own = data;
    const jp_study *study = own->study;
    jampa_structure_result *result = &study->results[index];
    jp_shuffled shuffled;
    result->shuffles = shuffle_count(study);
    jampa_status status = jp_shuffle_test(own->design, &own->ridge, result->positive,
                                          result->shuffles, study->options->seed, &shuffled, call);
    if (status != JAMPA_OK) {
        return status;
    }
    if (keep_larger(&result->tests[JAMPA_NULL_SHUFFLED], shuffled.log_p, shuffled.std_error,
                    JAMPA_METHOD_SAMPLED)) {
        result->loss = shuffled.loss;
        result->shuffled_loss = shuffled.mean_loss;
    }
    keep_larger(&result->tests[JAMPA_NULL_SHUFFLED_BOUND],
                jp_fit_bound(own->design, &own->ridge, result->positive, shuffled.fit), NAN,
                JAMPA_METHOD_UPPER_BOUND);
    jp_separator found = {study->margins[index].lower, jp_study_weights(study, index),
                          own->distinct_rows};
    keep_larger(
        &result->tests[JAMPA_NULL_COVER],
        result->separable ? jp_cover_bound(own->design, &own->ridge, result->positive, &found) : 0,
        NAN, JAMPA_METHOD_UPPER_BOUND);
    return JAMPA_OK;
}

static jampa_status test_design(const jp_study *study, const jp_design *design,
                                size_t distinct_rows, jp_stages *stages) {
    trial own = {.study = study, .design = design, .distinct_rows = distinct_rows};
    jampa_status status = jp_stage_for_each(stages, 1, 1, make_ridge, &own);
    if (status == JAMPA_OK) {
        status = jp_stage_for_each(stages, 2, study->comparisons, test_comparison, &own);
    }
    jp_ridge_free(&own.ridge);
    return status;
}

/* Rows that were copied along with their labels are one observation, not several. So where no
 * repeated row has two labels, the tests must also hold with repeats moving together. */
static jampa_status test_designs(const jp_study *study, int32_t *numbers, jampa_call *call) {
    const jampa_data *data = study->data;
    size_t distinct = jp_number_distinct_rows(data, numbers);
    bool may_be_copies =
        !study->options->groups && distinct < data->rows && distinct >= FEWEST_COPIED_ROWS;
    jp_design copies = {0};
    jampa_status status = JAMPA_NO_MEMORY;
    if (distinct > 0 && (!may_be_copies || jp_design_make(data, numbers, &copies))) {
        bool are_copies = copies.shuffling == JAMPA_SHUFFLE_GROUPS;
        jp_stages stages = {.call = call, .total = are_copies ? 6 : 3};
        status = test_design(study, &study->design, distinct, &stages);
        if (status == JAMPA_OK && are_copies) {
            status = test_design(study, &copies, distinct, &stages);
        }
    }
    jp_design_free(&copies);
    return status;
}

static void give_verdict(jampa_structure_result *result, size_t comparisons) {
    jampa_structure_test *verdict = &result->tests[JAMPA_NULL_VERDICT];
    verdict->log10_p = INFINITY;
    for (int null = JAMPA_NULL_SHUFFLED; null <= JAMPA_NULL_COVER; null++) {
        jampa_structure_test test = result->tests[null];
        test.log10_p += log10((double)comparisons / level_shares[null]);
        *verdict = test.log10_p < verdict->log10_p ? test : *verdict;
    }
    verdict->log10_p = fmin(verdict->log10_p, 0);
    result->structured = jp_is_significant(verdict);
}

jampa_status jp_test_labels(const jp_study *study, jampa_call *call) {
    int32_t *numbers = calloc(study->data->rows, sizeof *numbers);
    jampa_status status = numbers ? test_designs(study, numbers, call) : JAMPA_NO_MEMORY;
    free(numbers);
    for (size_t i = 0; status == JAMPA_OK && i < study->comparisons; i++) {
        give_verdict(&study->results[i], study->comparisons);
    }
    return status;
}
