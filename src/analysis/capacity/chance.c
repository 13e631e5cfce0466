#include "analysis/capacity/chance.h"

#include "analysis/capacity/centres.h"
#include "analysis/capacity/draws.h"
#include "numerics/task.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_SHUFFLES = 10, SHARE = 4, FEWEST_SAMPLES = 50 };
static const double TIE = 1e-12; /* relative; capacities this close differ only by rounding */
static const double TAIL = 0.025;

int32_t *jp_shuffled_classes(const jp_partition *units, uint64_t seed, size_t shuffle) {
    int32_t *classes = malloc((units->rows + units->count) * sizeof *classes);
    if (classes && shuffle) {
        jp_random random = jp_random_stream(seed, JP_SHUFFLE_STREAMS, shuffle);
        jp_partition_shuffle(units, &random, classes + units->rows);
    }
    if (classes) {
        jp_partition_spread(units, shuffle ? classes + units->rows : units->classes, classes);
    }
    return classes;
}

static size_t count_points(const jp_manifolds *set, const jp_capacity_plan *plan) {
    size_t total = 0;
    for (size_t c = 0; c < set->count; c++) {
        total += jp_drawn_size(plan, jp_manifold_size(set, c));
    }
    return total;
}

jampa_status jp_measure_labels(const jp_manifolds *whole, const int32_t *classes,
                               const jp_capacity_plan *plan, jp_reading *readings,
                               jampa_capacity_row *whole_set, jampa_call *call) {
    jp_part part = jp_whole_part(whole);
    jp_manifolds relabelled = {0};
    jp_leg idle;
    jampa_status status = JAMPA_OK;
    if (classes != part.classes) {
        part.classes = classes;
        status = jp_manifolds_open_part(&relabelled, whole, &part, jp_leg_begin(&idle, call, 0, 0));
        status = jp_leg_end(&idle, status);
        whole = &relabelled;
    }
    if (status == JAMPA_OK) {
        status = jp_measure_part(whole, &part, plan, readings, call);
    }
    if (jp_has_result(status)) {
        *whole_set = jp_row_of(readings, plan->margin, count_points(whole, plan));
        jp_centres centres = jp_centres_of(whole);
        jampa_status last =
            jp_centre_correlation(&centres, whole_set, jp_leg_begin(&idle, call, 1, 1));
        status = jp_worse(status, jp_leg_end(&idle, last));
    }
    jp_manifolds_close(&relabelled);
    return status;
}

typedef struct {
    const jp_manifolds *whole;
    const jp_partition *units;
    const jp_capacity_plan *plan;
    size_t shuffles, rows;
    jp_reading *readings; /* for the units' own classes, and then for each shuffle */
    jampa_capacity_row *controls;
} job;

static jampa_status measure_shuffle(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const job *shared = data;
    size_t shuffle = (index + 1) % (shared->shuffles + 1);
    jp_capacity_plan plan = *shared->plan;
    int32_t *classes = jp_shuffled_classes(shared->units, plan.seed, shuffle);
    if (!classes) {
        return JAMPA_NO_MEMORY;
    }
    plan.seed = jp_inner_seed(plan.seed, JP_CONTROL_STREAMS, shuffle);
    jampa_capacity_row unused;
    jampa_status status =
        jp_measure_labels(shared->whole, classes, &plan, shared->readings + shuffle * shared->rows,
                          shuffle ? shared->controls + index : &unused, call);
    free(classes);
    if (status == JAMPA_BAD_INPUT) {
        char cause[JAMPA_MESSAGE_SIZE];
        memcpy(cause, call->message, sizeof cause);
        return jp_fail(call, status, "with shuffled labels, %s", cause);
    }
    return status;
}

static void fill_chance(const job *shared, size_t row, int measure, double *values,
                        jampa_measured *found) {
    size_t known = 0;
    for (size_t k = 1; k <= shared->shuffles; k++) {
        values[known] = shared->readings[k * shared->rows + row].value[measure];
        known += !isnan(values[known]);
    }
    if (known > 0) {
        gsl_sort(values, 1, known);
        found->chance = gsl_stats_mean(values, 1, known);
        found->chance_low = gsl_stats_quantile_from_sorted_data(values, 1, known, TAIL);
        found->chance_high = gsl_stats_quantile_from_sorted_data(values, 1, known, 1 - TAIL);
    }
}

static double find_p(const job *shared, size_t row, double observed) {
    size_t as_high = 1;
    for (size_t k = 1; k <= shared->shuffles; k++) {
        double control = shared->readings[k * shared->rows + row].value[JAMPA_MEASURE_CAPACITY];
        as_high += control >= observed * (1 - TIE);
    }
    return (double)as_high / (double)(shared->shuffles + 1);
}

jampa_status jp_find_chance(const jp_manifolds *whole, const jp_partition *units,
                            const jp_capacity_plan *plan, bool as_reported,
                            jampa_capacity_row *rows, size_t shuffles, jampa_capacity_row *controls,
                            jampa_call *call) {
    size_t count = jp_plan_rows(plan, whole->count);
    /* Many shuffles differ more among themselves than a few samples would add. */
    jp_capacity_plan brief = *plan;
    if (shuffles > FEW_SHUFFLES && plan->method == JAMPA_CAPACITY_CORRELATED && plan->margin == 0 &&
        plan->draws == 1 && plan->at_once == whole->count &&
        plan->samples >= SHARE * FEWEST_SAMPLES) {
        brief.samples /= SHARE;
        plan = &brief;
        as_reported = false;
    }
    job shared = {whole,    units, plan,
                  shuffles, count, calloc((shuffles + 1) * count, sizeof(jp_reading)),
                  controls};
    double *values = calloc(shuffles, sizeof *values);
    jampa_status status = shared.readings && values
                              ? jp_for_each(shuffles + !as_reported, measure_shuffle, &shared, call)
                              : JAMPA_NO_MEMORY;
    for (size_t row = 0; row < count && jp_has_result(status); row++) {
        for (int m = 0; m < JAMPA_MEASURE_COUNT; m++) {
            fill_chance(&shared, row, m, values, rows[row].of + m);
        }
        rows[row].p = find_p(&shared, row,
                             as_reported ? rows[row].of[JAMPA_MEASURE_CAPACITY].value
                                         : shared.readings[row].value[JAMPA_MEASURE_CAPACITY]);
        /* Where nothing is separable all labels read alike, and the test can see nothing. */
        rows[row].p = rows[row].saturated && rows[row].p == 1 ? NAN : rows[row].p;
    }
    free(shared.readings);
    free(values);
    return status;
}
