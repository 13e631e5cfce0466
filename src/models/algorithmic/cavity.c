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
static const double loosest_algorithmic_tolerance = 1e-9;
static const double unsettled_steps = 1e-6;

typedef struct {
    const jampa_cavity_options *options;
    jampa_cavity_point *values, *errors;
    jp_glass glass;
    double unit;
    size_t *order; /* of rising h */
    int solutions;
    jp_staircase stairs[JP_KEPT_MINIMA];        /* the finest first */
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

/* The energy is stationary in y, so it leaves y this loose even where all the minima agree. */
static double blur_of(double energy_error) {
    return 0.1 * sqrt(energy_error);
}

static bool shares_a_band(const jp_survey *coarse, const jp_survey *fine) {
    for (int b = 0; b < fine->bands && coarse->bands == fine->bands; b++) {
        if (coarse->band[b].count >= fine->band[b].count) {
            return true;
        }
    }
    return false;
}

/* A rung refines one band, so the last that is kept goes back until all are coarser. */
static void keep_rungs(const jp_ladder *ladder, void *data) {
    grid *own = data;
    int most = jp_ladder_survey(ladder)->bands ? JP_KEPT_MINIMA : 1;
    for (own->solutions = 0; own->solutions < most && own->solutions < ladder->rungs;
         own->solutions++) {
        const jp_rung *rung = &ladder->rung[ladder->rungs - 1 - own->solutions];
        while (own->solutions + 1 == JP_KEPT_MINIMA && rung > ladder->rung &&
               shares_a_band(&rung->survey, jp_ladder_survey(ladder))) {
            rung--;
        }
        jp_make_staircase(&rung->solution.steps, &rung->survey, &own->stairs[own->solutions]);
    }
}

static jampa_status solve_warm(grid *own, jampa_call *call) {
    jp_gibbs gibbs =
        jp_glass_gibbs(&own->glass, JAMPA_SPINS_ISING, own->unit / own->options->temperature);
    jp_equilibrium found;
    jp_accuracy accuracy = {JAMPA_STEPS_FULL, fmin(own->options->tolerance, loosest_tolerance),
                            false, keep_rungs, own};
    jampa_status status = jp_equilibrate(&gibbs, accuracy, &found, call);
    /* A few steps have no coarser ones to tell their error. If they have not settled, a second run
     * with finer quadrature tells it. */
    bool twice = jp_has_result(status) && !found.answer.structure.bands && !found.faint &&
                 found.answer.steps_error > unsettled_steps;
    jp_steps first = twice ? found.answer.steps : (jp_steps){0};
    if (twice) {
        accuracy.detailed = true;
        status = jp_equilibrate(&gibbs, accuracy, &found, call);
    }
    if (jp_has_result(status)) {
        bool grown = found.answer.structure.bands || found.faint;
        if (own->solutions < 2 && (grown || twice)) {
            jp_make_staircase(grown ? &found.parent : &first, &(jp_survey){0}, &own->stairs[1]);
            own->solutions = 2;
        }
        own->solutions += own->solutions == 0;
        jp_make_staircase(&found.answer.steps, &found.answer.structure, &own->stairs[0]);
        own->blur = own->solutions > 1 ? blur_of(found.answer.error) : found.answer.steps_error;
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
    own->blur =
        own->solutions > 1 ? blur_of(ground.error) : ground.steps_error + sqrt(ground.error);
    if (!own->options->algorithmic || jp_steps_atoms(&ground.steps) == 0) {
        return jp_check_tolerance(ground.error, ground.scale, own->options->tolerance, call);
    }
    jp_ising_reach reach;
    status = jp_find_ising_reach(&own->glass, &ground.steps,
                                 fmin(own->options->tolerance, loosest_algorithmic_tolerance),
                                 &reach, call);
    for (own->solutions = 0; status == JAMPA_OK && own->solutions < JP_KEPT_MINIMA;
         own->solutions++) {
        jp_make_staircase(&reach.minima[own->solutions], NULL, &own->stairs[own->solutions]);
    }
    own->blur = status ? 0 : blur_of(reach.value.error);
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
    enum { NARROW = 3, PROBES = NARROW + 7 };
    const jampa_cavity_point unknown = {NAN, NAN, NAN, NAN};
    double width = sqrt(jp_xi(&own->glass, 1, 1) - jp_xi(&own->glass, 1, q)) +
                   own->options->temperature / own->unit;
    double h[PROBES];
    /* Where ξ″ is small, φ bends within its root of h = 0. */
    double narrow = fmin(sqrt(jp_xi(&own->glass, 2, q)), width / 25);
    for (int i = 0; i < PROBES; i++) {
        int n = i - NARROW + 1;
        h[i] = n < 1 ? (narrow + DBL_EPSILON / 25) * i * i / 2
                     : (width + DBL_EPSILON) * n * (n + 2) / 30;
    }
    jampa_cavity_point fine[PROBES], coarse[PROBES], most = {0};
    for (int s = 0; s < own->solutions; s++) {
        if (!jp_phi_at(engine, &own->glass, &own->stairs[s], q, PROBES, h, s ? coarse : fine)) {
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

/* Whether so little variance lies between q and an atom that it may be on either side. */
static bool is_adrift(const jp_glass *glass, const jp_steps *steps, int atom, double q) {
    const double idle_share = 1e-6;
    double between = fabs(jp_xi(glass, 1, q) - jp_xi(glass, 1, jp_steps_q(steps, atom)));
    return (atom > 0 || jp_has_field(glass)) && between < idle_share * jp_xi(glass, 1, 1);
}

/* A staircase crosses the curve, so two can agree by chance. It is furthest off at its atoms. */
static jampa_cavity_point error_at(const grid *own, jp_engine *engine, double q) {
    const double caution = 2;
    const jp_steps *steps = &own->stairs[0].steps;
    const bool *in_band = own->stairs[0].in_band;
    int j = jp_layer_at(steps, q);
    jampa_cavity_point most = spread_at(own, engine, q);
    double y_error = most.y;
    for (int atom = j; atom <= j + 1 && atom < steps->layers && q < 1 && !isnan(most.phi); atom++) {
        double reach =
            atom ? 2 * fmin(jp_steps_width(steps, atom - 1), jp_steps_width(steps, atom)) : 0;
        bool near = fabs(q - jp_steps_q(steps, atom)) < reach;
        if (near || in_band[j]) {
            widen(&most, own->at_atom[atom], (jampa_cavity_point){0});
        }
        if (in_band[atom] && (atom == 0 || in_band[atom - 1])) {
            y_error = fmax(y_error, own->at_atom[atom].y);
        } else if ((own->solutions > 1 && near) || is_adrift(&own->glass, steps, atom, q)) {
            y_error = fmax(y_error, fabs(jp_steps_jump(steps, atom)) / caution);
        }
    }
    bool interacts = jp_xi(&own->glass, 2, 1) > 0;
    bool diverges =
        j + 1 == steps->layers ? !steps->capped && interacts : j == 0 && steps->y[0] > steps->y[1];
    /* With no term of p = 2, φ″ diverges at q = 0 and h = 0 along with y. */
    most.phi_hh = diverges && j == 0 && jp_xi(&own->glass, 2, 0) == 0 ? NAN : most.phi_hh;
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
        if (!jp_phi_at(&engine, &own->glass, &own->stairs[0], options->q[index], count, h,
                       points)) {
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
    const jp_steps *finest = &own->stairs[0].steps;
    for (int s = 0; s < own->solutions && !finest->capped; s++) {
        if (!jp_find_tail(&engine, &own->glass, &own->stairs[s])) {
            status = jp_fail(call, JAMPA_FAILED, "the flow failed for this input");
        }
    }
    for (int j = 0; j < finest->layers && jp_has_result(status); j++) {
        own->at_atom[j] = spread_at(own, &engine, jp_steps_q(finest, j));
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
