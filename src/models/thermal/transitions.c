/* The public calls for phase transitions. */
#include "models/thermal/boundaries.h"
#include "models/thermal/glass.h"
#include "models/thermal/volume.h"
#include "numerics/defaults.h"
#include "numerics/rows.h"

static const unsigned all_kinds = (1U << JAMPA_TRANSITION_KINDS) - 1;
static const jampa_transition_point no_point = {.value = NAN, .error = NAN, .overlap = NAN};

typedef struct {
    jp_glass glass;
    double unit;
    jp_constraint constraint;
} model;

static jampa_status check(const jampa_transitions_options *options, model *own, jampa_call *call) {
    if (options->kinds == 0 || options->kinds > all_kinds) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the kind is unknown; give at, dynamical, static or gardner");
    }
    if (!options->mixture && options->constraint.spins == JAMPA_SPINS_ISING) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "with weights of ±1 the solutions are frozen at every load, and have none "
                       "of these transitions; give spherical spins");
    }
    if (!options->mixture) {
        return jp_volume_prepare(options->margin, &options->constraint, &own->constraint, call);
    }
    if (options->spins != JAMPA_SPINS_SPHERICAL && options->spins != JAMPA_SPINS_ISING) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spins are unknown; give spherical or ising");
    }
    return jp_glass_prepare(options->mixture, options->field, &own->glass, &own->unit, call);
}

static jampa_status load(const jampa_transitions_options *options, const jp_constraint *constraint,
                         jampa_transitions_result *result, jampa_call *call) {
    jampa_transition_point *points = result->points;
    const double least_share = 1e-3; /* of the threshold: a constraint is then all but free */
    const double rough = 1e-6;
    const int steps[] = {0, 1, JAMPA_STEPS_FULL};
    jampa_threshold_result end[3];
    jp_gibbs gibbs = jp_volume_gibbs(constraint, 1);
    for (int i = 0; i < 3; i++) {
        jampa_status status =
            jp_volume_end(options->margin, &options->constraint, steps[i], rough, &end[i], call);
        if (status != JAMPA_OK) {
            return status;
        }
    }
    result->alpha_c = end[2].alpha_c;
    if (gibbs.last_well == 0) {
        return JAMPA_OK;
    }
    jp_load_range range = {.least = least_share * end[2].alpha_c,
                           .most = end[0].alpha_c,
                           .symmetric_end = end[0].alpha_c,
                           .one_step_end = end[1].alpha_c};
    jampa_status status = jp_find_boundaries(&gibbs, range, options->kinds, points, call);
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        points[kind].preempted |= points[kind].value > end[2].alpha_c + end[2].error;
    }
    return status;
}

static jampa_status cool(const jampa_transitions_options *options, const jp_glass *glass,
                         double unit, jampa_transition_point *points, jampa_call *call) {
    if (jp_xi(glass, 2, 1) == 0) {
        return JAMPA_OK;
    }
    /* While β² ξ''(1) < 1 no replicon can vanish. */
    jp_load_range range = {.least = 0.9 / sqrt(jp_xi(glass, 2, 1)),
                           .most = 1 / JAMPA_MIN_TEMPERATURE_RATIO,
                           .symmetric_end = INFINITY,
                           .one_step_end = INFINITY};
    jp_gibbs gibbs = jp_glass_gibbs(glass, options->spins, range.least);
    jampa_status status = jp_find_boundaries(&gibbs, range, options->kinds, points, call);
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        double beta = points[kind].value;
        points[kind].value = unit / beta;
        points[kind].error *= unit / (beta * beta);
    }
    return status;
}

typedef struct {
    const jampa_transitions_options *options;
    jampa_transitions_result *results;
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const jampa_transitions_options *options = &((const rows *)data)->options[index];
    jampa_transitions_result *result = &((const rows *)data)->results[index];
    model own = {0};
    check(options, &own, call);
    result->status = options->mixture ? cool(options, &own.glass, own.unit, result->points, call)
                                      : load(options, &own.constraint, result, call);
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        if (!(options->kinds & 1U << kind)) {
            result->points[kind] = no_point;
        }
    }
    return result->status;
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        all->results[index].points[kind] = no_point;
    }
    all->results[index].alpha_c = NAN;
    *status = &all->results[index].status;
    model own;
    return check(&all->options[index], &own, call);
}

jampa_status jampa_transitions_sweep(size_t count, const jampa_transitions_options *options,
                                     jampa_transitions_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results}, call);
}

jampa_status jampa_transitions(const jampa_transitions_options *options,
                               jampa_transitions_result *result, jampa_call *call) {
    return jampa_transitions_sweep(1, options, result, call);
}

jampa_transitions_options jampa_transitions_defaults(void) {
    return (jampa_transitions_options){
        .spins = JP_DEFAULT_SPINS, .field = JP_DEFAULT_FIELD, .kinds = all_kinds};
}

const char *jampa_transition_kind_name(jampa_transition_kind kind) {
    static const char *const names[] = {"at", "dynamical", "static", "gardner"};
    return (unsigned)kind < JAMPA_TRANSITION_KINDS ? names[kind] : "unknown";
}
