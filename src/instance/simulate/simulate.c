/* The public calls: they check the input, describe the ensemble, and add the theory. */
#include <jampa/team.h>

#include "instance/simulate/estimate.h"
#include "instance/simulate/spins.h"
#include "instance/simulate/trial.h"
#include "models/constraints/finite.h"
#include "models/constraints/set.h"
#include "numerics/legs.h"
#include "numerics/rows.h"
#include "platform/blas.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 2000 };
static const double max_entries = 2e7;
static const double max_samples = 1e12;

/* The work grows as the square of log P. */
static const double least_log_psat = -700;

jampa_simulate_options jampa_simulate_defaults(void) {
    jampa_finite_psat_options law = jampa_finite_psat_defaults();
    return (jampa_simulate_options){.constraints = law.constraints,
                                    .alpha = law.alpha,
                                    .seed = 1,
                                    .steps = law.steps,
                                    .tolerance = law.tolerance};
}

static jampa_finite_psat_options theory_options(const jampa_simulate_options *options) {
    return (jampa_finite_psat_options){options->margin,   options->size,      options->constraints,
                                       options->alpha,    options->steps,     options->tolerance,
                                       options->patterns, options->constraint};
}

/* A row as its instances have it. Their spectrum is N evenly spaced quantiles of the one given, and
 * a half-line has become a margin. */
typedef struct {
    jampa_simulate_options options;
    jampa_set allowed;
    double eigenvalues[MAX_SIZE];
} experiment;

static bool is_ising(const jampa_simulate_options *options) {
    return options->constraint.spins == JAMPA_SPINS_ISING;
}

/* Some models can be simulated that the theory refuses. */
static bool lacks_theory(const jampa_simulate_options *options, jampa_status status) {
    return status == JAMPA_BAD_INPUT && (is_ising(options) || options->constraint.allowed);
}

static bool is_equations(const jampa_simulate_options *options) {
    const jampa_set *allowed = options->constraint.allowed;
    return allowed && jp_set_points(allowed) == allowed->count;
}

static jampa_status take_set(experiment *made, jampa_call *call) {
    jampa_simulate_options *options = &made->options;
    if (options->margin != 0) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "there is both a margin and an allowed set; give only one");
    }
    jampa_status status = jp_set_tidy(options->constraint.allowed, &made->allowed, call);
    options->constraint.allowed = &made->allowed;
    if (status == JAMPA_OK && jp_set_is_half_line(&made->allowed)) {
        jampa_interval line = made->allowed.intervals[0];
        options->margin = isfinite(line.low) ? line.low : 0 - line.high;
        options->constraint.allowed = NULL;
    }
    return status;
}

static jampa_status set_up(const jampa_simulate_options *options, experiment *made,
                           jampa_call *call) {
    size_t count = options->patterns.spectrum_size;
    size_t size = (size_t)options->size;
    made->options = *options;
    jampa_status status = options->constraint.allowed ? take_set(made, call) : JAMPA_OK;
    if (status != JAMPA_OK || count == 0) {
        return status;
    }
    double *sorted = malloc(count * sizeof *sorted);
    if (!sorted) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    memcpy(sorted, options->patterns.spectrum, count * sizeof *sorted);
    gsl_sort(sorted, 1, count);
    double greatest = 0;
    for (size_t i = 0; i < size; i++) {
        greatest = made->eigenvalues[i] = fmax(sorted[(2 * i + 1) * count / (2 * size)], 0);
    }
    free(sorted);
    made->options.patterns.spectrum = made->eigenvalues;
    made->options.patterns.spectrum_size = size;
    return greatest > 0
               ? JAMPA_OK
               : jp_fail(call, JAMPA_BAD_INPUT,
                         "at this size the spectrum leaves only zeros; give a larger size");
}

static jampa_status check_model(const jampa_simulate_options *options, jampa_call *call) {
    const jampa_constraint *model = &options->constraint;
    bool balls = options->patterns.ball_dimension > 0 && options->patterns.ball_radius > 0;
    if (model->spins != JAMPA_SPINS_SPHERICAL && !is_ising(options)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spins are unknown; give spherical or ising");
    }
    if (model->kernel) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "only linear constraints can be simulated; give no kernel");
    }
    if (balls && model->allowed) {
        return jp_fail(call, JAMPA_BAD_INPUT, "balls need a half-line; give a margin, or no ball");
    }
    if (!is_ising(options)) {
        return JAMPA_OK;
    }
    if (balls || options->patterns.spectrum_size > 0) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "Ising spins take plain patterns; give no spectrum or ball");
    }
    if (model->allowed && jp_set_points(model->allowed) > 0) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "Ising spins never meet an equation; give every interval a width");
    }
    if (options->size > JP_MOST_SPINS) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the size is %" PRId64 "; to search Ising spins, give 1 to %d",
                       options->size, JP_MOST_SPINS);
    }
    return JAMPA_OK;
}

/* The logarithm of the mean number of Ising solutions, which bounds log P(SAT). */
static double log_mean_solutions(const jampa_simulate_options *options, int64_t constraints) {
    const jampa_set *allowed = options->constraint.allowed;
    double share = allowed ? 0 : gsl_cdf_ugaussian_Q(options->margin);
    for (size_t k = 0; allowed && k < allowed->count; k++) {
        share += gsl_cdf_ugaussian_Q(allowed->intervals[k].low) -
                 gsl_cdf_ugaussian_Q(allowed->intervals[k].high);
    }
    return (double)options->size * M_LN2 + (double)constraints * log(share);
}

static jampa_status check_reach(const jampa_simulate_options *options, int64_t constraints,
                                jampa_call *call) {
    if (is_equations(options) && constraints >= options->size) {
        return JAMPA_OK; /* surely UNSAT */
    }
    jampa_finite_psat_options quick = theory_options(options);
    quick.steps = 0;
    jampa_finite_psat_result theory = {0};
    jampa_call unreported = {.threads = 1};
    if (is_ising(options)) {
        theory.log_psat = log_mean_solutions(options, constraints);
    } else {
        jampa_status status = jampa_finite_psat(&quick, &theory, &unreported);
        if (!jp_has_result(status) && !lacks_theory(options, status)) {
            return jp_fail(call, status, "%s", unreported.message);
        }
    }
    if (theory.log_psat < least_log_psat) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "log P(SAT) is about %.0f, below the %.0f that simulation reaches; give "
                       "fewer constraints, or use psat",
                       theory.log_psat, least_log_psat);
    }
    return JAMPA_OK;
}

static jampa_status check(const jampa_simulate_options *options, int64_t *constraints,
                          jampa_call *call) {
    if (options->size < 1 || options->size > MAX_SIZE) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the size is %" PRId64 "; to simulate, give 1 to %d",
                       options->size, MAX_SIZE);
    }
    jampa_finite_psat_options law = theory_options(options);
    law.constraint = (jampa_constraint){0}; /* check_model judges that */
    jampa_status status = jp_check_finite(&law, constraints, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double axes = options->patterns.ball_dimension;
    double entries = (double)options->size * (double)*constraints * (1 + axes);
    if (axes != floor(axes)) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the ball's dimension is %g; to simulate, give a whole number", axes);
    }
    if (entries > max_entries) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "an instance would have %.3g entries, over the limit of %g; give a smaller "
                       "size or fewer constraints",
                       entries, max_entries);
    }
    if (options->samples < 0 || (double)options->samples > max_samples) {
        return jp_fail(call, JAMPA_BAD_INPUT, "samples is %" PRId64 "; give 1 to %g",
                       options->samples, max_samples);
    }
    experiment own;
    status = set_up(options, &own, call);
    status = status ? status : check_model(&own.options, call);
    return status ? status : check_reach(&own.options, *constraints, call);
}

/* The patterns have no part in the dimensions of zero eigenvalues. At a margin those are left out;
 * with an allowed set they let the rest of w be shorter. Returns how many dimensions are kept. */
static size_t set_scales(const jampa_simulate_options *options, double *scales) {
    size_t kept = 0;
    for (size_t i = 0; i < options->patterns.spectrum_size; i++) {
        if (options->patterns.spectrum[i] > 0 || options->constraint.allowed) {
            scales[kept++] = sqrt(options->patterns.spectrum[i]);
        }
    }
    return kept;
}

/* log P(SAT) where the outcome is certain, or NaN. */
static double certain_outcome(const jampa_simulate_options *options, const jp_ensemble *ensemble) {
    const jampa_set *allowed = options->constraint.allowed;
    size_t size = (size_t)options->size;
    if (ensemble->constraints == 0 || (ensemble->dimension < size && options->margin < 0)) {
        return 0;
    }
    size_t rank = size;
    for (size_t i = 0; i < options->patterns.spectrum_size; i++) {
        rank -= options->patterns.spectrum[i] == 0;
    }
    bool has_room = ensemble->constraints < size || rank < size;
    if (allowed && !ensemble->ising && has_room && jp_ensemble_allows(ensemble, 0)) {
        return 0; /* some w is normal to every pattern */
    }
    bool too_many = ensemble->constraints >= size || ensemble->constraints > rank;
    return is_equations(options) && too_many ? -INFINITY : NAN;
}

static jampa_status measure(const jampa_simulate_options *options, jp_team *team,
                            jampa_simulate_result *result, jampa_call *call) {
    const jampa_patterns *patterns = &options->patterns;
    size_t size = (size_t)options->size;
    const jampa_set *allowed = options->constraint.allowed;
    bool coloured = patterns->spectrum_size > 0;
    double scales[MAX_SIZE];
    jp_ensemble ensemble = {.dimension = coloured ? set_scales(options, scales) : size,
                            .constraints = (size_t)result->constraints,
                            .axes =
                                patterns->ball_radius > 0 ? (size_t)patterns->ball_dimension : 0,
                            .margin = options->margin,
                            .radius = patterns->ball_radius,
                            .scales = coloured ? scales : NULL,
                            .seed = options->seed,
                            .intervals = allowed ? allowed->count : 0,
                            .allowed = allowed ? allowed->intervals : NULL,
                            .ising = is_ising(options)};
    ensemble.width = ensemble.dimension * (1 + ensemble.axes);
    result->log_psat = certain_outcome(options, &ensemble);
    if (!isnan(result->log_psat)) {
        result->std_error = 0;
        result->method = JAMPA_METHOD_EXACT;
        return JAMPA_OK;
    }
    result->method = jp_trial_is_exact(&ensemble) ? JAMPA_METHOD_SAMPLED : JAMPA_METHOD_LOWER_BOUND;
    return jp_estimate_psat(&ensemble, (size_t)options->samples, team, result, call);
}

typedef struct {
    const jampa_simulate_options *options;
    jp_team *team;
    jampa_simulate_result *result;
} row;

/* A theory that missed its tolerance still has its true error, and is far inside the error bar. */
static jampa_status add_theory(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    const row *own = data;
    own->result->alpha = (double)own->result->constraints / (double)own->options->size;
    jampa_finite_psat_options law = theory_options(own->options);
    jampa_finite_psat_result theory;
    jampa_status status = jampa_finite_psat(&law, &theory, call);
    if (lacks_theory(own->options, status)) {
        return JAMPA_OK;
    }
    own->result->theory = theory.log_psat;
    own->result->theory_error = theory.error;
    own->result->theory_method = theory.method;
    return jp_has_result(status) ? JAMPA_OK : status;
}

static jampa_status add_estimate(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    const row *own = data;
    return measure(own->options, own->team, own->result, call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const row *first = data;
    jampa_simulate_result *result = &first->result[index];
    *result = (jampa_simulate_result){
        .alpha = NAN, .log_psat = NAN, .std_error = NAN, .theory = NAN, .theory_error = NAN};
    *status = &result->status;
    return check(&first->options[index], &result->constraints, call);
}

/* A row has work for every thread, so rows go one after another. */
static jampa_status run_rows(size_t count, const jampa_simulate_options *options,
                             const jampa_team *members, jampa_simulate_result *results,
                             jampa_call *call) {
    jampa_status status = jp_check_rows(count, check_row, &(row){options, NULL, results}, call);
    jp_team team = {members, false};
    jp_legs legs = {.call = call, .total = (double)count};
    for (size_t i = 0; i < count && jp_has_result(status); i++) {
        experiment current;
        row own = {&current.options, &team, &results[i]};
        status = set_up(&options[i], &current, call);
        status = status ? status : jp_blas_reserve(call);
        status = status ? status : jp_leg_for_each(&legs, 0, 1, add_theory, &own);
        status = status ? status : jp_leg_for_each(&legs, 1, 1, add_estimate, &own);
        status = results[i].status = jp_team_agree(&team, status, call);
    }
    return jp_worse(status, legs.worst);
}

jampa_status jampa_simulate_sweep(size_t count, const jampa_simulate_options *options,
                                  jampa_simulate_result *results, jampa_call *call) {
    return run_rows(count, options, NULL, results, call);
}

jampa_status jampa_simulate(const jampa_simulate_options *options, jampa_simulate_result *result,
                            jampa_call *call) {
    return run_rows(1, options, NULL, result, call);
}

jampa_status jampa_simulate_in_team(const jampa_simulate_options *options, const jampa_team *team,
                                    jampa_simulate_result *result, jampa_call *call) {
    if (team && !(team->rank >= 0 && team->rank < team->size && team->sum)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the team needs a rank below its size, and a sum");
    }
    return run_rows(1, options, team, result, call);
}
