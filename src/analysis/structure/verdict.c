#include "analysis/structure/verdict.h"

#include "analysis/structure/bounds.h"
#include "analysis/structure/shuffle.h"
#include "numerics/stages.h"

/* Bonferroni's shares of the level. The bounds matter only far below it, so they need little. */
static const double level_shares[JAMPA_NULL_COUNT] = {
    [JAMPA_NULL_SHUFFLED] = 0.9, [JAMPA_NULL_SHUFFLED_BOUND] = 0.05, [JAMPA_NULL_COVER] = 0.05};

/* Multiply-adds that the default number of shuffles aims at: about half a second. */
static const double shuffle_budget = 1e10;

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
    jp_ridge ridge;
} trial;

static jampa_status make_ridge(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    trial *own = data;
    return jp_ridge_make(own->study->data, own->design, &own->ridge, call);
}

/* A test that is run under two designs keeps its larger p, and so holds under either. */
static void keep_larger(jampa_structure_test *test, double log_p, double std_error,
                        jampa_method method) {
    if (!(test->log10_p > log_p / M_LN10)) {
        *test = (jampa_structure_test){log_p / M_LN10, std_error / M_LN10, method};
    }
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
    result->structured_if_independent |= result->structured;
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
    result->loss = shuffled.loss;
    result->shuffled_loss = shuffled.mean_loss;
    keep_larger(&result->tests[JAMPA_NULL_SHUFFLED], shuffled.log_p, shuffled.std_error,
                JAMPA_METHOD_SAMPLED);
    keep_larger(&result->tests[JAMPA_NULL_SHUFFLED_BOUND],
                jp_fit_bound(own->design, &own->ridge, result->positive, shuffled.fit), NAN,
                JAMPA_METHOD_UPPER_BOUND);
    jp_separator found = {study->margins[index].lower, jp_study_weights(study, index),
                          study->distinct_rows};
    keep_larger(
        &result->tests[JAMPA_NULL_COVER],
        result->separable ? jp_cover_bound(own->design, &own->ridge, result->positive, &found) : 0,
        NAN, JAMPA_METHOD_UPPER_BOUND);
    give_verdict(result, study->comparisons);
    return JAMPA_OK;
}

static jampa_status test_design(const jp_study *study, const jp_design *design, jp_stages *stages) {
    trial own = {.study = study, .design = design};
    jampa_status status = jp_stage_for_each(stages, 1, 1, make_ridge, &own);
    if (status == JAMPA_OK) {
        status = jp_stage_for_each(stages, 2, study->comparisons, test_comparison, &own);
    }
    jp_ridge_free(&own.ridge);
    return status;
}

jampa_status jp_test_labels(const jp_study *study, jampa_call *call) {
    bool has_two = study->together.units > 0;
    jp_stages stages = {.call = call, .total = has_two ? 6 : 3};
    jampa_status status = test_design(study, &study->design, &stages);
    return status == JAMPA_OK && has_two ? test_design(study, &study->together, &stages) : status;
}
