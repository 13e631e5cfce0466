#include "analysis/structure/verdict.h"

#include "analysis/structure/accuracy.h"
#include "analysis/structure/bounds.h"
#include "analysis/structure/unit_table.h"
#include "numerics/task.h"

#include <stdlib.h>

/* Bonferroni's shares of the false alarms. The bounds matter only at a tiny p, so they need little.
 */
static const double alarm_shares[JAMPA_NULL_COUNT] = {
    [JAMPA_NULL_SHUFFLED] = 0.98, [JAMPA_NULL_SHUFFLED_BOUND] = 0.01, [JAMPA_NULL_COVER] = 0.01};

jampa_structure_result jp_blank_result(void) {
    jampa_structure_result result = {.positive = JAMPA_REST,
                                     .negative = JAMPA_REST,
                                     .margin = NAN,
                                     .margin_error = NAN,
                                     .loss = NAN,
                                     .shuffled_loss = NAN,
                                     .accuracy = NAN,
                                     .accuracy_std_error = NAN,
                                     .chance_accuracy = NAN,
                                     .separable = true};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        result.tests[null] = (jampa_structure_test){.log10_p = NAN, .std_error = NAN};
    }
    return result;
}

/* (1 + shuffles that do as well)/(1 + shuffles) is a valid p. */
static jampa_structure_test sampled_test(int64_t as_good, int64_t shuffles) {
    double p = (double)(as_good + 1) / (double)(shuffles + 1);
    return (jampa_structure_test){log10(p), sqrt((1 - p) / (p * (double)shuffles)) / M_LN10,
                                  JAMPA_METHOD_SAMPLED};
}

static jampa_structure_test bound_test(double log_p) {
    return (jampa_structure_test){log_p / M_LN10, NAN, JAMPA_METHOD_UPPER_BOUND};
}

static jampa_status find_bounds(const jp_slice *slice, const jp_ridge *ridge,
                                const jp_unit_table *table, jampa_call *call) {
    const jp_units *units = &slice->study->units;
    /* The count is of the features as they are, and of units that are all alike. */
    bool counts = !jp_units_need_adjusting(units) && units->parts.strays == 0 &&
                  (table->even || units->found.shuffling == JAMPA_SHUFFLE_DISTINCT_ROWS);
    double *gains = NULL;
    size_t rank = 0;
    jampa_status status = jp_unit_table_spectrum(table, ridge, &gains, &rank, call);
    for (size_t i = 0; status == JAMPA_OK && i < slice->study->comparisons; i++) {
        jampa_structure_result *result = &slice->results[i];
        const jp_shuffled *shuffled = &slice->shuffled[i];
        jp_separator found = {slice->margins[i].lower, slice->weights + i * slice->data.columns};
        result->loss = shuffled->loss;
        result->shuffled_loss = shuffled->mean_loss;
        result->tests[JAMPA_NULL_SHUFFLED] = sampled_test(shuffled->as_good, result->shuffles);
        result->tests[JAMPA_NULL_SHUFFLED_BOUND] =
            bound_test(jp_fit_bound(&units->parts, rank, gains, result->positive, shuffled->fit));
        result->tests[JAMPA_NULL_COVER] =
            bound_test(counts && slice->margins[i].separable
                           ? jp_cover_bound(units, ridge, result->positive, &found)
                           : 0);
    }
    free(gains);
    return status;
}

/* The drift and the discount are allowances in the test, and no part of the effect's size. The
 * confounds are the first of the covariates. */
static jampa_status find_accuracies(const jp_slice *slice, jp_ridge *ridge, jampa_call *call) {
    jp_units units = slice->study->units;
    jp_accuracy *found = calloc(slice->study->each, sizeof *found);
    jampa_status status = found ? JAMPA_OK : JAMPA_NO_MEMORY;
    if (found && (units.found.discount > 1 || units.found.drift > 0)) {
        units.nuisance.covariates = units.found.confounds;
        units.found.discount = 1;
        jp_ridge_free(ridge);
        status = jp_ridge_open(&slice->data, &units, ridge, call);
        status = status ? status : jp_ridge_turn(ridge, call);
    }
    status = status ? status : jp_find_accuracy(ridge, &units, slice->data.classes, found, call);
    for (size_t i = 0; status == JAMPA_OK && i < slice->study->each; i++) {
        slice->results[i].accuracy = found[i].value;
        slice->results[i].accuracy_std_error = found[i].std_error;
    }
    free(found);
    return status;
}

jampa_status jp_test_labels(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    const jp_slice *slice = data;
    const jp_study *study = slice->study;
    jp_ridge ridge;
    jp_unit_table table = {0};
    jp_leg leg;
    jampa_status status = jp_ridge_open(&slice->data, &study->units, &ridge, call);
    if (status == JAMPA_OK) {
        jampa_call *part = jp_leg_begin(&leg, call, 0, 0.3);
        status = jp_leg_end(&leg, jp_unit_table_make(&study->units, &ridge, &table, part));
    }
    if (status == JAMPA_OK) {
        jampa_call *part = jp_leg_begin(&leg, call, 0.3, 0.9);
        status = jp_leg_end(&leg, jp_shuffle_test(&table, &study->shuffles, slice->shuffled, part));
    }
    if (status == JAMPA_OK) {
        jampa_call *part = jp_leg_begin(&leg, call, 0.9, 0.9);
        status = find_bounds(slice, &ridge, &table, part);
        jp_unit_table_free(&table);
        status = jp_leg_end(
            &leg, status || study->only_labels ? status : find_accuracies(slice, &ridge, part));
    }
    jp_unit_table_free(&table);
    jp_ridge_free(&ridge);
    return status;
}

static void decide(jampa_structure_result *result, double log10_least_p) {
    jampa_structure_test *verdict = &result->tests[JAMPA_NULL_VERDICT];
    /* Dependent blocks are the units after all, if the effect did not survive the discount. */
    if (result->units.few_blocks > 0 && !jp_is_significant(verdict)) {
        log10_least_p = fmax(log10_least_p,
                             result->units.log10_least_p_of_blocks + log10((double)result->pairs));
        if (verdict->log10_p < log10_least_p) {
            *verdict = (jampa_structure_test){log10_least_p, NAN, JAMPA_METHOD_LOWER_BOUND};
        }
    }
    result->log10_least_p = fmin(log10_least_p, 0);
    verdict->log10_p = fmax(verdict->log10_p, log10_least_p);
    verdict->log10_p = fmin(verdict->log10_p, 0);
    result->decidable = result->log10_least_p < log10(JP_SIGNIFICANT_P);
    result->structured = result->structured_if_independent = jp_is_significant(verdict);
}

static void give_verdict(const jp_study *study, size_t index, double log_least_p) {
    jampa_structure_result *result = &study->results[index];
    float score = (float)study->shuffled[index].score;
    int64_t as_good = 0;
    for (int64_t i = 0; i < study->shuffles.count; i++) {
        as_good += study->shuffles.scores[i] >= score;
    }
    jampa_structure_test *verdict = &result->tests[JAMPA_NULL_VERDICT];
    double pairs = (double)study->pairs,
           bounds = pairs * (double)(study->comparisons * study->slices);
    *verdict = sampled_test(as_good, study->shuffles.count);
    verdict->log10_p += log10(pairs / alarm_shares[JAMPA_NULL_SHUFFLED]);
    for (int null = JAMPA_NULL_SHUFFLED_BOUND; null <= JAMPA_NULL_COVER; null++) {
        jampa_structure_test test = result->tests[null];
        test.log10_p += log10(bounds / alarm_shares[null]);
        *verdict = test.log10_p < verdict->log10_p ? test : *verdict;
    }
    for (int null = JAMPA_NULL_SHUFFLED; null < JAMPA_NULL_VERDICT; null++) {
        if (!(study->options->nulls >> null & 1)) {
            result->tests[null] = jp_blank_result().tests[null];
        }
    }
    result->explained = study->shuffled[index].explained;
    result->pairs = study->pairs;
    decide(result, result->explained
                       ? 0
                       : log_least_p / M_LN10 + log10(pairs / alarm_shares[JAMPA_NULL_SHUFFLED]));
}

void jp_take_verdict(const jampa_structure_result *part, jampa_structure_result *all) {
    jampa_structure_test *least = &all->tests[JAMPA_NULL_VERDICT];
    if (!(least->log10_p <= part->tests[JAMPA_NULL_VERDICT].log10_p)) {
        *least = part->tests[JAMPA_NULL_VERDICT];
        all->units = part->units;
        all->shuffling = part->shuffling;
        all->shuffles = part->shuffles;
        all->explained = part->explained;
        all->pairs = part->pairs;
    }
    all->log10_least_p = fmin(all->log10_least_p, part->log10_least_p);
    all->decidable |= part->decidable;
    all->structured |= part->structured;
    all->structured_if_independent |= part->structured;
    all->separable &= part->separable;
}

bool jp_give_verdicts(const jp_study *study) {
    size_t classes = study->units.parts.class_count;
    double *log_least_p = calloc(classes + 1, sizeof *log_least_p);
    bool made = log_least_p && jp_partition_log_least_p(&study->units.parts, log_least_p);
    for (size_t i = 0; made && i < study->slices * study->each; i++) {
        int32_t positive = study->results[i].positive;
        give_verdict(study, i, log_least_p[positive == JAMPA_REST ? classes : (size_t)positive]);
        for (size_t k = 1; positive == JAMPA_REST && k <= study->comparisons; k++) {
            jp_take_verdict(&study->results[i - k], &study->results[i]);
        }
    }
    free(log_least_p);
    return made;
}
