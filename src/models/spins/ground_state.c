/* The spin glasses' public calls: they check the input, and choose the solver. */
#include "models/spins/ising.h"
#include "models/spins/ising_last_band.h"
#include "models/spins/spherical.h"
#include "models/spins/spherical_limit.h"
#include "numerics/defaults.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"
#include "parisi/order.h"
#include "parisi/pieces.h"

#include <float.h>
#include <stdlib.h>

/* The phase is read off the solution, which a loose tolerance would leave too coarse. */
static const double loosest_tolerance = 1e-8;

typedef struct {
    jp_glass glass;
    double unit;
} scaled_glass;

static jampa_status check(const jampa_ground_state_options *options, scaled_glass *scaled,
                          jampa_call *call) {
    if (options->spins != JAMPA_SPINS_SPHERICAL && options->spins != JAMPA_SPINS_ISING) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spins are unknown; give spherical or ising");
    }
    jampa_status status =
        jp_check_accuracy(options->ansatz, options->steps, options->tolerance, call);
    if (status == JAMPA_OK) {
        status =
            jp_glass_prepare(options->mixture, options->field, &scaled->glass, &scaled->unit, call);
    }
    if (status != JAMPA_OK || isnan(options->energy)) {
        return status;
    }
    if (options->ansatz == JAMPA_ANSATZ_PARISI) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the Parisi ansatz gives no large deviations; use the jammed one");
    }
    double lowest = -fabs(options->field) - JAMPA_MAX_ENERGY_RATIO * scaled->unit;
    if (!(options->energy >= lowest && isfinite(options->energy))) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the energy is %g; give a finite one from %g up",
                       options->energy, lowest);
    }
    return JAMPA_OK;
}

static jp_question question_for(const jampa_ground_state_options *options, const jp_glass *glass) {
    bool ising = options->spins == JAMPA_SPINS_ISING;
    bool full = options->steps == JAMPA_STEPS_FULL;
    return (jp_question){.model = ising ? jp_ising_model(glass) : jp_spherical_model(glass),
                         .load = NAN,
                         .ansatz = options->ansatz,
                         .steps = options->steps,
                         .tolerance = fmin(options->tolerance, full ? loosest_tolerance : 1),
                         .s = 1};
}

/* A rounded q^p is off by up to p units in the last place. */
static double rounding_of(const jp_glass *glass) {
    return (4 + glass->mixture.terms[glass->mixture.count - 1].p / 2.0) * DBL_EPSILON;
}

/* Whether options.energy may lie below the ground state's. If not, its rate is 0. */
static bool is_rare(const jampa_ground_state_options *options, jampa_ground_state_result *result) {
    result->log_p_per_n = result->log_p_error = isnan(options->energy) ? NAN : 0;
    return options->energy < result->energy + result->error;
}

/* `order` may be null, here and below. */
static jampa_status solve_on_sphere(const jampa_ground_state_options *options,
                                    const scaled_glass *scaled, jampa_ground_state_result *result,
                                    jampa_order_parameter *order, jampa_call *call) {
    jp_spherical_minimum typical;
    bool solved = jp_spherical_ground_state(&scaled->glass, &typical);
    jp_spherical_minimum found = typical;
    double load = -options->energy / scaled->unit;
    if (!solved || (load > typical.value && !jp_spherical_rate(&typical, load, &found))) {
        return jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
    }
    result->energy = -typical.value * scaled->unit;
    result->error = typical.error * scaled->unit;
    result->lower = -typical.most * scaled->unit;
    result->upper = -typical.least * scaled->unit;
    if (is_rare(options, result)) {
        result->log_p_per_n = load > typical.value ? found.value : 0;
        result->log_p_error = load > typical.value ? found.error : typical.error * typical.value;
    }
    jp_spherical_pieces(&found, scaled->unit, &result->pieces);
    if (order) {
        jp_spherical_order(&found, scaled->unit, order);
    }
    return jp_check_tolerance(found.error, found.scale, options->tolerance, call);
}

/* A band that starts at q = 0 has the replicon 0 there, which gives y(0). Its first step is the
 * mean over a stretch, and can be many times higher. */
static void start_band_exactly(const scaled_glass *scaled, jampa_order_parameter *order) {
    const jampa_piece *first = order->pieces.piece;
    double second = jp_xi(&scaled->glass, 2, 0), third = jp_xi(&scaled->glass, 3, 0);
    if (isfinite(order->gamma) && first->kind == JAMPA_BAND && second > 0 && third > 0) {
        order->gamma = scaled->unit * 2 * second * sqrt(second) / third;
        for (size_t j = 1; j < order->count; j++) {
            order->steps[j].m_tilde = order->steps[j].y * order->gamma;
        }
    }
}

/* Asks the engine, and describes its answer unless that is a rate of 0. */
static jampa_status ask(const jp_question *question, const scaled_glass *scaled, jp_answer *answer,
                        jampa_pieces *pieces, jampa_order_parameter *order, jampa_call *call) {
    jampa_status status = jp_solve(question, answer, call);
    if (jp_has_result(status) && order && question->steps == JAMPA_STEPS_FULL &&
        question->model.crowding > 0 && !answer->trivial &&
        jp_add_last_band(&scaled->glass, answer, call)) {
        status = jp_check_tolerance(answer->error, answer->scale, question->tolerance, call);
    }
    if (jp_has_result(status) && !answer->trivial) {
        jp_pieces_of(question, answer, scaled->unit, pieces);
        if (order) {
            jp_order_export(question, answer, scaled->unit, order);
        }
        if (order && isnan(question->load)) {
            start_band_exactly(scaled, order);
        }
    }
    return status;
}

static jampa_status find_energy(const jp_question *question, const scaled_glass *scaled,
                                jampa_ground_state_result *result, jampa_order_parameter *order,
                                jampa_call *call) {
    jp_answer answer;
    jampa_status status = ask(question, scaled, &answer, &result->pieces, order, call);
    if (jp_has_result(status)) {
        result->energy = -answer.value * scaled->unit;
        result->error = (answer.error + rounding_of(&scaled->glass) * answer.value) * scaled->unit;
    }
    return status;
}

static jampa_status solve_in_steps(const jampa_ground_state_options *options,
                                   const scaled_glass *scaled, jampa_ground_state_result *result,
                                   jampa_order_parameter *order, jampa_call *call) {
    jp_question question = question_for(options, &scaled->glass);
    question.detailed = order != NULL;
    /* A rate starts from the ground state's ladder. Without the memory it climbs that again. */
    jp_ladder *kept = isnan(options->energy) ? NULL : malloc(sizeof *kept);
    question.inspect = kept ? jp_ladder_copy : NULL;
    question.inspected = kept;
    jampa_status status = find_energy(&question, scaled, result, order, call);
    if (jp_has_result(status) && is_rare(options, result)) {
        question.load = -options->energy / scaled->unit;
        question.inspect = NULL;
        question.threshold = kept;
        jp_answer rate;
        jampa_status own = ask(&question, scaled, &rate, &result->pieces, order, call);
        /* The order parameter is then the rate's alone. */
        status = order && jp_has_result(own) && !rate.trivial ? own : jp_worse(status, own);
        result->log_p_per_n = jp_has_result(status) ? rate.value : NAN;
        result->log_p_error = jp_has_result(status) ? rate.error : NAN;
    }
    free(kept);
    return status;
}

static jampa_status solve(const jampa_ground_state_options *options,
                          jampa_ground_state_result *result, jampa_order_parameter *order,
                          jampa_call *call) {
    scaled_glass scaled = {0};
    check(options, &scaled, call);
    result->method = jp_method(JP_LIMIT_PROVED, options->steps, JAMPA_METHOD_LOWER_BOUND);
    result->log_p_method = jp_method(JP_LIMIT_PROVED, options->steps, JAMPA_METHOD_UPPER_BOUND);
    jampa_status status =
        options->spins == JAMPA_SPINS_SPHERICAL && options->steps == JAMPA_STEPS_FULL
            ? solve_on_sphere(options, &scaled, result, order, call)
            : solve_in_steps(options, &scaled, result, order, call);
    if (jp_has_result(status)) {
        jp_name_phase(&result->pieces, false, result->phase, sizeof result->phase);
    }
    return status;
}

typedef struct {
    const jampa_ground_state_options *options;
    jampa_ground_state_result *results;
    jampa_order_parameter *order;
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const rows *all = data;
    return all->results[index].status =
               solve(&all->options[index], &all->results[index], all->order, call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    all->results[index] = (jampa_ground_state_result){.energy = NAN,
                                                      .error = NAN,
                                                      .log_p_per_n = NAN,
                                                      .log_p_error = NAN,
                                                      .lower = NAN,
                                                      .upper = NAN};
    *status = &all->results[index].status;
    scaled_glass scaled = {0};
    return check(&all->options[index], &scaled, call);
}

jampa_status jampa_ground_state_sweep(size_t count, const jampa_ground_state_options *options,
                                      jampa_ground_state_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results, NULL}, call);
}

jampa_status jampa_ground_state(const jampa_ground_state_options *options,
                                jampa_ground_state_result *result, jampa_call *call) {
    return jampa_ground_state_sweep(1, options, result, call);
}

jampa_status jampa_ground_state_order_parameter(const jampa_ground_state_options *options,
                                                jampa_order_parameter *order, jampa_call *call) {
    jampa_ground_state_result result;
    return jp_sweep(1, check_row, solve_row, &(rows){options, &result, order}, call);
}

jampa_ground_state_options jampa_ground_state_defaults(void) {
    return (jampa_ground_state_options){.spins = JP_DEFAULT_SPINS,
                                        .field = JP_DEFAULT_FIELD,
                                        .energy = NAN,
                                        .ansatz = JP_DEFAULT_ANSATZ,
                                        .steps = JP_DEFAULT_STEPS,
                                        .tolerance = JP_DEFAULT_TOLERANCE};
}
