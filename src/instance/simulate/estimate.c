/* With stages, the estimate is the mean of independent replicas, each unbiased. A replica's
 * logarithm is a sum over the stages and nearly normal. While its variance is small the replicas'
 * scatter gives an honest error; once it is large, the mean rests on replicas too rare to have been
 * seen. So the chains are made long enough to keep it small, whatever was asked. */
#include "instance/simulate/estimate.h"

#include "instance/simulate/plan.h"
#include "numerics/defaults.h"
#include "numerics/legs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_REPLICAS = 32, MOST_REPLICAS = 1024 };

/* Of a replica's logarithm: what the chains are sized for, and what is accepted. */
static const double wanted_variance = 0.8;
static const double greatest_variance = 1.5;

/* At a share of 1/4, a stage this long is left with no success once in 1e8. */
enum { LEAST_TRIALS = 64, LEAST_PLAIN_SAMPLES = 100, MOST_ROUNDS = 4 };

/* A stage measured by its support needs no success. Shorter ones would be mostly loading. */
enum { LEAST_SUPPORT_TRIALS = 16 };

/* The default number of samples takes about a second. A solve from nothing costs some 20 + N
 * passes over the instance, and a step of a chain some 20, or all of that for balls. */
static const double default_operations = 1e10;
static const double row_overhead = 10, step_passes = 20, trial_overhead = 2e4;
static const double search_cost = 30; /* where the problem is not convex, relative to that */
static const double spin_overhead = 3, spin_growth = 1.6; /* of a search over Ising spins */

typedef struct {
    const jp_plan *plan;
    size_t parts;
    size_t trials; /* a stage and replica; or in all, for plain sampling */
} schedule;

static jampa_status count_satisfied(size_t index, jp_chain *chain, const void *data,
                                    jp_random *random, double *value, jampa_call *call) {
    const schedule *own = data;
    jp_tally tally;
    size_t trials = own->trials / own->parts + (index < own->trials % own->parts);
    jampa_status status = jp_chain_walk(chain, own->plan->stages, trials, random, &tally, call);
    *value = tally.weight;
    return status;
}

static jampa_status sample_plainly(jp_workshop *shop, const jp_plan *plan, size_t samples,
                                   jampa_simulate_result *result, jampa_call *call) {
    schedule own = {plan, .trials = samples > LEAST_PLAIN_SAMPLES ? samples : LEAST_PLAIN_SAMPLES};
    own.parts = own.trials < MOST_REPLICAS ? own.trials : MOST_REPLICAS;
    double counts[MOST_REPLICAS];
    jampa_status status = jp_run_parts(shop, own.parts, count_satisfied, &own, counts, call);
    double satisfied = 0;
    for (size_t i = 0; i < own.parts; i++) {
        satisfied += counts[i];
    }
    /* Two more of each outcome (Agresti and Coull) keep the error honest when all are SAT. */
    double total = (double)own.trials;
    result->log_psat = log(satisfied / total);
    result->std_error = sqrt((total - satisfied + 2) / (satisfied + 2) / (total + 4));
    result->samples = (int64_t)own.trials;
    return status;
}

/* Whole instances cost far more than steps of a chain, and add little variance among many stages.
 */
static size_t trials_at(const schedule *own, const jp_chain_stage *stage) {
    size_t fewer = own->trials / (1 + own->plan->count / 4);
    bool is_whole = stage->held == 0 && stage->added > 1;
    size_t trials = is_whole ? fewer : own->trials;
    size_t least = stage->by_support ? 0 : is_whole ? LEAST_TRIALS / 2 : LEAST_TRIALS;
    return trials > least ? trials : least;
}

typedef struct {
    const schedule *schedule;
    const jp_chain_stage *stage;
    jp_chain *chain;
    jp_random *random;
    double logarithm;
} replica;

static jampa_status climb_stage(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    replica *own = data;
    size_t trials = trials_at(own->schedule, own->stage);
    jp_tally tally;
    jampa_status status = jp_chain_walk(own->chain, own->stage, trials, own->random, &tally, call);
    jp_chain_promote(own->chain);
    own->logarithm += log(tally.weight / (double)trials);
    return status;
}

static jampa_status run_replica(size_t index, jp_chain *chain, const void *data, jp_random *random,
                                double *value, jampa_call *call) {
    (void)index;
    replica own = {.schedule = data, .chain = chain, .random = random};
    const jp_plan *plan = own.schedule->plan;
    jp_legs progress = {.call = call, .total = (double)plan->count};
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; i < plan->count && status == JAMPA_OK && isfinite(own.logarithm); i++) {
        own.stage = &plan->stages[i];
        status = jp_leg_for_each(&progress, 1, 1, climb_stage, &own);
    }
    *value = own.logarithm;
    return status;
}

/* Returns the variance of the logarithms, which is infinite if a replica died out. */
static double summarise(double *logs, size_t count, jampa_simulate_result *result) {
    double variance = gsl_stats_variance(logs, 1, count);
    double greatest = gsl_stats_max(logs, 1, count);
    for (size_t i = 0; i < count; i++) {
        logs[i] = isfinite(greatest) ? exp(logs[i] - greatest) : 0;
    }
    double mean = gsl_stats_mean(logs, 1, count);
    /* The scatter is too small just when the mean is too, so the log-normal value is a floor. The
     * last factor is the variance of Student's t. */
    double relative = fmax(gsl_stats_variance(logs, 1, count) / (mean * mean), expm1(variance));
    result->log_psat = greatest + log(mean);
    result->std_error = mean > 0 ? sqrt(relative / (double)(count - 3)) : INFINITY;
    return isnan(variance) ? INFINITY : variance;
}

static jampa_status split(jp_workshop *shop, const jp_plan *plan, size_t samples,
                          jampa_simulate_result *result, jampa_call *call) {
    /* Successive trials share most of their constraints, which multiplies the variance about so. */
    double correlation = 2 + sqrt((double)shop->ensemble->dimension) / 3;
    double needed = fmax(LEAST_SUPPORT_TRIALS, correlation * plan->variance / wanted_variance);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double parts =
            fmin(fmax(floor((double)samples / (2 * needed)), LEAST_REPLICAS), MOST_REPLICAS);
        schedule own = {plan, (size_t)parts, (size_t)ceil(fmax(needed, (double)samples / parts))};
        double logs[MOST_REPLICAS];
        jampa_status status = jp_run_parts(shop, own.parts, run_replica, &own, logs, call);
        if (status != JAMPA_OK) {
            return status;
        }
        double variance = summarise(logs, own.parts, result);
        result->samples = (int64_t)(own.parts * own.trials);
        if (variance <= greatest_variance) {
            return JAMPA_OK;
        }
        needed = (double)own.trials * fmin(variance / wanted_variance, 4);
    }
    return jp_fail(
        call, JAMPA_INACCURATE,
        "the replicas scatter too widely to trust the error; give more than %lld samples",
        (long long)result->samples);
}

static size_t default_samples(const jp_ensemble *ensemble, const jp_plan *plan) {
    double pass = (double)ensemble->constraints * ((double)ensemble->width + row_overhead);
    bool afresh = plan->count == 1 || ensemble->axes > 0;
    double passes = step_passes + (afresh ? (double)ensemble->dimension : 0);
    double trial =
        (trial_overhead + pass * passes) * (jp_ensemble_is_convex(ensemble) ? 1 : search_cost);
    if (ensemble->ising) {
        trial = trial_overhead + (double)ensemble->constraints * spin_overhead *
                                     pow(spin_growth, (double)ensemble->dimension);
    }
    return (size_t)fmin(default_operations / (trial * (double)plan->count), JP_DEFAULT_MOST_TRIALS);
}

jampa_status jp_estimate_psat(const jp_ensemble *ensemble, size_t samples, jp_team *team,
                              jampa_simulate_result *result, jampa_call *call) {
    jp_workshop shop = {ensemble, team, 0};
    jp_plan plan;
    jampa_status status = jp_make_plan(&shop, &plan, call);
    if (status == JAMPA_OK) {
        bool plain = plan.count == 1 && !plan.stages[0].proposal.tilted;
        samples = samples ? samples : default_samples(ensemble, &plan);
        result->levels = (int)plan.count;
        status = (plain ? sample_plainly : split)(&shop, &plan, samples, result, call);
    }
    free(plan.stages);
    return status;
}
