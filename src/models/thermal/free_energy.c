/* The public calls for a spin glass at a temperature. */
#include "models/thermal/equilibrium.h"
#include "models/thermal/glass.h"
#include "models/thermal/overlaps.h"
#include "models/thermal/sphere.h"
#include "numerics/defaults.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"
#include "parisi/pieces.h"

#include <jampa/thermal.h>
#include <string.h>

typedef struct {
    jp_glass glass;
    double unit;
} scaled_glass;

static jampa_status check(const jampa_free_energy_options *options, scaled_glass *scaled,
                          jampa_call *call) {
    if (options->spins != JAMPA_SPINS_SPHERICAL && options->spins != JAMPA_SPINS_ISING) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spins are unknown; give spherical or ising");
    }
    jampa_status status =
        jp_check_accuracy(JAMPA_ANSATZ_PARISI, options->steps, options->tolerance, call);
    if (status == JAMPA_OK) {
        status =
            jp_glass_prepare(options->mixture, options->field, &scaled->glass, &scaled->unit, call);
    }
    return status ? status : jp_check_temperature(options->temperature, scaled->unit, call);
}

/* What either solver finds, in units of √ξ(1). */
typedef struct {
    jp_estimate value, of[JP_OBSERVABLES];
    jampa_pieces pieces;
    bool exact;
} outcome;

/* `overlaps` may be null, here and below. */
static jampa_status solve_on_sphere(const jampa_free_energy_options *options,
                                    const scaled_glass *scaled, outcome *found,
                                    jampa_overlaps *overlaps, jampa_call *call) {
    jp_warm_sphere sphere;
    if (!jp_equilibrate_sphere(&scaled->glass, scaled->unit / options->temperature, &sphere)) {
        return jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
    }
    *found = (outcome){.value = {sphere.minimum.value, sphere.minimum.error}, .exact = true};
    memcpy(found->of, sphere.of, sizeof found->of);
    jp_spherical_pieces(&sphere.minimum, 1, &found->pieces);
    if (overlaps) {
        jp_sphere_overlaps(&sphere, options->temperature, overlaps);
    }
    return jp_check_tolerance(found->value.error, sphere.minimum.scale, options->tolerance, call);
}

static jampa_status solve_in_steps(const jampa_free_energy_options *options,
                                   const scaled_glass *scaled, outcome *found,
                                   jampa_overlaps *overlaps, jampa_call *call) {
    jp_gibbs gibbs =
        jp_glass_gibbs(&scaled->glass, options->spins, scaled->unit / options->temperature);
    jp_accuracy accuracy = {
        .steps = options->steps, .tolerance = options->tolerance, .detailed = overlaps != NULL};
    jp_equilibrium own = {0};
    jampa_status status = jp_equilibrate(&gibbs, accuracy, &own, call);
    bool full = options->steps == JAMPA_STEPS_FULL;
    *found = (outcome){.value = {own.answer.value, own.answer.error},
                       .pieces = own.pieces,
                       .exact = full || own.single_state};
    memcpy(found->of, own.observables.of, sizeof found->of);
    if (full) {
        /* Far below the transition both lie nearer to their bounds than the limit can tell. */
        found->of[JP_ENTROPY].value = fmax(found->of[JP_ENTROPY].value, 0);
        found->of[JP_OVERLAP].value = fmin(found->of[JP_OVERLAP].value, 1);
    }
    if (overlaps && jp_has_result(status)) {
        jp_export_overlaps(&own, options->temperature, 0, overlaps);
    }
    return status;
}

static jampa_status solve(const jampa_free_energy_options *options,
                          jampa_free_energy_result *result, jampa_overlaps *overlaps,
                          jampa_call *call) {
    scaled_glass scaled = {0};
    check(options, &scaled, call);
    outcome found = {0};
    jampa_status status =
        options->spins == JAMPA_SPINS_SPHERICAL && options->steps == JAMPA_STEPS_FULL
            ? solve_on_sphere(options, &scaled, &found, overlaps, call)
            : solve_in_steps(options, &scaled, &found, overlaps, call);
    if (!jp_has_result(status)) {
        return status;
    }
    const jp_estimate *of = found.of;
    /* A rounded q^p is off by up to p units in the last place, and ξ'(1) is the mean p. */
    double rounding = (4 + jp_xi(&scaled.glass, 1, 1) / 2) * DBL_EPSILON;
    result->free_energy = -found.value.value * scaled.unit;
    result->error = (found.value.error + rounding * found.value.value) * scaled.unit;
    result->entropy = of[JP_ENTROPY].value;
    result->entropy_error = of[JP_ENTROPY].error;
    result->energy = result->free_energy + options->temperature * result->entropy;
    result->energy_error = result->error + options->temperature * result->entropy_error;
    result->magnetisation =
        options->field < 0 ? -of[JP_MAGNETISATION].value : of[JP_MAGNETISATION].value;
    result->magnetisation_error = of[JP_MAGNETISATION].error;
    result->overlap = of[JP_OVERLAP].value;
    result->overlap_error = of[JP_OVERLAP].error;
    result->method = found.exact ? JAMPA_METHOD_EXACT : JAMPA_METHOD_LOWER_BOUND;
    jp_name_phase(&found.pieces, true, result->phase, sizeof result->phase);
    return status;
}

typedef struct {
    const jampa_free_energy_options *options;
    jampa_free_energy_result *results;
    jampa_overlaps *overlaps;
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const rows *all = data;
    return all->results[index].status =
               solve(&all->options[index], &all->results[index], all->overlaps, call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    all->results[index] = (jampa_free_energy_result){.free_energy = NAN,
                                                     .error = NAN,
                                                     .energy = NAN,
                                                     .energy_error = NAN,
                                                     .entropy = NAN,
                                                     .entropy_error = NAN,
                                                     .magnetisation = NAN,
                                                     .magnetisation_error = NAN,
                                                     .overlap = NAN,
                                                     .overlap_error = NAN};
    *status = &all->results[index].status;
    scaled_glass scaled = {0};
    return check(&all->options[index], &scaled, call);
}

jampa_status jampa_free_energy_sweep(size_t count, const jampa_free_energy_options *options,
                                     jampa_free_energy_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results, NULL}, call);
}

jampa_status jampa_free_energy(const jampa_free_energy_options *options,
                               jampa_free_energy_result *result, jampa_call *call) {
    return jampa_free_energy_sweep(1, options, result, call);
}

jampa_status jampa_free_energy_order_parameter(const jampa_free_energy_options *options,
                                               jampa_overlaps *overlaps, jampa_call *call) {
    jampa_free_energy_result result;
    return jp_sweep(1, check_row, solve_row, &(rows){options, &result, overlaps}, call);
}

jampa_free_energy_options jampa_free_energy_defaults(void) {
    return (jampa_free_energy_options){.spins = JP_DEFAULT_SPINS,
                                       .field = JP_DEFAULT_FIELD,
                                       .temperature = NAN,
                                       .steps = JP_DEFAULT_STEPS,
                                       .tolerance = JP_DEFAULT_TOLERANCE};
}
