/* The public calls for the entropy of a constraint problem's solutions. */
#include "models/constraints/binary_saddle.h"
#include "models/constraints/patterns.h"
#include "models/constraints/perceptron.h"
#include "models/constraints/set_terminal.h"
#include "models/thermal/ball_volume.h"
#include "models/thermal/brink.h"
#include "models/thermal/coloured_volume.h"
#include "models/thermal/overlaps.h"
#include "models/thermal/shell_volume.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"
#include "parisi/pieces.h"

#include <stdio.h>

static bool is_symmetric_interval(const jp_constraint *constraint) {
    return constraint->set.count == 1 && jp_set_is_even(&constraint->set);
}

static jampa_status check(const jampa_entropy_options *options, jp_constraint *constraint,
                          jampa_call *call) {
    jampa_status status =
        jp_check_accuracy(JAMPA_ANSATZ_PARISI, options->steps, options->tolerance, call);
    if (status == JAMPA_OK && jp_is_structured(&options->patterns)) {
        status = jp_prepare_model(options->margin, &options->constraint, &options->patterns,
                                  constraint, call);
    } else if (status == JAMPA_OK) {
        status = jp_volume_prepare(options->margin, &options->constraint, constraint, call);
    }
    status = status ? status : jp_check_alpha(options->alpha, call);
    if (status == JAMPA_OK && constraint->spins == JAMPA_SPINS_ISING &&
        !jp_is_perceptron(constraint) &&
        (constraint->kernel || !is_symmetric_interval(constraint))) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "weights of ±1 take a margin or one symmetric interval, and no activation "
                       "or mixture; give spherical spins");
    }
    return status;
}

static void name_phase(jampa_entropy_result *result, const char *phase) {
    (void)snprintf(result->phase, sizeof result->phase, "%s", phase);
}

static void answer_unsat(jampa_entropy_result *result, jampa_overlaps *overlaps) {
    result->entropy = -INFINITY;
    result->error = 0;
    result->overlap = result->overlap_error = NAN;
    name_phase(result, "unsat");
    overlaps->count = overlaps->pieces.count = 0;
}

/* Two solutions overlap by q, and by nothing else. */
static void answer_one_state(jp_estimate entropy, jp_estimate q, jampa_entropy_result *result,
                             jampa_overlaps *overlaps) {
    result->entropy = entropy.value;
    result->error = entropy.error;
    result->overlap = q.value;
    result->overlap_error = q.error;
    name_phase(result, "rs");
    jp_export_one_overlap(q, overlaps);
}

static void count_binary(const jp_constraint *constraint, double alpha,
                         jampa_entropy_result *result, jampa_overlaps *overlaps) {
    jp_binary_saddle saddle = {0};
    if (alpha > 0 && jp_is_perceptron(constraint)) {
        saddle = jp_find_binary_saddle(-constraint->start, alpha, 0);
    } else {
        double cost = alpha * jp_set_log_mass(&constraint->set, constraint->start, 1).value;
        saddle.value = M_LN2 + cost;
        saddle.error = 8 * DBL_EPSILON * (1 - cost + alpha / jp_narrowest_interval(constraint));
        result->method = JAMPA_METHOD_EXACT;
    }
    answer_one_state((jp_estimate){saddle.value, saddle.error},
                     (jp_estimate){saddle.overlap, saddle.overlap_error}, result, overlaps);
    if (!(saddle.value >= 0)) {
        answer_unsat(result, overlaps);
    }
}

/* The question of one row, and where its answer goes. */
typedef struct {
    const jampa_entropy_options *options;
    jp_constraint constraint;
    bool detailed;
    jampa_entropy_result *result;
    jampa_overlaps *overlaps;
} row;

static jampa_status find_end(void *data, int steps, double tolerance, jp_estimate *end,
                             jampa_call *call) {
    const jampa_entropy_options *options = ((const row *)data)->options;
    jampa_threshold_result found = {0};
    jampa_status status =
        jp_volume_end(options->margin, &options->constraint, steps, tolerance, &found, call);
    *end = (jp_estimate){found.alpha_c, found.error};
    return status;
}

static jampa_status measure_plain(row *own, jp_accuracy accuracy, jp_solutions *solutions,
                                  jampa_call *call) {
    const jp_constraint *constraint = &own->constraint;
    jp_gibbs gibbs = jp_volume_gibbs(constraint, own->options->alpha);
    jampa_status status =
        jp_find_solutions_to_brink(&gibbs, accuracy, find_end, own, solutions, call);
    if (jp_has_result(status) && !solutions->unsat) {
        /* The chance of a narrow interval is a small difference of two tails. */
        jp_answer *answer = &solutions->equilibrium.answer;
        double narrowest = jp_narrowest_interval(constraint);
        answer->error += narrowest < 1 ? 8 * DBL_EPSILON * gibbs.load / narrowest : 0;
        answer->error += constraint->kernel ? constraint->kernel->error * answer->scale : 0;
    }
    return status;
}

static jampa_status measure_with_steps(row *own, jampa_call *call) {
    const jampa_entropy_options *options = own->options;
    const jampa_patterns *patterns = &options->patterns;
    jampa_entropy_result *result = own->result;
    jp_accuracy accuracy = {
        .steps = result->steps, .tolerance = options->tolerance, .detailed = own->detailed};
    jp_solutions solutions;
    jampa_status status = patterns->spectrum_size
                              ? jp_shell_volume(patterns, -own->constraint.start, options->alpha,
                                                accuracy, &solutions, call)
                              : measure_plain(own, accuracy, &solutions, call);
    if (!jp_has_result(status)) {
        return status;
    }
    if (solutions.unsat) {
        answer_unsat(result, own->overlaps);
        return status;
    }
    const jp_equilibrium *found = &solutions.equilibrium;
    result->entropy = fmin(found->answer.value, 0);
    result->error = found->answer.error;
    result->overlap = fmin(found->observables.of[JP_OVERLAP].value, 1);
    result->overlap_error = found->observables.of[JP_OVERLAP].error;
    if (found->single_state && result->method == JAMPA_METHOD_UPPER_BOUND) {
        result->method = JAMPA_METHOD_CONJECTURED;
    }
    jp_name_phase(&found->pieces, true, result->phase, sizeof result->phase);
    if (own->detailed) {
        jp_export_overlaps(found, solutions.unit,
                           2 * found->answer.error + found->answer.steps_error, own->overlaps);
    }
    return status;
}

/* For balls, and for a spectrum at a margin of 0 or more. */
static jampa_status measure_one_state(const row *own, jampa_call *call) {
    const jampa_patterns *patterns = &own->options->patterns;
    double margin = -own->constraint.start, alpha = own->options->alpha;
    jp_symmetric end = jp_patterns_threshold(patterns, margin, false);
    if (alpha >= end.value - end.error) {
        answer_unsat(own->result, own->overlaps);
        return JAMPA_OK;
    }
    jp_volume volume;
    jampa_status status;
    if (jp_is_extended(patterns)) {
        jp_ball ball = jp_ball_of(patterns->ball_dimension, patterns->ball_radius, margin);
        status = jp_ball_volume(&ball, alpha, end.value, own->options->tolerance, &volume, call);
    } else {
        status = jp_coloured_volume(patterns, margin, alpha, &volume, call);
    }
    if (status != JAMPA_OK) {
        return status;
    }
    volume.entropy.value = fmin(volume.entropy.value, 0);
    answer_one_state(volume.entropy, volume.overlap, own->result, own->overlaps);
    return jp_check_tolerance(volume.entropy.error,
                              jp_logarithm_scale(volume.entropy.value, volume.scale),
                              own->options->tolerance, call);
}

typedef struct {
    const jampa_entropy_options *options;
    jampa_entropy_result *results;
    jampa_overlaps *overlaps; /* null if not wanted */
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const rows *all = data;
    const jampa_entropy_options *options = &all->options[index];
    jampa_entropy_result *result = &all->results[index];
    jampa_overlaps unwanted;
    jampa_overlaps *overlaps = all->overlaps ? all->overlaps : &unwanted;
    row own = {
        .options = options, .detailed = all->overlaps, .result = result, .overlaps = overlaps};
    check(options, &own.constraint, call);
    result->steps = jp_steps_taken(&own.constraint, options->steps, &options->patterns);
    if (own.constraint.spins == JAMPA_SPINS_ISING) {
        result->method = JAMPA_METHOD_CONJECTURED;
        count_binary(&own.constraint, options->alpha, result, overlaps);
        return result->status = JAMPA_OK;
    }
    bool convex = jp_is_perceptron(&own.constraint) && own.constraint.start <= 0;
    result->method = jp_method(convex || options->alpha == 0 ? JP_CONVEX : JP_LIMIT_CONJECTURED,
                               result->steps, JAMPA_METHOD_UPPER_BOUND);
    if (options->alpha == 0) {
        answer_one_state((jp_estimate){0}, (jp_estimate){0}, result, overlaps);
        return result->status = JAMPA_OK;
    }
    bool one_state =
        jp_is_extended(&options->patterns) || (convex && options->patterns.spectrum_size);
    return result->status =
               one_state ? measure_one_state(&own, call) : measure_with_steps(&own, call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    all->results[index] =
        (jampa_entropy_result){.entropy = NAN, .error = NAN, .overlap = NAN, .overlap_error = NAN};
    *status = &all->results[index].status;
    jp_constraint constraint = {0};
    return check(&all->options[index], &constraint, call);
}

jampa_status jampa_entropy_sweep(size_t count, const jampa_entropy_options *options,
                                 jampa_entropy_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results, NULL}, call);
}

jampa_status jampa_entropy(const jampa_entropy_options *options, jampa_entropy_result *result,
                           jampa_call *call) {
    return jampa_entropy_sweep(1, options, result, call);
}

jampa_status jampa_entropy_order_parameter(const jampa_entropy_options *options,
                                           jampa_overlaps *overlaps, jampa_call *call) {
    jampa_entropy_result result;
    return jp_sweep(1, check_row, solve_row, &(rows){options, &result, overlaps}, call);
}

jampa_entropy_options jampa_entropy_defaults(void) {
    return (jampa_entropy_options){
        .alpha = NAN, .steps = JP_DEFAULT_STEPS, .tolerance = JP_DEFAULT_TOLERANCE};
}
