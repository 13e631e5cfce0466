/* The public call for φ on a grid. Its errors come from the same functions with fewer steps. */
#include "models/algorithmic/ising_reach.h"
#include "models/algorithmic/phi.h"
#include "models/thermal/equilibrium.h"
#include "models/thermal/glass.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/solve.h"

#include <gsl/gsl_sort.h>
#include <jampa/thermal.h>
#include <stdlib.h>

/* The functions converge far more slowly than the energy, so they get more steps than it needs. */
static const double loosest_tolerance = 1e-11;

typedef struct {
    const jampa_cavity_options *options;
    jampa_cavity_point *values, *errors;
    jp_glass glass;
    double unit;
    size_t *order; /* of rising h */
    int solutions;
    jp_steps steps[JP_KEPT_MINIMA];             /* the finest first */
    double blur;                                /* relative, of the finest as a minimum */
    jampa_cavity_point at_atom[JP_MOST_LAYERS]; /* how far the others are from it there */
} grid;

static jampa_status check(grid *own, jampa_call *call) {
    const jampa_cavity_options *options = own->options;
    jampa_status status =
        jp_check_accuracy(JAMPA_ANSATZ_PARISI, JAMPA_STEPS_FULL, options->tolerance, call);
    if (status == JAMPA_OK) {
        status = jp_glass_prepare(options->mixture, options->field, &own->glass, &own->unit, call);
    }
    if (status == JAMPA_OK && options->temperature != 0) {
        status = options->algorithmic
                     ? jp_fail(call, JAMPA_BAD_INPUT,
                               "the algorithmic energy has no temperature; leave one of them out")
                     : jp_check_temperature(options->temperature, own->unit, call);
    }
    if (status == JAMPA_OK && !(options->q && options->q_count && options->h && options->h_count)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "give at least one q and one h");
    }
    for (size_t i = 0; status == JAMPA_OK && i < options->q_count; i++) {
        if (!(options->q[i] >= 0 && options->q[i] <= 1)) {
            return jp_fail(call, JAMPA_BAD_INPUT, "q is %g; give one from 0 to 1", options->q[i]);
        }
    }
    double largest = JAMPA_MAX_CAVITY_RATIO * own->unit;
    for (size_t i = 0; status == JAMPA_OK && i < options->h_count; i++) {
        if (!(fabs(options->h[i]) <= largest)) {
            return jp_fail(call, JAMPA_BAD_INPUT, "h is %g; give one within ±%g", options->h[i],
                           largest);
        }
    }
    return status;
}

static void keep_rungs(const jp_ladder *ladder, void *data) {
    grid *own = data;
    int most = jp_ladder_survey(ladder)->bands ? JP_KEPT_MINIMA : 1;
    for (own->solutions = 0; own->solutions < most && own->solutions < ladder->rungs;
         own->solutions++) {
        own->steps[own->solutions] =
            ladder->rung[ladder->rungs - 1 - own->solutions].solution.steps;
    }
}

static jampa_status solve_warm(grid *own, jampa_call *call) {
    jp_gibbs gibbs =
        jp_glass_gibbs(&own->glass, JAMPA_SPINS_ISING, own->unit / own->options->temperature);
    jp_equilibrium found;
    jp_accuracy accuracy = {JAMPA_STEPS_FULL, fmin(own->options->tolerance, loosest_tolerance),
                            false, keep_rungs, own};
    jampa_status status = jp_equilibrate(&gibbs, accuracy, &found, call);
    if (jp_has_result(status)) {
        if (own->solutions < 2 && (found.answer.structure.bands || found.faint)) {
            own->steps[1] = found.parent;
            own->solutions = 2;
        }
        own->solutions += own->solutions == 0;
        own->steps[0] = found.answer.steps;
        own->blur = own->solutions > 1 ? 0 : found.answer.steps_error;
        status = jp_check_tolerance(found.answer.error, found.answer.scale, own->options->tolerance,
                                    call);
    }
    return status;
}

static jampa_status solve(grid *own, jampa_call *call) {
    if (own->options->temperature > 0) {
        return solve_warm(own, call);
    }
    jp_question question = jp_ising_question(
        &own->glass,
        own->options->algorithmic ? 1 : fmin(own->options->tolerance, loosest_tolerance));
    question.inspect = keep_rungs;
    question.inspected = own;
    jp_answer ground;
    jampa_status status = jp_solve(&question, &ground, call);
    if (!jp_has_result(status)) {
        return status;
    }
    own->blur = own->solutions > 1 ? 0 : ground.steps_error + sqrt(ground.error);
    if (!own->options->algorithmic || jp_steps_atoms(&ground.steps) == 0) {
        return jp_check_tolerance(ground.error, ground.scale, own->options->tolerance, call);
    }
    jp_ising_reach reach;
    status = jp_find_ising_reach(&own->glass, &ground.steps,
                                 fmin(own->options->tolerance, JP_DEFAULT_TOLERANCE), &reach, call);
    for (own->solutions = 0; status == JAMPA_OK && own->solutions < JP_KEPT_MINIMA;
         own->solutions++) {
        own->steps[own->solutions] = reach.minima[own->solutions];
    }
    own->blur = 0;
    return status ? status
                  : jp_check_tolerance(reach.value.error, reach.value.value,
                                       own->options->tolerance, call);
}

static void widen(jampa_cavity_point *most, jampa_cavity_point a, jampa_cavity_point b) {
    most->phi = fmax(most->phi, fabs(a.phi - b.phi));
    most->phi_h = fmax(most->phi_h, fabs(a.phi_h - b.phi_h));
    most->phi_hh = fmax(most->phi_hh, fabs(a.phi_hh - b.phi_hh));
    most->y = fmax(most->y, fabs(a.y - b.y));
}

/* The largest distance of a coarser solution from the finest, over the h where φ bends. */
static jampa_cavity_point spread_at(const grid *own, jp_engine *engine, double q) {
    enum { PROBES = 8 };
    const jampa_cavity_point unknown = {NAN, NAN, NAN, NAN};
    double width = sqrt(jp_xi(&own->glass, 1, 1) - jp_xi(&own->glass, 1, q)) +
                   own->options->temperature / own->unit;
    double h[PROBES];
    for (int i = 0; i < PROBES; i++) {
        h[i] = (width + DBL_EPSILON) * i * (i + 2) / 30;
    }
    jampa_cavity_point fine[PROBES], coarse[PROBES], most = {0};
    for (int s = 0; s < own->solutions; s++) {
        if (!jp_phi_at(engine, &own->glass, &own->steps[s], q, PROBES, h, s ? coarse : fine)) {
            return unknown;
        }
        for (int i = 0; s && i < PROBES; i++) {
            widen(&most, fine[i], coarse[i]);
        }
    }
    double noise = own->blur + 1e-11;
    return (jampa_cavity_point){most.y + noise * fine[0].y, most.phi + noise * fine[PROBES - 1].phi,
                                most.phi_h + noise, most.phi_hh + noise / (width + DBL_EPSILON)};
}

/* A staircase crosses the curve, so two can agree by chance. It is furthest off at its atoms. */
static jampa_cavity_point error_at(const grid *own, jp_engine *engine, double q) {
    const double caution = 2;
    const jp_steps *steps = &own->steps[0];
    int j = jp_layer_at(steps, q);
    jampa_cavity_point most = spread_at(own, engine, q);
    double y_error = most.y;
    for (int atom = j; atom <= j + 1 && atom < steps->layers && q < 1 && !isnan(most.phi); atom++) {
        widen(&most, own->at_atom[atom], (jampa_cavity_point){0});
        double near =
            atom ? 2 * fmin(jp_steps_width(steps, atom - 1), jp_steps_width(steps, atom)) : 0;
        if (own->solutions > 1 && fabs(q - jp_steps_q(steps, atom)) < near) {
            y_error = fmax(y_error, fabs(jp_steps_jump(steps, atom)) / caution);
        }
    }
    bool interacts = jp_xi(&own->glass, 2, 1) > 0;
    bool diverges =
        j + 1 == steps->layers ? !steps->capped && interacts : j == 0 && steps->y[0] > steps->y[1];
    return (jampa_cavity_point){diverges ? NAN : caution * y_error, caution * most.phi,
                                caution * most.phi_h, caution * most.phi_hh};
}

static jampa_cavity_point unscaled(jampa_cavity_point point, double unit) {
    return (jampa_cavity_point){point.y / unit, point.phi * unit, point.phi_h, point.phi_hh / unit};
}

static jampa_status fill_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const grid *own = data;
    const jampa_cavity_options *options = own->options;
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    own->errors[index] = unscaled(error_at(own, &engine, options->q[index]), own->unit);
    for (size_t first = 0; first < options->h_count && !status; first += JP_MOST_FIELDS) {
        int count = (int)fmin(JP_MOST_FIELDS, (double)(options->h_count - first));
        const size_t *order = own->order + first;
        double h[JP_MOST_FIELDS];
        jampa_cavity_point points[JP_MOST_FIELDS];
        for (int i = 0; i < count; i++) {
            h[i] = options->h[order[i]] / own->unit;
        }
        if (!jp_phi_at(&engine, &own->glass, &own->steps[0], options->q[index], count, h, points)) {
            status = jp_fail(call, JAMPA_FAILED, "the flow failed at q = %g", options->q[index]);
        }
        for (int i = 0; i < count && !status; i++) {
            own->values[index * options->h_count + order[i]] = unscaled(points[i], own->unit);
        }
        status = status || jp_engine_carry_on(&engine) ? status : JAMPA_CANCELLED;
    }
    jp_engine_close(&engine);
    return status;
}

static jampa_status prepare(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    grid *own = data;
    jampa_status status = solve(own, call);
    jp_engine engine;
    if (!jp_has_result(status) || jp_engine_open(&engine, call) != JAMPA_OK) {
        return jp_has_result(status) ? JAMPA_NO_MEMORY : status;
    }
    for (int j = 0; j < own->steps[0].layers; j++) {
        own->at_atom[j] = spread_at(own, &engine, jp_steps_q(&own->steps[0], j));
    }
    jp_engine_close(&engine);
    return status;
}

jampa_status jampa_cavity(const jampa_cavity_options *options, jampa_cavity_point *values,
                          jampa_cavity_point *errors, jampa_call *call) {
    grid own = {.options = options, .values = values, .errors = errors};
    jampa_status status = check(&own, call);
    if (status != JAMPA_OK) {
        return status;
    }
    own.order = malloc(options->h_count * sizeof *own.order);
    if (!own.order) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    gsl_sort_index(own.order, options->h, 1, options->h_count);
    jp_leg leg = {0};
    status = jp_leg_end(&leg, jp_for_each(1, prepare, &own, jp_leg_begin(&leg, call, 0, 0)));
    if (jp_has_result(status)) {
        status = jp_worse(status, jp_for_each(options->q_count, fill_row, &own, call));
    }
    free(own.order);
    return status;
}

jampa_cavity_options jampa_cavity_defaults(void) {
    return (jampa_cavity_options){.field = JP_DEFAULT_FIELD,
                                  .temperature = JP_DEFAULT_CAVITY_TEMPERATURE,
                                  .tolerance = JP_DEFAULT_CAVITY_TOLERANCE};
}
