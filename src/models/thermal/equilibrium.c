/* Starts from the replica-symmetric solution. Whenever the last atom of a solution breaks, the
 * engine goes on from the broken one, unless that gains too little to matter. */
#include "models/thermal/equilibrium.h"

#include "models/thermal/breaking.h"
#include "models/thermal/doubts.h"
#include "models/thermal/first_atom.h"
#include "models/thermal/one_state.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/pieces.h"
#include "parisi/resample.h"
#include "parisi/solve.h"

/* The phase is read off the solution, which a loose tolerance would leave too coarse. */
static const double loosest_tolerance = 1e-8;
static const double fixed_steps_tolerance = 1e-10;
static const double tightest_tolerance = 1e-12;
static const double roughest_tolerance = 1e-3;
/* A new atom that gains less than this share of the tolerance is taken to first order. */
static const double faint_share = 0.02;
static const double clear_distance = 0.3;
/* In the replicon. Past the second, the steps that gain are too far from the split to be reached.
 */
static const double near_transition = 3e-5, beyond_descent = 3;

typedef struct {
    jp_problem problem;
    jp_accuracy accuracy;
    jp_equilibrium *found;
    double replicon_noise;
    bool extrapolated; /* the observables are those of a ladder's limit */
    bool banded;       /* they are those of a band's end, though finer steps may show a gap there */
    jp_pocket well;    /* the state that is nearest to appearing; its u is 0 if there is none */
} quest;

static void take_one_state(quest *own, const jp_one_state *one) {
    const double nudge = 1e-5;
    const jp_gibbs *gibbs = jp_gibbs_of(&own->problem);
    jp_solution solution = {
        .value = one->value, .scale = one->scale, .steps = jp_one_state_steps(gibbs, one->u)};
    jp_observables *observables = &own->found->observables;
    *observables = jp_observe(&own->problem, &solution.steps);
    if (one->u > 0 && one->u < JP_FROZEN_U / 2) {
        /* At a transition the pull is flat, and rounding moves its root far. */
        jp_steps nudged = jp_one_state_steps(gibbs, one->u * (1 + nudge));
        jp_observables beside = jp_observe(&own->problem, &nudged);
        double slope = fmax(fabs(beside.state.pull - one->state.pull), DBL_EPSILON * nudge);
        double shift = (2 * fabs(one->state.pull) + 16 * DBL_EPSILON) / slope;
        jp_doubt_by(observables, shift, &beside);
        solution.blur = shift * nudge * one->u;
    }
    jp_answer_with(&own->found->answer, &solution,
                   (jp_estimate){one->value, 64 * DBL_EPSILON * one->scale});
    own->found->answer.structure = (jp_survey){0};
    own->replicon_noise = 2e-14 * (1 + 4 * one->u);
    /* With no field, overlaps of 0 always occur. Only the quadratic sphere's single state leaves
     * them. */
    bool quadratic = !gibbs->clock && gibbs->last_well == 0;
    bool unstable =
        own->problem.model.has_field
            ? gibbs->single_stability && gibbs->single_stability(gibbs->system, -expm1(-one->u)) < 0
            : !quadratic;
    if (one->u > 0 && unstable) {
        observables->state.last.replicon =
            fmin(observables->state.last.replicon, -2 * own->replicon_noise);
    }
}

typedef enum { HOLDS, NEW_STATE, SPLITS } verdict;

/* A step that has just opened where no band can lie is stable, but only by the square of its width,
 * which rounding can outweigh. */
static bool is_new_step(const jp_equilibrium *found) {
    const double narrow_u = 1e-3;
    const jp_steps *steps = &found->answer.steps;
    int last = steps->layers - 1;
    return jp_steps_atoms(steps) > 1 && found->observables.state.last.density < 0 &&
           steps->u[last] - steps->u[last - 1] < narrow_u;
}

static verdict try_to_break(quest *own, jp_new_atom *atom) {
    const jp_answer *answer = &own->found->answer;
    const jp_gibbs_state *state = &own->found->observables.state;
    bool splits = state->last.replicon < -own->replicon_noise && !is_new_step(own->found);
    bool banded = own->banded || jp_ends_in_band(&answer->structure, &answer->steps);
    /* Behind hard walls a survey does not look for wells. */
    bool may_have_well =
        own->problem.model.hard_walls || (own->well.u > 0 && own->well.promise > 0);
    if (banded && !(own->problem.model.rugged && may_have_well)) {
        return HOLDS;
    }
    if (splits) {
        jp_split_atom(&own->problem, &answer->steps, state, atom);
    }
    /* A clear split opens a well of its own, which is no guide to the solution. */
    bool is_clear = splits && state->last.breakpoint < 1 && atom->distance > clear_distance;
    if (!is_clear && (jp_steps_atoms(&answer->steps) == 1 || own->problem.model.rugged)) {
        jp_well well = jp_find_well(&own->problem, &answer->steps);
        int last = answer->steps.layers - 1;
        double reach = splits && state->last.breakpoint < 1
                           ? 10 * (atom->steps.u[last + 1] - answer->steps.u[last])
                           : 0;
        bool apart = isfinite(well.depth) && well.u > answer->steps.u[last] + reach;
        if (apart) {
            own->well = (jp_pocket){.u = well.u,
                                    .promise = well.depth * jp_steps_jump(&answer->steps, last)};
        }
        if (apart && well.depth > 0) {
            jp_fill_well(&own->problem, &answer->steps, well, atom);
            return NEW_STATE;
        }
    }
    return splits && !banded ? SPLITS : HOLDS;
}

/* Newton's method needs no gain that shows, only the gradient. */
static void take_light_state(quest *own, const jp_new_atom *atom) {
    const double steepness = 50;
    jp_answer *answer = &own->found->answer;
    answer->structure.flat[answer->steps.layers - 1] = true;
    jp_observables *observables = &own->found->observables;
    answer->steps = atom->steps;
    own->well.u = 0;
    if (own->extrapolated) {
        /* The limit of the bands stands, and the state changes it to first order. */
        jp_observables parent = jp_observe(&own->problem, &own->found->parent);
        jp_observables child = jp_observe(&own->problem, &answer->steps);
        jp_doubt_by(&parent, 3, &child);
        observables->of[JP_ENTROPY].error += parent.of[JP_ENTROPY].error;
        observables->of[JP_MAGNETISATION].error += parent.of[JP_MAGNETISATION].error;
        observables->of[JP_OVERLAP].value = child.of[JP_OVERLAP].value;
        observables->of[JP_OVERLAP].error += steepness * atom->distance;
        observables->state = child.state;
    } else {
        *observables = jp_observe_minimum(&own->problem, &answer->steps);
    }
    int last = answer->steps.layers - 1;
    double growth = jp_steps_jump(&answer->steps, last) / jp_steps_jump(&atom->steps, last);
    answer->value -= growth * atom->gain;
    answer->error += growth * atom->gain;
    answer->steps_error += growth * atom->distance;
}

static void take_faint_split(quest *own, const jp_new_atom *atom) {
    jp_answer *answer = &own->found->answer;
    jp_observables *observables = &own->found->observables;
    jp_observables parent = *observables;
    observables->of[JP_OVERLAP].value += exp(-answer->steps.u[answer->steps.layers - 1]) -
                                         exp(-atom->steps.u[atom->steps.layers - 1]);
    double second_order = 10 * sqrt(atom->distance) / fabs(1 - parent.state.last.breakpoint);
    double rounding = 2 * own->replicon_noise / atom->distance;
    /* The new atom is put at a band's edge, which a fixed number of steps falls short of. */
    bool falls_short = own->accuracy.steps != JAMPA_STEPS_FULL && parent.state.last.density > 0;
    jp_doubt_by(observables, fmin(second_order + rounding + falls_short, 3), &parent);
    jp_doubt_by_gain(observables, jp_gibbs_of(&own->problem)->load, atom->gain, atom->distance);
    answer->structure.flat[answer->steps.layers - 1] = !(parent.state.last.density > 0);
    answer->value -= atom->gain / 2;
    answer->error += 3 * atom->gain;
    answer->steps = atom->steps;
    /* The new step stands for the breakpoint, all across it. */
    int last = atom->steps.layers - 1;
    double x = atom->steps.y[last - 1] / atom->steps.y[last];
    double rise = fabs(parent.state.last.density) * jp_steps_width(&atom->steps, last - 1);
    double slip = (fabs(x - parent.state.last.breakpoint) + 2 * rise) / x;
    answer->steps_error += fmin(slip + second_order * second_order, 1);
}

static void inspect(const jp_ladder *ladder, void *data) {
    quest *own = data;
    own->extrapolated = jp_ladder_survey(ladder)->bands > 0;
    own->banded = jp_ends_in_band(jp_ladder_survey(ladder), &jp_ladder_top(ladder)->steps);
    own->well = jp_ladder_survey(ladder)->well;
    if (own->extrapolated) {
        own->found->observables = jp_observe_limit(ladder);
    }
    if (own->accuracy.inspect) {
        own->accuracy.inspect(ladder, own->accuracy.inspected);
    }
}

/* A ladder only adds steps, so it must start with fewer than an order parameter holds. */
static void thin_bands(const jp_model *model, const jp_survey *survey, jp_steps *steps) {
    enum { FEW_ATOMS = 6 };
    for (int b = survey->bands; b-- > 0;) {
        if (survey->band[b].count > FEW_ATOMS) {
            jp_resample_band(model, steps, survey->band[b], FEW_ATOMS);
        }
    }
}

static jampa_status descend_from(quest *own, const jp_new_atom *atom, double tolerance) {
    jp_equilibrium *found = own->found;
    bool full = own->accuracy.steps == JAMPA_STEPS_FULL;
    jp_steps starts[] = {atom->steps, found->answer.steps};
    if (full && own->accuracy.detailed) {
        thin_bands(&own->problem.model, &found->answer.structure, &starts[0]);
    }
    /* Quadrature must be fine enough to show what the atom gains. */
    tolerance = fmin(tolerance, fmax(atom->gain / found->answer.scale / 10, tightest_tolerance));
    jp_question question = {.model = own->problem.model,
                            .load = NAN,
                            .ansatz = JAMPA_ANSATZ_PARISI,
                            .steps = full ? JAMPA_STEPS_FULL : own->accuracy.steps + 1,
                            .tolerance = tolerance,
                            .starts = starts,
                            .start_count = 2,
                            .inspect = inspect,
                            .inspected = own,
                            .detailed = own->accuracy.detailed};
    jampa_status status = jp_solve_on(own->problem.engine, &question, &found->answer);
    /* Right at a threshold the finest steps may be too thin to integrate. Fewer still give a value,
     * with its error. */
    while (status == JAMPA_FAILED && full && (question.tolerance *= 30) < roughest_tolerance) {
        status = jp_solve_on(own->problem.engine, &question, &found->answer);
    }
    if (jp_has_result(status) && !own->extrapolated) {
        found->observables = jp_observe_minimum(&own->problem, &found->answer.steps);
    }
    if (jp_has_result(status)) {
        jp_doubt_faint_features(&found->answer, &found->observables, own->problem.model.has_field);
    }
    own->replicon_noise = 1e-10;
    return jp_has_result(status) ? JAMPA_OK : status;
}

/* Where rare fields unsettle a volume, its split soon gains much more than its first order. Says
 * whether a descent has dealt with it. One that fails or keeps no new atom changes nothing. */
static bool descend_if_understated(quest *own, const jp_new_atom *atom, double tolerance,
                                   jampa_status *status) {
    const jp_model *model = &own->problem.model;
    if (!(model->hard_walls && model->rugged && atom->distance > near_transition &&
          atom->distance < beyond_descent)) {
        return false;
    }
    quest before = *own;
    jp_equilibrium found = *own->found;
    *status = descend_from(own, atom, tolerance);
    bool kept = jp_steps_atoms(&own->found->answer.steps) > jp_steps_atoms(&found.answer.steps);
    if (*status == JAMPA_FAILED || (*status == JAMPA_OK && !kept)) {
        *own = before;
        *own->found = found;
        return false;
    }
    return true;
}

static jampa_status break_symmetry(quest *own) {
    enum { MOST_ROUNDS = 4 };
    jp_answer *answer = &own->found->answer;
    bool full = own->accuracy.steps == JAMPA_STEPS_FULL;
    double tolerance =
        fmin(own->accuracy.tolerance, full ? loosest_tolerance : fixed_steps_tolerance);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int atoms = jp_steps_atoms(&answer->steps);
        bool has_room = full || atoms <= own->accuracy.steps;
        jp_new_atom atom;
        verdict kind = has_room || round == 0 ? try_to_break(own, &atom) : HOLDS;
        own->found->single_state = round == 0 && kind == HOLDS;
        if (kind == HOLDS || !has_room) {
            break;
        }
        own->found->parent = answer->steps;
        /* A new state's gain is with the other atoms held, and may grow far once they move. */
        double slight = (kind == NEW_STATE && !own->extrapolated) || own->accuracy.detailed
                            ? tightest_tolerance
                            : fmax(tolerance, tightest_tolerance);
        bool faint = atom.gain < faint_share * slight * answer->scale;
        jampa_status status = JAMPA_OK;
        if (!faint) {
            status = descend_from(own, &atom, tolerance);
        } else if (kind == NEW_STATE || !descend_if_understated(own, &atom, tolerance, &status)) {
            own->found->faint = true;
            (kind == NEW_STATE ? take_light_state : take_faint_split)(own, &atom);
            break;
        }
        if (status != JAMPA_OK || jp_steps_atoms(&answer->steps) <= atoms) {
            return status;
        }
    }
    return JAMPA_OK;
}

static void describe(const quest *own) {
    const jp_model *model = &own->problem.model;
    jp_equilibrium *found = own->found;
    if (own->accuracy.steps == JAMPA_STEPS_FULL) {
        jp_doubt_band_end(&found->answer, &found->observables);
    }
    if (own->extrapolated) {
        jp_doubt_nearby_state(&found->answer, &found->observables, &own->problem, own->well,
                              own->accuracy.tolerance);
    }
    found->first_q_error =
        jp_place_first_atom(&own->problem, found->observables.of[JP_MAGNETISATION], &found->answer);
    jp_question asked = {.model = *model, .load = NAN, .steps = own->accuracy.steps};
    jp_pieces_of(&asked, &found->answer, jp_gibbs_cap(jp_gibbs_of(&own->problem)), &found->pieces);
    jampa_piece *first = &found->pieces.piece[0];
    first->q_error += found->first_q_error;
    /* With no field, overlaps of 0 always occur. */
    if (first->kind == JAMPA_BAND && !model->has_field) {
        first->from = 0;
        first->one_minus_from = 1;
    }
    if (own->accuracy.detailed) {
        jp_height_errors(&own->problem, &found->answer, found->height_error);
    }
}

jampa_status jp_equilibrate(const jp_gibbs *gibbs, jp_accuracy accuracy, jp_equilibrium *found,
                            jampa_call *call) {
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    quest own = {.problem = jp_gibbs_problem(gibbs, &engine), .accuracy = accuracy, .found = found};
    jp_one_state one = jp_find_one_state(&own.problem, false);
    found->faint = false;
    if (isfinite(one.value)) {
        take_one_state(&own, &one);
        status = break_symmetry(&own);
    } else {
        status = jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
    }
    if (status == JAMPA_OK) {
        describe(&own);
    }
    jp_engine_close(&engine);
    return status ? status
                  : jp_check_tolerance(found->answer.error, found->answer.scale, accuracy.tolerance,
                                       call);
}
