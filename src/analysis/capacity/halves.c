/* Everything is on a scale of logarithms, since a half's values are not those of the whole. */
#include "analysis/capacity/halves.h"

#include "analysis/capacity/draws.h"
#include "analysis/capacity/panel.h"
#include "numerics/legs.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_SPLITS = 20,
    MOST_SPLITS = 200,
    MOST_DRAWS = 10,  /* of a half */
    FEWEST_STRATA = 4 /* to be split whole */
};
static const double UPPER_QUANTILE = 0.975;

struct jampa_capacity_halves {
    uint64_t design; /* a hash of the labels and the splits */
    double freedom;  /* of the data, however many the splits */
    double ratio;    /* of a half's variance to the whole's */
    double shortfall[JAMPA_MEASURE_COUNT];
    size_t splits;
    double gaps[][JAMPA_MEASURE_COUNT]; /* between the whole set's two halves */
};

typedef struct {
    const jp_manifolds *whole;
    const jp_partition *units;
    jp_capacity_plan plan;
    size_t splits, rows;
    bool by_strata, all_features;
    jp_reading *readings; /* splits × 2 × rows */
} job;

typedef struct {
    int32_t *classes[2];
    size_t *features; /* of one half, and then of the other */
    size_t *sizes;    /* of each class in each half, and then the lesser */
    int *side;        /* of each unit: 0, 1 or JP_LEFT_OUT */
} split;

/* Deals items to two sides of equal size, in one pass. `left` counts the places on each side and
 * then those left out. */
static int deal(size_t left[3], jp_random *random) {
    size_t ticket = jp_random_below(random, left[0] + left[1] + left[2]);
    int side = ticket < left[0] ? 0 : ticket < left[0] + left[1] ? 1 : 2;
    left[side]--;
    return side < 2 ? side : JP_LEFT_OUT;
}

static void make_places(size_t count, size_t left[3]) {
    left[0] = left[1] = count / 2;
    left[2] = count % 2;
}

static void deal_units(const job *shared, jp_random *random, split *own) {
    const jp_partition *units = shared->units;
    if (shared->by_strata) {
        size_t left[3];
        make_places(units->strata, left);
        for (size_t s = 0; s < units->strata; s++) {
            int side = deal(left, random);
            for (size_t u = units->starts[s]; u < units->starts[s + 1]; u++) {
                own->side[u] = side;
            }
        }
        return;
    }
    size_t *left = own->sizes;
    for (size_t u = 0; u < units->count; u++) {
        left[3 * (size_t)units->classes[u]]++;
    }
    for (size_t c = 0; c < shared->whole->count; c++) {
        make_places(left[3 * c], left + 3 * c);
    }
    for (size_t u = 0; u < units->count; u++) {
        own->side[u] = deal(left + 3 * (size_t)units->classes[u], random);
    }
}

/* Capacity falls with a class's size, so a class gets the same size in both halves. */
static jampa_status deal_rows(const job *shared, jp_random *random, split *own, jampa_call *call) {
    const jp_manifolds *whole = shared->whole;
    size_t count = whole->count;
    for (size_t i = 0; i < whole->data.rows; i++) {
        for (int half = 0; half < 2; half++) {
            bool in = own->side[shared->units->unit_of_row[i]] == half;
            own->classes[half][i] = in ? whole->data.classes[i] : JP_LEFT_OUT;
            own->sizes[half * count + (size_t)whole->data.classes[i]] += in;
        }
    }
    size_t *wanted = own->sizes + 2 * count;
    for (size_t c = 0; c < count; c++) {
        size_t other = own->sizes[count + c];
        wanted[c] = wanted[count + c] = own->sizes[c] < other ? own->sizes[c] : other;
        if (wanted[c] == 0) {
            return jp_manifold_refuse(whole, c,
                                      "has only one independent row, block or group, and an "
                                      "interval needs two or more: leave the class out",
                                      call);
        }
    }
    for (size_t half = 0; half < 2; half++) {
        jp_thin_classes(whole->data.rows, own->classes[half], own->sizes + half * count,
                        wanted + half * count, random);
    }
    return JAMPA_OK;
}

static void deal_features(size_t columns, jp_random *random, size_t *features) {
    size_t left[3];
    make_places(columns, left);
    size_t next[2] = {0, columns / 2};
    for (size_t j = 0; j < columns; j++) {
        int side = deal(left, random);
        if (side != JP_LEFT_OUT) {
            features[next[side]++] = j;
        }
    }
}

/* Rows and features have their own streams, so that data sets with the same design are split alike.
 * What they share then cancels in their difference. */
static jampa_status open_split(const job *shared, size_t index, split *own, jampa_call *call) {
    const jp_manifolds *whole = shared->whole;
    *own = (split){.classes = {calloc(2 * whole->data.rows, sizeof(int32_t))},
                   .features = calloc(whole->data.columns, sizeof(size_t)),
                   .sizes = calloc(4 * whole->count, sizeof(size_t)),
                   .side = calloc(shared->units->count, sizeof(int))};
    if (!own->classes[0] || !own->features || !own->sizes || !own->side) {
        return JAMPA_NO_MEMORY;
    }
    own->classes[1] = own->classes[0] + whole->data.rows;
    jp_random random = jp_random_stream(shared->plan.seed, JP_SPLIT_STREAMS, 2 * index);
    deal_features(whole->data.columns, &random, own->features);
    random = jp_random_stream(shared->plan.seed, JP_SPLIT_STREAMS, 2 * index + 1);
    deal_units(shared, &random, own);
    return deal_rows(shared, &random, own, call);
}

static void close_split(split *own) {
    free(own->classes[0]);
    free(own->features);
    free(own->sizes);
    free(own->side);
}

static jp_part half_of(const job *shared, const split *own, size_t half) {
    size_t columns = shared->whole->data.columns;
    return shared->all_features
               ? (jp_part){own->classes[half], NULL, columns}
               : (jp_part){own->classes[half], own->features + half * (columns / 2), columns / 2};
}

static jampa_status measure_half(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const job *shared = data;
    split own;
    jampa_status status = open_split(shared, index / 2, &own, call);
    if (status == JAMPA_OK) {
        jp_capacity_plan plan = shared->plan;
        plan.seed = jp_inner_seed(plan.seed, JP_HALF_STREAMS, index);
        jp_part part = half_of(shared, &own, index % 2);
        status = jp_measure_part(shared->whole, &part, &plan,
                                 shared->readings + index * shared->rows, call);
    }
    close_split(&own);
    return status;
}

/* Strata are split whole if every half is then sure to have every class. */
static bool can_split_strata(const jp_partition *units, size_t classes) {
    bool can = units->strata >= FEWEST_STRATA;
    for (int32_t c = 0; can && (size_t)c < classes; c++) {
        size_t without = 0;
        for (size_t s = 0; s < units->strata; s++) {
            without += jp_partition_members(units, s, c) == 0;
        }
        can = without < units->strata / 2;
    }
    return can;
}

static uint64_t hash_split(const job *shared, const split *own) {
    uint64_t hash = 0;
    for (size_t i = 0; i < 2 * shared->whole->data.rows; i++) {
        hash = (hash ^ (uint32_t)own->classes[0][i]) * UINT64_C(0x100000001b3); /* FNV */
    }
    return hash;
}

/* A half has fewer features to separate its classes, so it may take fewer at once. */
static jampa_status plan_halves(job *shared, const jp_capacity_plan *plan, uint64_t *design,
                                jampa_call *call) {
    shared->plan = *plan;
    shared->plan.points = jp_share_of(plan->points, 2);
    shared->plan.neurons = jp_share_of(plan->neurons, shared->all_features ? 1 : 2);
    shared->plan.draws = plan->draws < MOST_DRAWS ? plan->draws : MOST_DRAWS;
    split first;
    jampa_status status = open_split(shared, 0, &first, call);
    if (status == JAMPA_OK) {
        *design = hash_split(shared, &first);
    }
    if (status == JAMPA_OK && plan->method == JAMPA_CAPACITY_CORRELATED) {
        jp_part part = half_of(shared, &first, 0);
        status = jp_limit_part(shared->whole, &part, &shared->plan, call);
    }
    close_split(&first);
    return status;
}

static bool halves_are_saturated(const job *shared) {
    jp_reading mean =
        jp_mean_of(shared->readings, 2 * shared->splits, shared->rows, JP_RANDOM_SAMPLE);
    return jp_is_saturated(&mean);
}

static jampa_status measure_single_draw(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const job *shared = data;
    jp_capacity_plan plan = shared->plan;
    plan.draws = 1;
    plan.seed = jp_inner_seed(plan.seed, JP_HALF_STREAMS, 2 * shared->splits + index);
    jp_part part = jp_whole_part(shared->whole);
    return jp_measure_part(shared->whole, &part, &plan, shared->readings + index * shared->rows,
                           call);
}

static double gap_at(const job *shared, size_t split_index, size_t row, int measure) {
    const jp_reading *first = shared->readings + 2 * split_index * shared->rows + row;
    return log(first->value[measure] / first[shared->rows].value[measure]);
}

/* A half's variance over the whole's. It is 2 for noise, whose capacity is 2/points. With a signal
 * it was 1.0 to 1.8 in simulations, since a half's capacity is nearer that of noise and so responds
 * less. This curve follows the least of those, which came from few points in few dimensions. */
static double variance_ratio(const job *shared, const jampa_capacity_row *rows, size_t row) {
    size_t count = shared->whole->count;
    double classes = row == 0 ? (double)count : row <= count ? 1 : 2;
    double of_noise = 2 * classes / (double)rows[row].points;
    double share = fmin(of_noise / rows[row].of[JAMPA_MEASURE_CAPACITY].value, 1);
    return 1 + (shared->plan.margin == 0 ? pow(share, 8) : 0);
}

/* The halves' scatter holds their own sampling error, which is then scaled down with the rest. This
 * is what it lacks of the whole's. */
static double find_shortfall(const job *shared, size_t row, int measure,
                             const jampa_measured *whole, double ratio) {
    double sum = 0;
    size_t known = 0;
    for (size_t half = 0; half < 2 * shared->splits; half++) {
        const jp_reading *one = shared->readings + half * shared->rows + row;
        double square = pow(one->error[measure] / one->value[measure], 2);
        sum += isfinite(square) ? square : 0;
        known += isfinite(square);
    }
    return fmax(pow(whole->std_error / whole->value, 2) - sum / (double)known / ratio, 0);
}

typedef struct {
    double squares;
    size_t count;
} gap_sum;

static void add_gap(gap_sum *sum, double gap) {
    sum->squares += isfinite(gap) ? gap * gap : 0;
    sum->count += isfinite(gap);
}

/* Of an experiment of full size. A gap holds two halves' variances. */
static double variance_of(gap_sum sum, double ratio) {
    return sum.count > 1 ? sum.squares / (double)sum.count / 2 / ratio : NAN;
}

static double freedom_of(gap_sum sum, double of_data) {
    return fmin((double)(sum.count ? sum.count : 1), of_data);
}

static double variance_of_draws(const job *draws, size_t row, int measure) {
    jp_reading mean =
        jp_mean_of(draws->readings + row, draws->splits, draws->rows, JP_RANDOM_SAMPLE);
    return pow(mean.error[measure] / mean.value[measure], 2) * (double)draws->splits;
}

/* A fresh value differs from ours by its own error as well, and by that of one draw if it has only
 * the drawn size. */
static void fill_intervals(const job *shared, const job *draws, jampa_capacity_row *rows,
                           struct jampa_capacity_halves *halves) {
    for (size_t row = 0; row < shared->rows; row++) {
        double ratio = variance_ratio(shared, rows, row);
        for (int m = 0; m < JAMPA_MEASURE_COUNT && !rows[row].saturated; m++) {
            jampa_measured *found = rows[row].of + m;
            gap_sum sum = {0};
            for (size_t k = 0; k < shared->splits; k++) {
                add_gap(&sum, gap_at(shared, k, row, m));
            }
            double shortfall = find_shortfall(shared, row, m, found, ratio);
            double variance = 2 * (variance_of(sum, ratio) + shortfall) +
                              (draws->readings ? variance_of_draws(draws, row, m) : 0);
            double reach = gsl_cdf_tdist_Pinv(UPPER_QUANTILE, freedom_of(sum, halves->freedom));
            found->low = found->value * exp(-reach * sqrt(variance));
            found->high = found->value * exp(reach * sqrt(variance));
            if (m >= JAMPA_MEASURE_CENTRE_ALIGNMENT && found->high > 1) {
                found->high = 1;
            }
            for (size_t k = 0; row == 0 && k < shared->splits; k++) {
                halves->gaps[k][m] = gap_at(shared, k, row, m);
                halves->shortfall[m] = shortfall;
            }
        }
    }
}

static double freedom_of_data(const job *shared) {
    const jp_partition *units = shared->units;
    double of_rows = shared->by_strata ? (double)units->strata - 1
                                       : (double)units->count - (double)shared->whole->count;
    double of_features = shared->all_features ? INFINITY : (double)shared->whole->data.columns - 1;
    return fmax(fmin(of_rows, of_features), 1);
}

/* Halves that no plane separates all read the same, which would hide their scatter. */
static jampa_status measure_halves(job *shared, const jp_capacity_plan *plan, uint64_t *design,
                                   jp_legs *legs) {
    for (;; shared->all_features = true) {
        jampa_status status = plan_halves(shared, plan, design, legs->call);
        if (status == JAMPA_OK) {
            status =
                jp_leg_for_each(legs, legs->done == 0, 2 * shared->splits, measure_half, shared);
        }
        if (!jp_has_result(status) || shared->all_features || !halves_are_saturated(shared)) {
            return status;
        }
    }
}

jampa_status jp_find_intervals(const jp_manifolds *whole, const jp_partition *units,
                               const jp_capacity_plan *plan, size_t repeats,
                               jampa_capacity_row *rows, jampa_capacity_report *report,
                               jampa_call *call) {
    size_t splits = repeats < FEWEST_SPLITS ? FEWEST_SPLITS : repeats;
    splits = splits > MOST_SPLITS ? MOST_SPLITS : splits;
    size_t count = jp_plan_rows(plan, whole->count);
    job shared = {.whole = whole,
                  .units = units,
                  .splits = splits,
                  .rows = count,
                  .by_strata = can_split_strata(units, whole->count),
                  .all_features = whole->data.columns < 2 * (whole->projected + 2),
                  .readings = calloc(2 * splits * count, sizeof(jp_reading))};
    job draws = {.whole = whole, .plan = *plan, .splits = splits, .rows = count};
    draws.readings = plan->draws > 1 ? calloc(splits * count, sizeof(jp_reading)) : NULL;
    struct jampa_capacity_halves *halves = report->halves =
        calloc(1, sizeof *halves + splits * sizeof *halves->gaps);
    jp_legs legs = {.call = call, .total = plan->draws > 1 ? 2 : 1};
    jampa_status status = shared.readings && halves && (draws.readings || plan->draws == 1)
                              ? measure_halves(&shared, plan, &halves->design, &legs)
                              : JAMPA_NO_MEMORY;
    if (jp_has_result(status) && draws.readings) {
        status = jp_leg_for_each(&legs, 1, splits, measure_single_draw, &draws);
    }
    if (jp_has_result(status)) {
        halves->splits = splits;
        halves->ratio = variance_ratio(&shared, rows, 0);
        halves->freedom = freedom_of_data(&shared);
        report->fixed_features = shared.all_features;
        fill_intervals(&shared, &draws, rows, halves);
    }
    free(shared.readings);
    free(draws.readings);
    return jp_has_result(status) ? legs.worst : status;
}

jampa_status jampa_capacity_compare(const jampa_capacity_report *first,
                                    const jampa_capacity_report *second, jampa_measure measure,
                                    jampa_capacity_difference *result, jampa_call *call) {
    if (!first || !second || !result || (unsigned)measure >= JAMPA_MEASURE_COUNT) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "pass two reports, a measure and room for the result");
    }
    *result = (jampa_capacity_difference){NAN, NAN, NAN, NAN, false};
    const struct jampa_capacity_halves *a = first->halves;
    const struct jampa_capacity_halves *b = second->halves;
    if (!a || !b || a->splits != b->splits) {
        return jp_fail(call, JAMPA_BAD_INPUT, "analyse both sets with the same number of repeats");
    }
    if (first->at_once != second->at_once || first->points != second->points) {
        return jp_fail(
            call, JAMPA_BAD_INPUT,
            "the sets took %zu and %zu classes at once, and drew %zu and %zu points (0 is "
            "all): give both the same",
            first->at_once, second->at_once, first->points, second->points);
    }
    const jampa_measured *from = first->set.of + measure;
    const jampa_measured *to = second->set.of + measure;
    result->paired = a->design == b->design;
    if (isnan(from->low) || isnan(to->low)) {
        return JAMPA_OK;
    }
    gap_sum sum = {0};
    for (size_t k = 0; k < a->splits; k++) {
        add_gap(&sum, b->gaps[k][measure] - a->gaps[k][measure]);
    }
    double error = sqrt(variance_of(sum, fmin(a->ratio, b->ratio)) + a->shortfall[measure] +
                        b->shortfall[measure]);
    double freedom = freedom_of(sum, fmin(a->freedom, b->freedom));
    double reach = gsl_cdf_tdist_Pinv(UPPER_QUANTILE, freedom) * error;
    double change = log(to->value / from->value);
    result->difference = to->value - from->value;
    result->low = from->value * expm1(change - reach);
    result->high = from->value * expm1(change + reach);
    result->p = change == 0 ? 1 : 2 * gsl_cdf_tdist_Q(fabs(change) / error, freedom);
    return JAMPA_OK;
}
