#include "analysis/capacity/mean_field.h"

#include "analysis/capacity/anchors.h"
#include "analysis/capacity/coordinates.h"
#include "numerics/gauss.h"
#include "numerics/legs.h"
#include "numerics/random.h"
#include "platform/blas.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum {
    CLASSES_A_THREAD = 4, /* with fewer, the threads share each class instead */
    LEAST_BINDING = 30    /* samples with a cost, below which their scatter is no guide */
};

typedef struct {
    const jp_manifolds *set;
    const jp_mean_field_request *request;
    jampa_manifold *manifolds;
    size_t next; /* where the classes take turns */
} set_job;

typedef struct {
    jp_cloud_solver *solver;
    double *field, *anchor;   /* one a coordinate */
    double *linear, *weights; /* one a point */
} workspace;

typedef struct {
    size_t manifold;
    double margin;
    uint64_t seed;
    double *costs;
    jp_cloud cloud;
    jp_tally tally;
    workspace *spaces; /* one a worker */
} class_job;

static bool open_workspace(workspace *space, const jp_cloud *cloud) {
    space->solver = jp_cloud_solver_new(cloud->count, cloud->dimension);
    space->field = malloc(2 * (cloud->dimension + cloud->count) * sizeof(double));
    if (!space->solver || !space->field) {
        return false;
    }
    space->anchor = space->field + cloud->dimension;
    space->linear = space->anchor + cloud->dimension;
    space->weights = space->linear + cloud->count;
    return true;
}

/* Finds the cost of the field, and the anchor times its last coordinate. */
static jampa_status find_anchor(const class_job *job, workspace *space, double *cost,
                                jampa_call *call) {
    const jp_cloud *cloud = &job->cloud;
    jp_cloud_products(cloud, space->field, space->linear);
    for (size_t i = 0; i < cloud->count; i++) {
        space->linear[i] += job->margin;
    }
    jp_cone_problem problem = {.linear = space->linear};
    jampa_status status = jp_cloud_solve(space->solver, cloud, problem, space->weights, cost, call);
    if (status == JAMPA_OK && isinf(*cost)) { /* the last coordinate rules this out */
        return jp_fail(call, JAMPA_FAILED, "rounding hid the centre of a very wide class");
    }
    if (*cost == 0) {
        space->weights[gsl_stats_max_index(space->linear, 1, cloud->count)] = 1;
    }
    jp_cloud_sum(cloud, space->weights, NULL, space->anchor);
    return status;
}

/* The coordinates of t outside the points' span matter only through their length. */
static void add_anchor(const jp_tally *tally, const workspace *space, jp_random *random,
                       jp_batch *batch) {
    int rank = (int)tally->rank;
    double weight = space->anchor[rank];
    double square = cblas_ddot(rank, space->anchor, 1, space->anchor, 1);
    double field_square = cblas_ddot(rank, space->field, 1, space->field, 1);
    if (tally->ambient > tally->rank) {
        field_square += jp_random_chi_square(random, (double)(tally->ambient - tally->rank));
    }
    if (square > 0) {
        batch->cosine +=
            cblas_ddot(rank, space->field, 1, space->anchor, 1) / sqrt(square * field_square);
        batch->square += square / (weight * weight);
        cblas_daxpy(rank, 1 / weight, space->anchor, 1, batch->anchor, 1);
    }
}

static jampa_status sample_batch(size_t index, int worker, void *data, jampa_call *call) {
    const class_job *job = data;
    workspace *space = job->spaces + worker;
    if (!space->field && !open_workspace(space, &job->cloud)) {
        return JAMPA_NO_MEMORY;
    }
    jp_batch batch = job->tally.batches[index];
    size_t first = jp_tally_first(&job->tally, index);
    size_t count = jp_tally_first(&job->tally, index + 1) - first;
    for (; batch.samples < count; batch.samples++) {
        jp_random random = jp_random_stream(job->seed, job->manifold, first + batch.samples);
        jp_random_normals(&random, job->cloud.dimension, space->field);
        double cost = 0;
        jampa_status status = batch.samples > 0 && !jp_carry_on(call, 0)
                                  ? JAMPA_CANCELLED
                                  : find_anchor(job, space, &cost, call);
        if (status != JAMPA_OK) {
            return status;
        }
        add_anchor(&job->tally, space, &random, &batch);
        batch.cost += cost;
        batch.binding += cost > 0;
        if (job->costs) {
            job->costs[first + batch.samples] = cost;
        }
    }
    job->tally.batches[index] = batch;
    return JAMPA_OK;
}

static jampa_status sample_class(class_job *job, jampa_call *call) {
    size_t workers = (size_t)jp_workers(job->tally.count, call);
    job->spaces = calloc(workers, sizeof *job->spaces);
    if (!job->spaces) {
        return JAMPA_NO_MEMORY;
    }
    jampa_status status = jp_for_each(job->tally.count, sample_batch, job, call);
    for (size_t w = 0; w < workers; w++) {
        jp_cloud_solver_free(job->spaces[w].solver);
        free(job->spaces[w].field);
    }
    free(job->spaces);
    return status;
}

/* A single point is the perceptron, with ⟨F⟩ = ⟨(t + σ)₊²⟩. */
static jampa_manifold single_point(double margin) {
    double moments[3];
    jp_excess_moments(-margin, 2, moments);
    return (jampa_manifold){.capacity = 1 / (jp_normal_cdf(margin) * moments[2])};
}

jampa_status jp_check_binding(double margin, size_t binding, size_t samples, jampa_call *call) {
    if (margin < 0 && binding < LEAST_BINDING) {
        return jp_fail(call, JAMPA_INACCURATE,
                       "at margin %g only %zu of %zu samples have a cost, too few for the "
                       "standard error to hold: take more samples",
                       margin, binding, samples);
    }
    return JAMPA_OK;
}

static jampa_status report_class(class_job *job, jampa_manifold *manifold, jampa_call *call) {
    if (job->tally.rank == 0) {
        *manifold = single_point(job->margin);
        return JAMPA_OK;
    }
    size_t binding = jp_tally_finish(&job->tally, manifold);
    return jp_check_binding(job->margin, binding, job->tally.samples, call);
}

static jampa_status measure_class(size_t manifold, int worker, void *data, jampa_call *call) {
    (void)worker;
    const set_job *whole = data;
    const jp_mean_field_request *request = whole->request;
    size_t points = jp_manifold_size(whole->set, manifold);
    size_t columns = whole->set->data.columns;
    class_job job = {.manifold = manifold,
                     .margin = request->margins ? request->margins[manifold] : request->margin,
                     .seed = request->seed,
                     .costs = request->costs ? request->costs + manifold * request->samples : NULL};
    jampa_status status = jp_class_coordinates(whole->set, manifold, &job.cloud, call);
    if (status == JAMPA_OK && !jp_tally_open(&job.tally, request->samples, job.cloud.dimension - 1,
                                             points < columns ? points : columns)) {
        status = JAMPA_NO_MEMORY;
    }
    if (status == JAMPA_OK && (job.tally.rank > 0 || job.costs)) {
        status = sample_class(&job, call);
    }
    if (status == JAMPA_OK && whole->manifolds) {
        status = report_class(&job, whole->manifolds + manifold, call);
        whole->manifolds[manifold].points = points;
    }
    jp_tally_close(&job.tally);
    jp_coordinates_free(&job.cloud);
    return status;
}

static jampa_status measure_next(size_t index, int worker, void *data, jampa_call *call) {
    (void)index;
    return measure_class(((const set_job *)data)->next, worker, data, call);
}

jampa_status jp_mean_field(const jp_manifolds *set, const jp_mean_field_request *request,
                           jampa_manifold *manifolds, jampa_call *call) {
    set_job job = {set, request, manifolds, 0};
    if (set->count >= CLASSES_A_THREAD * (size_t)jp_workers(SIZE_MAX, call)) {
        return jp_for_each(set->count, measure_class, &job, call);
    }
    jp_legs legs = {.call = call, .total = (double)set->count};
    for (; job.next < set->count && jp_has_result(legs.worst); job.next++) {
        (void)jp_leg_for_each(&legs, 1, 1, measure_next, &job);
    }
    return legs.worst;
}
