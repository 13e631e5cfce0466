/* The public calls for the algorithmic energy. */
#include "models/algorithmic/ising_reach.h"
#include "models/algorithmic/spherical_reach.h"
#include "numerics/defaults.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"
#include "parisi/pieces.h"
#include "parisi/solve.h"

#include <jampa/algorithmic.h>

static jampa_status check(const jampa_algorithmic_options *options, jp_glass *glass, double *unit,
                          jampa_call *call) {
    if (options->spins != JAMPA_SPINS_SPHERICAL && options->spins != JAMPA_SPINS_ISING) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spins are unknown; give spherical or ising");
    }
    jampa_status status =
        jp_check_accuracy(JAMPA_ANSATZ_PARISI, JAMPA_STEPS_FULL, options->tolerance, call);
    return status ? status : jp_glass_prepare(options->mixture, options->field, glass, unit, call);
}

static jampa_status reach_with_ising(const jp_glass *glass, double tolerance, jp_estimate *value,
                                     bool *overlap_gap, jampa_call *call) {
    jp_question question = jp_ising_question(glass, tolerance);
    jp_answer ground;
    jampa_status status = jp_solve(&question, &ground, call);
    if (!jp_has_result(status)) {
        return status;
    }
    *value = (jp_estimate){ground.value, ground.error};
    *overlap_gap = false;
    if (jp_steps_atoms(&ground.steps) == 0) {
        return JAMPA_OK;
    }
    jp_ising_reach reach;
    status = jp_find_ising_reach(glass, &ground.steps, tolerance, &reach, call);
    if (status != JAMPA_OK) {
        return status;
    }
    /* A narrow gap costs less than the errors, but still shows in the ground state's pieces. */
    jampa_pieces pieces;
    jp_pieces_of(&question, &ground, 1, &pieces);
    *overlap_gap = ground.value - reach.value.value > ground.error + reach.value.error ||
                   (ground.structure.bands > 0 && pieces.count > 1);
    if (*overlap_gap || pieces.count > 1) {
        *value = (jp_estimate){fmin(reach.value.value, ground.value), reach.value.error};
    } else {
        value->error += fabs(ground.value - reach.value.value);
    }
    return status;
}

static jampa_status solve(const jampa_algorithmic_options *options,
                          jampa_algorithmic_result *result, jampa_call *call) {
    jp_glass glass;
    double unit = NAN;
    jp_estimate value = {NAN, NAN};
    jampa_status status = check(options, &glass, &unit, call);
    if (status == JAMPA_OK && options->spins == JAMPA_SPINS_SPHERICAL) {
        value = jp_spherical_reach(&glass, &result->overlap_gap);
    } else if (status == JAMPA_OK) {
        status = reach_with_ising(&glass, options->tolerance, &value, &result->overlap_gap, call);
    }
    if (status != JAMPA_OK) {
        return status;
    }
    result->energy = -value.value * unit;
    result->error = value.error * unit;
    return jp_check_tolerance(value.error, value.value, options->tolerance, call);
}

typedef struct {
    const jampa_algorithmic_options *options;
    jampa_algorithmic_result *results;
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const rows *all = data;
    return all->results[index].status = solve(&all->options[index], &all->results[index], call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    all->results[index] = (jampa_algorithmic_result){.energy = NAN, .error = NAN};
    *status = &all->results[index].status;
    jp_glass glass;
    double unit;
    return check(&all->options[index], &glass, &unit, call);
}

jampa_status jampa_algorithmic_sweep(size_t count, const jampa_algorithmic_options *options,
                                     jampa_algorithmic_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results}, call);
}

jampa_status jampa_algorithmic(const jampa_algorithmic_options *options,
                               jampa_algorithmic_result *result, jampa_call *call) {
    return jampa_algorithmic_sweep(1, options, result, call);
}

jampa_algorithmic_options jampa_algorithmic_defaults(void) {
    return (jampa_algorithmic_options){.spins = JP_DEFAULT_SPINS,
                                       .field = JP_DEFAULT_FIELD,
                                       .tolerance = JP_DEFAULT_ALGORITHMIC_TOLERANCE};
}
