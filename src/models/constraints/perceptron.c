/* The public calls for thresholds and P(SAT): they check the input and choose the model. */
#include "models/constraints/perceptron.h"

#include "models/constraints/binary.h"
#include "models/constraints/coloured_stepped.h"
#include "models/constraints/patterns.h"
#include "models/constraints/perceptron_stepped.h"
#include "models/constraints/perceptron_symmetric.h"
#include "models/constraints/set_terminal.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"

#include <math.h>
#include <stdlib.h>

jampa_status jp_check_alpha(double alpha, jampa_call *call) {
    if (!(alpha >= 0 && alpha <= JAMPA_MAX_ALPHA)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "alpha is %g; give one from 0 to %g", alpha,
                       JAMPA_MAX_ALPHA);
    }
    return JAMPA_OK;
}

jampa_status jp_prepare_model(double margin, const jampa_constraint *model,
                              const jampa_patterns *patterns, jp_constraint *constraint,
                              jampa_call *call) {
    bool structured = jp_is_structured(patterns);
    bool bare_margin = structured && !model->allowed && !model->kernel;
    jampa_status status = jp_constraint_prepare(bare_margin ? 0 : margin, model, constraint, call);
    constraint->start = bare_margin ? -margin : constraint->start;
    if (status != JAMPA_OK) {
        return status;
    }
    if (constraint->spins == JAMPA_SPINS_ISING) {
        return structured
                   ? jp_fail(call, JAMPA_BAD_INPUT,
                             "a spectrum or a ball is known for spherical spins only; leave it out")
                   : jp_check_binary(constraint, call);
    }
    if (structured && !(jp_is_perceptron(constraint) && constraint->unit == 1)) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "a spectrum or a ball is known for the perceptron only; leave it out, or "
                       "give just a margin");
    }
    return structured ? jp_check_patterns(patterns, -constraint->start, call) : JAMPA_OK;
}

static jampa_status prepare_threshold(const jampa_threshold_options *options,
                                      jp_constraint *constraint, jampa_call *call) {
    jampa_status status = jp_prepare_model(options->margin, &options->constraint,
                                           &options->patterns, constraint, call);
    return status ? status
                  : jp_check_accuracy(options->ansatz, options->steps, options->tolerance, call);
}

static jampa_status prepare_psat(const jampa_psat_options *options, jp_constraint *constraint,
                                 jampa_call *call) {
    jampa_status status = jp_prepare_model(options->margin, &options->constraint,
                                           &options->patterns, constraint, call);
    status = status ? status : jp_check_alpha(options->alpha, call);
    return status
               ? status
               : jp_check_accuracy(JAMPA_ANSATZ_JAMMED, options->steps, options->tolerance, call);
}

jampa_status jp_check_threshold(const jampa_threshold_options *options, jampa_call *call) {
    jp_constraint constraint;
    return prepare_threshold(options, &constraint, call);
}

jampa_status jp_check_psat(const jampa_psat_options *options, jampa_call *call) {
    jp_constraint constraint;
    return prepare_psat(options, &constraint, call);
}

int jp_steps_taken(const jp_constraint *constraint, int steps, const jampa_patterns *patterns) {
    if (constraint->start <= 0 || !jp_is_structured(patterns)) {
        return steps;
    }
    jp_spectrum spectrum = jp_spectrum_of(patterns->spectrum, patterns->spectrum_size);
    return spectrum.count > 0 && jp_colour_takes_steps(&spectrum, -constraint->start) ? steps : 0;
}

static jampa_status refuse_binary_order(jampa_call *call) {
    return jp_fail(call, JAMPA_BAD_INPUT,
                   "ising spins jam with no order parameter y(q); ask for it with spherical ones");
}

/* The perceptron has closed forms with no steps, and needs no more where it is convex. */
static bool has_closed_form(const jp_constraint *constraint, int steps) {
    return jp_is_perceptron(constraint) && (constraint->start <= 0 || steps == 0);
}

static jampa_method method_of(const jp_constraint *constraint, int steps) {
    return jp_method(jp_constraint_proof(constraint), steps, JAMPA_METHOD_UPPER_BOUND);
}

static void set_flat_order(jampa_order_parameter *order, jp_symmetric solution) {
    if (order) {
        double error = solution.s > 0 ? solution.t_error * (1 + 1 / solution.s) : 0;
        order->gamma = 1 / solution.s;
        order->count = 1;
        order->pieces.count = solution.s > 0;
        order->pieces.piece[0] =
            (jampa_piece){.one_minus_from = 1, .y = solution.s, .y_error = error * solution.s};
        order->steps[0] =
            (jampa_step){.q = 0, .one_minus_q = 1, .y = solution.s, .m_tilde = 1, .error = error};
    }
}

static jampa_status solve_threshold(const jampa_threshold_options *options, jp_warm_start *warm,
                                    jampa_threshold_result *result, jampa_order_parameter *order,
                                    jampa_call *call) {
    jp_constraint constraint;
    (void)prepare_threshold(options, &constraint, call);
    result->steps = jp_steps_taken(&constraint, options->steps, &options->patterns);
    result->method = method_of(&constraint, result->steps);
    if (constraint.spins == JAMPA_SPINS_ISING) {
        return result->status =
                   order ? refuse_binary_order(call)
                         : jp_binary_threshold(&constraint, options->tolerance, result, call);
    }
    if (!has_closed_form(&constraint, result->steps)) {
        return result->status =
                   jp_stepped_threshold(options, &constraint, warm, result, order, call);
    }
    jp_symmetric flat = jp_patterns_threshold(&options->patterns, -constraint.start,
                                              options->ansatz == JAMPA_ANSATZ_JAMMED);
    result->alpha_c = flat.value;
    result->error = flat.error;
    result->transition = flat.s > 0 ? JAMPA_FIRST_ORDER : JAMPA_SECOND_ORDER;
    set_flat_order(order, flat);
    return result->status = jp_check_tolerance(flat.error, flat.value, options->tolerance, call);
}

/* The rate at which one given point satisfies every constraint. */
static double lone_point_rate(const jp_constraint *constraint, double alpha) {
    jampa_set wide = {0};
    for (size_t i = 0; i < constraint->set.count; i++) {
        wide.intervals[wide.count] = constraint->set.intervals[i];
        wide.count += constraint->set.intervals[i].high > constraint->set.intervals[i].low;
    }
    return alpha == 0 ? 0
           : wide.count
               ? alpha * jp_set_log_mass(&wide, constraint->start, constraint->variance).value
               : -INFINITY;
}

static jampa_status solve_psat(const jampa_psat_options *options, jampa_psat_result *result,
                               jampa_order_parameter *order, jampa_call *call) {
    jp_constraint constraint;
    (void)prepare_psat(options, &constraint, call);
    if (constraint.spins == JAMPA_SPINS_ISING) {
        result->steps = options->steps;
        result->lower_bound = lone_point_rate(&constraint, options->alpha);
        return result->status = order ? refuse_binary_order(call)
                                      : jp_binary_psat(&constraint, options->alpha,
                                                       options->tolerance, result, call);
    }
    jp_rates flat = jp_is_perceptron(&constraint)
                        ? jp_patterns_rates(&options->patterns, -constraint.start, options->alpha)
                        : (jp_rates){.unsat.value = NAN,
                                     .lower_bound = lone_point_rate(&constraint, options->alpha)};
    int steps = jp_steps_taken(&constraint, options->steps, &options->patterns);
    *result = (jampa_psat_result){.log_psat_per_n = flat.sat.value,
                                  .log_punsat_per_n = flat.unsat.value,
                                  .lower_bound = flat.lower_bound,
                                  .error = fmax(flat.sat.error, flat.unsat.error),
                                  .steps = steps,
                                  .method = method_of(&constraint, steps)};
    set_flat_order(order, flat.sat);
    jp_symmetric rate = flat.sat.value < 0 ? flat.sat : flat.unsat;
    double size = rate.value < 0 ? fmax(-rate.value, fabs(rate.entropy)) : INFINITY;
    result->status = has_closed_form(&constraint, steps)
                         ? jp_check_tolerance(result->error, size, options->tolerance, call)
                         : jp_stepped_psat(options, &constraint, result, order, call);
    return result->status;
}

jampa_threshold_options jampa_threshold_defaults(void) {
    return (jampa_threshold_options){
        .ansatz = JP_DEFAULT_ANSATZ, .steps = JP_DEFAULT_STEPS, .tolerance = JP_DEFAULT_TOLERANCE};
}

jampa_psat_options jampa_psat_defaults(void) {
    return (jampa_psat_options){.steps = JP_DEFAULT_STEPS, .tolerance = JP_DEFAULT_TOLERANCE};
}

typedef struct {
    const jampa_threshold_options *options;
    jampa_threshold_result *results;
    jampa_order_parameter *order;
    size_t count;
} threshold_rows;

static double warm_margin(const jampa_threshold_options *row) {
    jp_constraint constraint;
    return jp_is_structured(&row->patterns) || prepare_threshold(row, &constraint, NULL) != JAMPA_OK
               ? NAN
               : jp_warm_margin(&constraint, row->steps);
}

/* Whether a row shares a warm start with the one before it. Runs are short enough to keep every
 * thread busy. */
static bool continues_run(const threshold_rows *rows, size_t index) {
    enum { LONGEST_RUN = 32 };
    const jampa_threshold_options *row = &rows->options[index];
    return index % LONGEST_RUN && index < rows->count && warm_margin(row) == warm_margin(row - 1);
}

/* The first row of a run does all of it. */
static jampa_status threshold_run(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const threshold_rows *rows = data;
    jampa_status worst = JAMPA_OK;
    jp_warm_start warm = {0};
    for (bool more = !continues_run(rows, index); more;) {
        worst = jp_worse(worst, solve_threshold(&rows->options[index], &warm, &rows->results[index],
                                                rows->order, call));
        more = jp_has_result(worst) && continues_run(rows, ++index);
    }
    free(warm.ladder);
    return worst;
}

static jampa_status check_threshold_row(size_t index, void *data, jampa_status **status,
                                        jampa_call *call) {
    const threshold_rows *all = data;
    all->results[index] = (jampa_threshold_result){.alpha_c = NAN, .error = NAN};
    *status = &all->results[index].status;
    return jp_check_threshold(&all->options[index], call);
}

static jampa_status run_thresholds(threshold_rows rows, jampa_call *call) {
    return jp_sweep(rows.count, check_threshold_row, threshold_run, &rows, call);
}

jampa_status jampa_threshold_sweep(size_t count, const jampa_threshold_options *options,
                                   jampa_threshold_result *results, jampa_call *call) {
    return run_thresholds((threshold_rows){options, results, NULL, count}, call);
}

jampa_status jampa_threshold(const jampa_threshold_options *options, jampa_threshold_result *result,
                             jampa_call *call) {
    return jampa_threshold_sweep(1, options, result, call);
}

jampa_status jampa_threshold_order_parameter(const jampa_threshold_options *options,
                                             jampa_order_parameter *order, jampa_call *call) {
    jampa_threshold_result result;
    return run_thresholds((threshold_rows){options, &result, order, 1}, call);
}

typedef struct {
    const jampa_psat_options *options;
    jampa_psat_result *results;
    jampa_order_parameter *order;
} psat_rows;

static jampa_status psat_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const psat_rows *rows = data;
    return solve_psat(&rows->options[index], &rows->results[index], rows->order, call);
}

static jampa_status check_psat_row(size_t index, void *data, jampa_status **status,
                                   jampa_call *call) {
    const psat_rows *all = data;
    all->results[index] = (jampa_psat_result){
        .log_psat_per_n = NAN, .log_punsat_per_n = NAN, .lower_bound = NAN, .error = NAN};
    *status = &all->results[index].status;
    return jp_check_psat(&all->options[index], call);
}

static jampa_status run_psats(size_t count, psat_rows rows, jampa_call *call) {
    return jp_sweep(count, check_psat_row, psat_row, &rows, call);
}

jampa_status jampa_psat_sweep(size_t count, const jampa_psat_options *options,
                              jampa_psat_result *results, jampa_call *call) {
    return run_psats(count, (psat_rows){options, results, NULL}, call);
}

jampa_status jampa_psat(const jampa_psat_options *options, jampa_psat_result *result,
                        jampa_call *call) {
    return jampa_psat_sweep(1, options, result, call);
}

jampa_status jampa_psat_order_parameter(const jampa_psat_options *options,
                                        jampa_order_parameter *order, jampa_call *call) {
    jampa_psat_result result;
    return run_psats(1, (psat_rows){options, &result, order}, call);
}

jampa_status jampa_tricritical_margin(double *margin, double *error, jampa_call *call) {
    (void)call;
    jp_symmetric found = jp_perceptron_tricritical_margin();
    *margin = found.value;
    if (error) {
        *error = found.error;
    }
    return JAMPA_OK;
}
