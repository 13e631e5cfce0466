#include "analysis/capacity/correlated.h"

#include "analysis/capacity/batch_guess.h"
#include "analysis/capacity/glue.h"
#include "analysis/capacity/matrix_memory.h"
#include "analysis/capacity/plan.h"
#include "analysis/capacity/projector.h"
#include "numerics/lanes.h"
#include "numerics/legs.h"
#include "platform/blas.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    TRIANGLE_ROWS = 96, /* at a time, to pass over the zeros */
    GUESSES_AT_ONCE = 50,
    TRIALS = 32,        /* dichotomies that are also tested for being separable at all */
    MOST_KEPT = 512,    /* samples in memory at a time */
    FIELDS_AT_ONCE = 64 /* in one matrix product */
};
static const double HEAVY_TAIL = 10; /* times the median cost */

typedef struct {
    jp_projector *projector;
    double *signs, *linear;
} workspace;

typedef struct {
    const jp_sampling *sampling;
    jp_rough_cloud rough;
    jp_guesser guesser;
    jp_projected found;
    size_t first; /* of the samples in memory */
    size_t trials;
    workspace *spaces; /* one a worker */
    double *estimates; /* of ⟨F⟩, from each sample */
    atomic_size_t inseparable;
} job;

static jampa_status draw_fields(size_t block, int worker, void *data, jampa_call *call) {
    (void)worker;
    (void)call;
    const job *shared = data;
    const jp_cloud *cloud = shared->rough.cloud;
    size_t from = block * FIELDS_AT_ONCE;
    size_t left = shared->found.samples - from;
    size_t count = left < FIELDS_AT_ONCE ? left : FIELDS_AT_ONCE;
    size_t stride = cloud->dimension + 1;
    double *normals = malloc(count * stride * sizeof *normals);
    if (!normals) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t k = 0; k < count; k++) {
        jp_random random = jp_random_stream(shared->sampling->seed, 0, shared->first + from + k);
        jp_random_normals(&random, cloud->dimension, normals + k * stride);
    }
    size_t rows = shared->found.panel->triangular ? TRIANGLE_ROWS : cloud->count;
    for (size_t top = 0; top < cloud->count; top += rows) {
        size_t end = jp_fewer(top + rows, cloud->count);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)(end - top),
                    (int)jp_fewer(end, cloud->dimension), 1, normals, (int)stride,
                    cloud->points + top * cloud->stride, (int)cloud->stride, 0,
                    shared->found.fields + from * cloud->count + top, (int)cloud->count);
    }
    free(normals);
    return JAMPA_OK;
}

static bool open_workspace(workspace *space, const jp_rough_cloud *rough) {
    space->projector = jp_projector_new(rough);
    space->signs = malloc(2 * rough->cloud->count * sizeof(double));
    space->linear = space->signs ? space->signs + rough->cloud->count : NULL;
    return space->projector && space->signs;
}

static void pose(const job *shared, size_t index, double *signs, double *linear) {
    const jp_sampling *sampling = shared->sampling;
    const jp_panel *panel = shared->found.panel;
    jp_random random =
        jp_random_stream(sampling->seed, JP_DICHOTOMY_STREAMS, shared->first + index);
    if (sampling->lone) {
        jp_panel_single_out(panel, *sampling->lone, signs);
    } else {
        jp_panel_draw_signs(panel, sampling->dichotomies, &random, signs);
    }
    const double *fields = shared->found.fields + index * panel->cloud.count;
    for (size_t i = 0; i < panel->cloud.count; i++) {
        linear[i] = signs[i] * fields[i] + sampling->margin;
    }
}

/* At a margin of 0, F is χ² with as many degrees of freedom as there are points with a weight. So
 * their number has the same mean as F, and much less scatter. */
static double estimate_cost(const job *shared, const double *weights, double cost) {
    return shared->sampling->margin == 0 ? (double)jp_count_weights(shared->rough.cloud, weights)
                                         : cost;
}

static jampa_status sample(size_t index, int worker, void *data, jampa_call *call) {
    job *shared = data;
    workspace *space = shared->spaces + worker;
    if (!space->projector && !open_workspace(space, &shared->rough)) {
        return JAMPA_NO_MEMORY;
    }
    pose(shared, index, space->signs, space->linear);
    double height = index > 0 && shared->guesser.inverse ? shared->guesser.height : 0;
    double margin = shared->sampling->margin;
    double *weights = shared->found.weights + index * shared->rough.cloud->count;
    double *cost = shared->found.costs + index;
    jampa_status status =
        jp_project(space->projector, space->signs, space->linear, height, weights, cost, call);
    if (status != JAMPA_OK) {
        return status;
    }
    bool separable = isfinite(*cost);
    if (separable && index < shared->trials) {
        status = jp_projection_separates(space->projector, space->signs, space->linear, weights,
                                         margin, &separable, call);
    }
    shared->inseparable += !separable && index < shared->trials;
    /* At a positive margin an inseparable dichotomy has no finite cost, whatever rounding says. */
    *cost = !separable && margin > 0 ? INFINITY : *cost;
    shared->estimates[index] = estimate_cost(shared, weights, *cost);
    bool anchored = !shared->found.products || jp_find_anchors(&shared->found, index);
    return anchored ? status : JAMPA_NO_MEMORY;
}

/* The first sample is a pilot: if its guess cost dear, the others are guessed in batches. */
static jampa_status sample_pilot(size_t index, int worker, void *data, jampa_call *call) {
    job *shared = data;
    jampa_status status = sample(index, worker, data, call);
    if (status != JAMPA_OK || shared->guesser.inverse || !isfinite(*shared->found.costs)) {
        return status;
    }
    double count = (double)shared->rough.cloud->count;
    double batch_work =
        count * count * (JP_BATCH_GUESS_STEPS + 2 * count / (double)shared->found.samples);
    if (jp_projector_waste(shared->spaces[worker].projector) > batch_work) {
        jp_guesser_open(&shared->guesser, shared->rough.cloud, shared->found.weights);
    }
    return JAMPA_OK;
}

static jampa_status guess_block(size_t block, int worker, void *data, jampa_call *call) {
    (void)worker;
    (void)call;
    const job *shared = data;
    size_t points = shared->rough.cloud->count;
    size_t from = 1 + block * GUESSES_AT_ONCE;
    size_t count = jp_fewer(GUESSES_AT_ONCE, shared->found.samples - from);
    double *signs = malloc(count * points * sizeof *signs);
    double *values = shared->found.weights + from * points;
    for (size_t k = 0; signs && k < count; k++) {
        pose(shared, from + k, signs + k * points, values + k * points);
    }
    bool room = signs && jp_batch_guess(&shared->guesser, count, signs, values);
    free(signs);
    return room ? JAMPA_OK : JAMPA_NO_MEMORY;
}

static jampa_status sample_later(size_t index, int worker, void *data, jampa_call *call) {
    return sample(index + 1, worker, data, call);
}

static jampa_status project_all(job *shared, jp_legs *legs) {
    size_t count = shared->found.samples;
    jampa_status status =
        jp_leg_for_each(legs, 0, jp_share_of(count, FIELDS_AT_ONCE), draw_fields, shared);
    if (status == JAMPA_OK) {
        status = jp_leg_for_each(legs, 0, 1, sample_pilot, shared);
    }
    if (status == JAMPA_OK && shared->guesser.inverse) {
        status =
            jp_leg_for_each(legs, 0, jp_share_of(count - 1, GUESSES_AT_ONCE), guess_block, shared);
    }
    return status == JAMPA_OK ? jp_leg_for_each(legs, 1, count - 1, sample_later, shared) : status;
}

/* A dichotomy that can never reach a positive margin would make the mean infinite however rare it
 * is. The mean of the rest gives a bound that still says something. */
static jp_reading summarise(const job *shared, size_t *binding) {
    double *estimates = shared->estimates;
    size_t finite = 0;
    for (size_t i = 0; i < shared->found.samples; i++) {
        *binding += estimates[i] > 0;
        if (isfinite(estimates[i])) {
            estimates[finite++] = estimates[i];
        }
    }
    jp_reading reading = jp_unknown_reading();
    reading.inseparable = shared->trials ? (double)shared->inseparable / (double)shared->trials : 0;
    reading.bound = finite < shared->found.samples;
    reading.value[JAMPA_MEASURE_CAPACITY] = 0;
    if (finite > 1) {
        double mean = gsl_stats_mean(estimates, 1, finite);
        double error = gsl_stats_sd(estimates, 1, finite) / sqrt((double)finite);
        /* A few whole numbers can all be alike by chance. */
        error = error == 0 && !jp_is_saturated(&reading) ? 1 / (double)finite : error;
        double capacity = (double)shared->found.panel->classes / mean;
        reading.value[JAMPA_MEASURE_CAPACITY] = capacity;
        reading.error[JAMPA_MEASURE_CAPACITY] = mean > 0 ? capacity * error / mean : INFINITY;
        /* Barely separable dichotomies give the cost a tail with no mean to converge to. */
        double largest = gsl_stats_max(estimates, 1, finite);
        reading.bound |= shared->sampling->margin > 0 && shared->trials > 0 &&
                         largest > HEAVY_TAIL * gsl_stats_median(estimates, 1, finite);
    }
    return reading;
}

static size_t count_trials(const job *shared) {
    const jp_sampling *sampling = shared->sampling;
    size_t samples = shared->found.samples;
    if (sampling->margin < 0 || jp_panel_is_free(shared->found.panel)) {
        return 0;
    }
    if (sampling->margin > 0) {
        return samples;
    }
    bool one_dichotomy = sampling->lone || shared->found.panel->classes == 2;
    return one_dichotomy ? 1 : samples < TRIALS ? samples : TRIALS;
}

static jampa_status sample_in_turn(job *shared, jp_reading *reading, size_t *binding,
                                   jampa_call *call) {
    size_t samples = shared->sampling->samples;
    size_t turns = jp_share_of(samples, MOST_KEPT);
    jp_legs legs = {.call = call, .total = (double)turns};
    jp_mean mean = {0};
    for (size_t turn = 0; turn < turns; turn++) {
        shared->first = turn * samples / turns;
        shared->found.samples = (turn + 1) * samples / turns - shared->first;
        shared->trials = count_trials(shared);
        shared->inseparable = 0;
        jampa_status status = project_all(shared, &legs);
        if (status != JAMPA_OK) {
            return status;
        }
        jp_reading part = summarise(shared, binding);
        /* An inseparable dichotomy has no one set of multipliers, and so no anchors. */
        if (shared->found.products && !jp_is_saturated(&part) &&
            jp_glue_geometry(&shared->found, &part) != JAMPA_OK) {
            return JAMPA_NO_MEMORY;
        }
        jp_mean_add(&mean, &part);
    }
    *reading = jp_mean_finish(&mean, JP_ALL_THERE_ARE);
    jp_glue_balance(reading);
    return JAMPA_OK;
}

jampa_status jp_sample_panel(const jp_panel *panel, const jp_sampling *sampling,
                             jp_reading *reading, size_t *binding, jampa_call *call) {
    size_t kept = sampling->samples < MOST_KEPT ? sampling->samples : MOST_KEPT;
    size_t workers = (size_t)jp_workers(kept, call);
    size_t square = panel->classes * panel->classes;
    bool geometry = panel->classes <= JP_MOST_GLUE_CLASSES;
    job shared = {
        .sampling = sampling,
        .found = {.panel = panel,
                  .fields = jp_matrix_memory(2 * kept * panel->cloud.count * sizeof(double)),
                  .costs = malloc(kept * sizeof(double)),
                  .products = geometry ? malloc(kept * square * sizeof(double)) : NULL},
        .spaces = calloc(workers, sizeof(workspace)),
        .estimates = malloc(kept * sizeof(double))};
    shared.found.weights =
        shared.found.fields ? shared.found.fields + kept * panel->cloud.count : NULL;
    bool room = jp_rough_cloud_open(&shared.rough, &panel->cloud) && shared.found.fields &&
                shared.found.costs && shared.spaces && shared.estimates &&
                (shared.found.products || !geometry);
    jampa_status status = room ? sample_in_turn(&shared, reading, binding, call) : JAMPA_NO_MEMORY;
    for (size_t w = 0; shared.spaces && w < workers; w++) {
        jp_projector_free(shared.spaces[w].projector);
        free(shared.spaces[w].signs);
    }
    jp_guesser_close(&shared.guesser);
    jp_rough_cloud_close(&shared.rough);
    free(shared.found.fields);
    free(shared.found.costs);
    free(shared.found.products);
    free(shared.spaces);
    free(shared.estimates);
    return status;
}
