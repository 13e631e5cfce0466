/* The unit vectors along which the patterns have variance r² form a shell, and are a perceptron at
 * margin σ/r. Nearly all solutions lie on the shell that holds most. Zero eigenvalues are raised to
 * a floor, far below any r² that can be best. */
#include "models/thermal/shell_volume.h"

#include "models/constraints/coloured_functional.h"
#include "models/constraints/shell_search.h"
#include "models/thermal/one_state.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/pieces.h"
#include "parisi/solve.h"

#include <stdlib.h>

typedef struct {
    jp_excess_law narrow, wide;
    double margin; /* over the least standard deviation */
    double alpha;
    jp_accuracy accuracy;
    jp_engine engine;
    jampa_status status;
    jp_coloured_shell shell; /* the one in hand, with its measure and its threshold */
    jp_gibbs gibbs;
    jp_answer end;
    jp_shell_room *room; /* from the last evaluation */
    jp_solutions tried, *best;
    double best_place;
} shells;

static jp_terms terms(const jp_gibbs *gibbs, const jp_layers *layers, jp_gibbs_state *state) {
    const shells *all = gibbs->system;
    const jp_shell_room *own = all->room;
    jp_measure_shell(&all->shell, layers, all->room);
    jp_room room = {own->functional, own->size, own->spread, own->moments};
    return jp_volume_terms(&all->shell.perceptron, all->alpha, layers, &room, state);
}

static double variance_by(const void *system, double q) {
    (void)system;
    return q;
}

static jp_problem enter_shell(shells *all, double place) {
    bool wide = 1 / (1 + exp(-place)) > all->narrow.mean;
    all->shell = jp_shell_at(wide ? &all->wide : &all->narrow, all->margin, place);
    all->gibbs = jp_volume_gibbs(&all->shell.perceptron, all->alpha);
    if (isfinite(place)) {
        all->gibbs.terms = terms;
        all->gibbs.clock = variance_by;
        all->gibbs.system = all;
    }
    return jp_gibbs_problem(&all->gibbs, &all->engine);
}

/* Any overlap gives a bound. Past the threshold it runs to 1, and the slope is still a guide. */
static jp_flat_shell bound_shell(void *data, double place) {
    shells *all = data;
    jp_problem problem = enter_shell(all, place);
    all->gibbs.last_well = 0;
    jp_one_state one = jp_find_one_state(&problem, true);
    jp_steps steps = jp_one_state_steps(&all->gibbs, one.u);
    return (jp_flat_shell){{.value = one.value},
                           jp_shell_slope(&problem, &steps, &all->shell, all->margin) > 0};
}

static jampa_status find_end(void *data, int steps, double tolerance, jp_estimate *end,
                             jampa_call *call) {
    shells *all = data;
    jp_question question = {.model = jp_coloured_model(&all->shell),
                            .load = NAN,
                            .ansatz = JAMPA_ANSATZ_PARISI,
                            .steps = steps,
                            .tolerance = tolerance,
                            .s = 1};
    jampa_status status = jp_solve(&question, &all->end, call);
    *end = (jp_estimate){all->end.value, all->end.error};
    return jp_has_result(status) ? JAMPA_OK : status;
}

/* The entropy's slope, over the constraints' term, is that of the logarithm of the load which has
 * that entropy. So where a shell has no solutions, its threshold carries the slope on. */
static bool try_shell(void *data, double place, jp_solved_shell *solved) {
    shells *all = data;
    jp_problem problem = enter_shell(all, place);
    all->status =
        jp_find_solutions(&all->gibbs, all->accuracy, find_end, all, &all->tried, all->engine.call);
    if (!jp_has_result(all->status)) {
        return false;
    }
    bool unsat = all->tried.unsat;
    const jp_answer *answer = unsat ? &all->end : &all->tried.equilibrium.answer;
    if (!unsat && (all->best->unsat || answer->value > all->best->equilibrium.answer.value)) {
        *all->best = all->tried;
        all->best_place = place;
    }
    problem.model = unsat ? jp_coloured_model(&all->shell) : problem.model;
    double margin = all->shell.perceptron.start;
    double leverage = (1 + margin * margin) / (1 + exp(-place));
    *solved = (jp_solved_shell){
        .value = unsat ? -INFINITY : answer->value,
        .error = unsat ? fmax(all->alpha - answer->value, 0) : answer->error / 10,
        .rounding = 4 * DBL_EPSILON * answer->scale,
        .slope =
            isinf(place) ? 0 : jp_shell_slope(&problem, &answer->steps, &all->shell, all->margin),
        .slope_doubt = fabs(answer->bound - answer->value) * leverage + 1e-10 * answer->scale,
        .unit = answer->scale};
    return true;
}

/* From the overlaps of the patterns' values to those of the unit vectors. */
static void take_own_overlaps(shells *all, double place_error) {
    jp_equilibrium *found = &all->best->equilibrium;
    jp_answer *answer = &found->answer;
    jp_steps *steps = &answer->steps;
    jp_problem problem = enter_shell(all, all->best_place);
    jp_evaluation at;
    jp_evaluate(&problem, steps, 0, &at);
    const double *rise = all->room->rise;
    int last = steps->layers - 1;
    jp_estimate *overlap = &found->observables.of[JP_OVERLAP];
    double beyond = overlap->value - jp_steps_q(steps, last);
    double rest = 0;
    for (int j = last; j > 0; j--) {
        rest += rise[j];
        steps->u[j] = -log(rest);
    }
    double q = 0;
    for (int j = 1; j <= last && q + rise[j - 1] < 0.5; j++) {
        q += rise[j - 1];
        steps->u[j] = -log1p(-q);
    }
    q = jp_steps_q(steps, last);
    /* The entropy is stationary in the shell, and the overlaps are not. */
    double margin = all->shell.perceptron.start;
    double doubt = (4 + 2 * margin * margin) * place_error / (1 + exp(-all->best_place)) + 1e-9;
    answer->steps_error += doubt;
    /* Nor are they extrapolated. They lack up to six times as much as the entropy of the steps. */
    doubt += 15 * (fabs(answer->bound - answer->value) + answer->error);
    *overlap = (jp_estimate){q + beyond * all->room->last_rate,
                             overlap->error * all->room->last_rate + doubt * q * rise[last]};
    bool full = all->accuracy.steps == JAMPA_STEPS_FULL;
    jp_question asked = {.model = problem.model, .load = NAN, .steps = full ? JAMPA_STEPS_FULL : 0};
    jp_pieces_of(&asked, answer, 1, &found->pieces);
}

/* Half way from the mean eigenvalue to the greatest. The best shell starts at the mean, at α = 0.
 */
static double top_place(const jp_spectrum *spectrum) {
    double sum = 0;
    for (size_t i = 0; i < spectrum->count; i++) {
        sum += fmax(spectrum->values[i] - spectrum->least, 0) / spectrum->least;
    }
    double mean = sum / (double)spectrum->count;
    return log(
        fmin(1.5 * mean, (mean + (spectrum->greatest - spectrum->least) / spectrum->least) / 2));
}

static void search(shells *all, const jp_spectrum *spectrum) {
    const double free_margin = 12; /* from here on a narrower shell only loses room */
    if (all->narrow.mean == 0) {
        try_shell(all, -INFINITY, &(jp_solved_shell){0});
        return;
    }
    double top = top_place(spectrum);
    double room = all->margin * all->margin / (free_margin * free_margin) - 1;
    double last = room > 0 ? log(room) : fmin(jp_last_shell(spectrum, all->margin), top - 2);
    jp_shell_peak peak =
        jp_search_shells(&(jp_shell_search){bound_shell, try_shell, all, top, last});
    if (jp_has_result(all->status) && !all->best->unsat) {
        jp_answer *answer = &all->best->equilibrium.answer;
        answer->error += fmax(peak.highest - answer->value, 0);
        take_own_overlaps(all, peak.place_error);
    }
}

jampa_status jp_shell_volume(const jampa_patterns *patterns, double margin, double alpha,
                             jp_accuracy accuracy, jp_solutions *solutions, jampa_call *call) {
    jp_spectrum spectrum = jp_spectrum_of(patterns->spectrum, patterns->spectrum_size);
    double floor = JP_SPECTRUM_FLOOR * spectrum.greatest;
    spectrum.least = spectrum.rank < spectrum.count ? floor : fmax(spectrum.least, floor);
    shells *all = calloc(1, sizeof *all);
    if (!all) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    jp_excess_law_of(&spectrum, false, &all->narrow);
    jp_excess_law_of(&spectrum, true, &all->wide);
    all->margin = margin / sqrt(spectrum.least);
    all->alpha = alpha;
    all->accuracy = accuracy;
    all->accuracy.tolerance *= 0.7; /* the rest is for the peak's place */
    all->room = &(jp_shell_room){0};
    all->best = solutions;
    solutions->unsat = true;
    jampa_status status = jp_engine_open(&all->engine, call);
    if (status == JAMPA_OK) {
        search(all, &spectrum);
        status = all->engine.cancelled ? JAMPA_CANCELLED : all->status;
        jp_engine_close(&all->engine);
    }
    free(all);
    if (!jp_has_result(status) || solutions->unsat) {
        return jp_has_result(status) ? JAMPA_OK : status;
    }
    const jp_answer *answer = &solutions->equilibrium.answer;
    return jp_check_tolerance(answer->error, jp_logarithm_scale(answer->value, answer->scale),
                              accuracy.tolerance, call);
}
