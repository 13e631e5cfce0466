#include "analysis/structure/shuffle.h"

#include "numerics/task.h"

#include <cblas.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Enough labellings for a matrix product to run at full speed. */
enum { BATCH = 64 };

/* Labellings that tie, as symmetric ones do, must count as ties whatever the rounding. */
static const double tie_tolerance = 1e-9;

typedef struct {
    const jp_design *design;
    const jp_ridge *ridge;
    int32_t positive;
    int64_t shuffles;
    uint64_t seed;
    size_t *members; /* of each stratum */
    size_t room;     /* the doubles that a worker needs */
    double *scratch;
    size_t *orders;
    jp_shuffled *result;
    atomic_llong as_good;
} test;

/* Labels are 0 or 1, less their stratum's mean. Only the rarer kind is drawn. */
static void draw_labels(const test *own, jp_random *random, size_t *order, double *labels) {
    for (size_t stratum = 0; stratum < own->design->strata; stratum++) {
        size_t first = own->design->starts[stratum];
        size_t size = own->design->starts[stratum + 1] - first;
        size_t members = own->members[stratum];
        double share = (double)members / (double)size;
        bool rare = 2 * members <= size;
        for (size_t i = first; i < first + size; i++) {
            labels[i] = !rare - share;
        }
        for (size_t i = 0; i < (rare ? members : size - members); i++) {
            size_t pick = first + i + jp_random_below(random, size - i);
            size_t unit = order[pick];
            order[pick] = order[first + i];
            order[first + i] = unit;
            labels[unit] = rare - share;
        }
    }
}

static jampa_status run_batch(size_t batch, int worker, void *data, jampa_call *call) {
    (void)call;
    test *own = data;
    size_t units = own->design->units;
    double *labels = own->scratch + (size_t)worker * own->room;
    size_t *order = own->orders + (size_t)worker * units;
    for (size_t unit = 0; unit < units; unit++) {
        order[unit] = unit;
    }
    size_t left = (size_t)own->shuffles - batch * BATCH;
    size_t count = left < BATCH ? left : BATCH;
    jp_random random = jp_structure_stream(own->seed, JP_FOR_SHUFFLES, own->positive, batch);
    for (size_t i = 0; i < count; i++) {
        draw_labels(own, &random, order, labels + i * units);
    }
    double fits[BATCH];
    jp_ridge_fit(own->ridge, count, labels, labels + BATCH * units, fits);
    long long as_good = 0;
    for (size_t i = 0; i < count; i++) {
        as_good += fits[i] >= own->result->fit;
    }
    own->as_good += as_good;
    return JAMPA_OK;
}

static jampa_status observe(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker, (void)call;
    test *own = data;
    const jp_design *design = own->design;
    const jp_units *basis = &own->ridge->cloud;
    double total = 0;
    double mean_fit = 0;
    for (size_t stratum = 0; stratum < design->strata; stratum++) {
        double size = (double)(design->starts[stratum + 1] - design->starts[stratum]);
        own->members[stratum] = jp_design_members(design, stratum, own->positive);
        double share = (double)own->members[stratum] / size;
        double squares = size * share * (1 - share);
        total += squares;
        for (size_t i = design->starts[stratum]; i < design->starts[stratum + 1]; i++) {
            const double *point = basis->values + i * basis->columns;
            own->scratch[i] = (design->classes[i] == own->positive) - share;
            mean_fit +=
                cblas_ddot((int)own->ridge->rank, point, 1, point, 1) * squares / fmax(size - 1, 1);
        }
    }
    double fit;
    jp_ridge_fit(own->ridge, 1, own->scratch, own->scratch + design->units, &fit);
    *own->result = (jp_shuffled){.loss = total > 0 ? 1 - fit / total : 1,
                                 .mean_loss = total > 0 ? 1 - mean_fit / total : 1,
                                 .fit = fit - tie_tolerance * total};
    return JAMPA_OK;
}

jampa_status jp_shuffle_test(const jp_design *design, const jp_ridge *ridge, int32_t positive,
                             int64_t shuffles, uint64_t seed, jp_shuffled *result,
                             jampa_call *call) {
    size_t batches = ((size_t)shuffles + BATCH - 1) / BATCH;
    size_t workers = (size_t)jp_workers(batches, call);
    test own = {.design = design,
                .ridge = ridge,
                .positive = positive,
                .shuffles = shuffles,
                .seed = seed,
                .members = calloc(design->strata, sizeof(size_t)),
                .room = BATCH * (design->units + ridge->rank),
                .orders = calloc(workers * design->units, sizeof(size_t)),
                .result = result};
    own.scratch = calloc(workers * own.room, sizeof(double));
    jampa_status status = own.members && own.orders && own.scratch
                              ? jp_for_each(1, observe, &own, call)
                              : jp_fail(call, JAMPA_NO_MEMORY, "no memory for the shuffles");
    if (status == JAMPA_OK) {
        status = jp_for_each(batches, run_batch, &own, call);
    }
    double p = (double)(own.as_good + 1) / (double)(shuffles + 1);
    result->log_p = log(p);
    result->std_error = sqrt((1 - p) / (p * (double)shuffles));
    free(own.members);
    free(own.orders);
    free(own.scratch);
    return status;
}
