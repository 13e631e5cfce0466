/* Simulated capacity: the number of classes over the number of random projections at which half of
 * the balanced dichotomies are separable.
 *
 * A further projection can only help, so a dichotomy with its own endless list of projections has
 * a least number that separates it. The answer is the median of those numbers. Each is lowered by a
 * uniform variable, which joins the separable fractions at whole numbers by straight lines. */
#include "analysis/capacity/simulated.h"

#include "analysis/capacity/panel.h"
#include "analysis/capacity/projections.h"
#include "numerics/legs.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

/* The median's weight on dichotomies that were never separated, past which it is only a bound. */
static const double CENSORED_WEIGHT = 0.025;

typedef struct {
    jp_cloud_solver *solver;
    jp_projections projections;
    double *weights;
} workspace;

typedef struct {
    const jp_capacity_plan *plan;
    jp_panel panel;
    size_t most;       /* projections */
    size_t guess;      /* 0 while the first sample looks for one */
    workspace *spaces; /* one a worker */
    double *needs;
} job;

static bool open_workspace(workspace *space, const job *shared) {
    const jp_cloud *cloud = &shared->panel.cloud;
    space->solver = jp_cloud_solver_new(cloud->count, shared->most);
    space->weights = malloc(cloud->count * sizeof(double));
    return jp_projections_open(&space->projections, cloud, shared->most,
                               shared->plan->margin == 0) &&
           space->solver && space->weights;
}

static void close_workspace(workspace *space) {
    jp_cloud_solver_free(space->solver);
    jp_projections_close(&space->projections);
    free(space->weights);
}

static jampa_status separates(const jp_capacity_plan *plan, size_t projections, workspace *space,
                              bool *separable, jampa_call *call) {
    jp_cone_problem problem = {.start = space->projections.drawn > 0 ? space->weights : NULL};
    jp_cloud image = jp_projections_take(&space->projections, projections);
    jampa_status status = jp_cloud_separates(space->solver, &image, problem, plan->margin,
                                             space->weights, separable, call);
    return status == JAMPA_OK && !jp_carry_on(call, 0) ? JAMPA_CANCELLED : status;
}

/* Strides away from the guess until the answer is bracketed, then bisects. Gives `most` + 1 for a
 * dichotomy that is never separated. */
static jampa_status least_projections(const job *shared, workspace *space, size_t *least,
                                      jampa_call *call) {
    size_t low = 0; /* fails */
    size_t high = shared->most + 1;
    size_t next = shared->guess ? shared->guess : shared->panel.classes;
    size_t stride = shared->guess ? (size_t)sqrt((double)next) : next;
    for (; high - low > 1; stride *= 2) {
        next = next < high ? next : high - 1;
        bool separable = false;
        jampa_status status = separates(shared->plan, next, space, &separable, call);
        if (status != JAMPA_OK) {
            return status;
        }
        *(separable ? &high : &low) = next;
        if (high > shared->most) {
            next = low + stride;
        } else {
            next = low == 0 && high / 2 > stride ? high - stride : (low + high) / 2;
        }
        stride = stride < shared->most ? stride : shared->most;
    }
    *least = high;
    return JAMPA_OK;
}

static jampa_status sample(size_t index, int worker, void *data, jampa_call *call) {
    const job *shared = data;
    workspace *space = shared->spaces + worker;
    if (!space->solver && !open_workspace(space, shared)) {
        return JAMPA_NO_MEMORY;
    }
    index += shared->guess > 0;
    space->projections.random = jp_random_stream(shared->plan->seed, JP_DICHOTOMY_STREAMS, index);
    double jitter = jp_random_uniform(&space->projections.random);
    jp_panel_draw_signs(&shared->panel, JAMPA_DICHOTOMIES_BALANCED, &space->projections.random,
                        space->projections.signs);
    jp_projections_restart(&space->projections);
    size_t least = 0;
    jampa_status status = least_projections(shared, space, &least, call);
    shared->needs[index] = least > shared->most ? (double)shared->most : (double)least - jitter;
    return status;
}

/* Harrell and Davis's median, the mean of the medians of resamples, whose scatter is its error. */
static void summarise(const job *shared, jp_reading *result) {
    size_t samples = shared->plan->samples;
    gsl_sort(shared->needs, 1, samples);
    double middle = shared->needs[samples / 2];
    double total = 0;
    double first = 0;
    double second = 0;
    double censored = 0;
    for (size_t i = 0; i < samples; i++) {
        double rank = ((double)i + 0.5) / (double)samples;
        double weight = pow(4 * rank * (1 - rank), (double)(samples - 1) / 2);
        double excess = shared->needs[i] - middle;
        total += weight;
        first += weight * excess;
        second += weight * excess * excess;
        censored += shared->needs[i] == (double)shared->most ? weight : 0;
    }
    double median = middle + first / total;
    double capacity = (double)shared->panel.classes / median;
    double variance = fmax(second / total - pow(first / total, 2), 0);
    *result = jp_unknown_reading();
    result->value[JAMPA_MEASURE_CAPACITY] = capacity;
    result->error[JAMPA_MEASURE_CAPACITY] = capacity * sqrt(variance) / median;
    result->inseparable = censored > CENSORED_WEIGHT * total;
}

static jampa_status sample_all(job *shared, jampa_call *call) {
    size_t samples = shared->plan->samples;
    jp_legs legs = {.call = call, .total = (double)samples};
    jampa_status status = jp_leg_for_each(&legs, 1, 1, sample, shared);
    if (status != JAMPA_OK) {
        return status;
    }
    shared->guess = (size_t)ceil(shared->needs[0]);
    return jp_leg_for_each(&legs, (double)(samples - 1), samples - 1, sample, shared);
}

jampa_status jp_simulated_capacity(const jp_manifolds *set, const jp_capacity_plan *plan,
                                   jp_reading *result, jampa_call *call) {
    size_t workers = (size_t)jp_workers(plan->samples, call);
    job shared = {.plan = plan,
                  .spaces = calloc(workers, sizeof(workspace)),
                  .needs = malloc(plan->samples * sizeof(double))};
    size_t *classes = jp_count_up(set->count);
    jampa_status status = shared.spaces && shared.needs && classes
                              ? jp_panel_open(&shared.panel, set, NULL, classes, set->count, call)
                              : JAMPA_NO_MEMORY;
    /* Projections past the points' span separate nothing new, though they do widen a margin. */
    shared.most = plan->margin > 0 ? set->data.columns : shared.panel.cloud.dimension;
    if (status == JAMPA_OK) {
        status = sample_all(&shared, call);
    }
    if (status == JAMPA_OK) {
        summarise(&shared, result);
    }
    jp_panel_close(&shared.panel);
    free(classes);
    for (size_t w = 0; shared.spaces && w < workers; w++) {
        close_workspace(shared.spaces + w);
    }
    free(shared.spaces);
    free(shared.needs);
    return status;
}
