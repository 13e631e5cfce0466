/* The entropy and the magnetisation are derivatives of the value, so a band of n atoms leaves them
 * short by the same series, from n⁻⁴. The last atom lies n⁻² inside the band's edge. But the edge
 * is where the replicon vanishes, and that gives it to n⁻⁴ too, once the steps resolve the
 * temperature. */
#include "models/thermal/observables.h"

static const double weak_field_u = 0.01;
/* The last move of a descent leaves the square of its length, which this makes negligible. */
static const double settled_blur = 3e-4;

jp_observables jp_observe(const jp_problem *problem, const jp_steps *steps) {
    const jp_gibbs *gibbs = jp_gibbs_of(problem);
    jp_evaluation at;
    jp_gibbs_state state = jp_gibbs_observe(problem, steps, &at);
    double noise = 100 * (exp(-problem->depth) + DBL_EPSILON);
    double overlap = jp_steps_q(steps, steps->layers - 1);
    /* Very near q = 1 the value hardly feels the last atom, and may leave it short of its place. */
    double implied = 1 / (1 + exp(-state.pull) / expm1(steps->u[steps->layers - 1]));
    double unsettled = overlap > 0 ? 2 * fabs(implied - overlap) : 0;
    /* The reaction term is a difference of two of this size. */
    double reaction =
        gibbs->stiffness * gibbs->load * gibbs->load * exp(-steps->u[steps->layers - 1]);
    return (jp_observables){
        {{state.entropy, noise * (1 + fabs(state.entropy)) + 8 * DBL_EPSILON * reaction},
         {state.magnetisation, state.magnetisation == 0 ? 0 : noise},
         {overlap, overlap == 0 ? 0 : noise + unsettled}},
        state};
}

void jp_doubt_by(jp_observables *own, double factor, const jp_observables *other) {
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        own->of[n].error += factor * fabs(own->of[n].value - other->of[n].value);
    }
}

/* The value is stationary and the observables are not, so they need more moves than it does. */
static jp_steps polish(const jp_problem *problem, const jp_steps *steps, double blur) {
    enum { MOST_PASSES = 4 };
    jp_solution solution = {.steps = *steps, .blur = blur};
    for (int pass = 0; pass < MOST_PASSES && solution.blur > settled_blur * (pass ? 10 : 1);
         pass++) {
        jp_solution next = solution;
        jp_descend_further(problem, fmax(exp(-problem->depth), DBL_EPSILON / 100), &next);
        if (!isfinite(next.value) || next.steps.layers != steps->layers ||
            jp_steps_pinned(&next.steps) != jp_steps_pinned(steps)) {
            break;
        }
        solution = next;
    }
    return solution.steps;
}

jp_observables jp_observe_minimum(const jp_problem *problem, jp_steps *steps) {
    *steps = polish(problem, steps, 1);
    jp_observables before = jp_observe(problem, steps);
    *steps = polish(problem, steps, 1);
    jp_observables found = jp_observe(problem, steps);
    jp_doubt_by(&found, 4, &before);
    return found;
}

enum { MOST_POINTS = 5 };

/* A band's part of each observable against its size, from the top rung downwards. */
typedef struct {
    int points, atoms;
    bool meets_cap;
    double x[MOST_POINTS], part[JP_OBSERVABLES][MOST_POINTS];
} series;

static void extend(series *band, int removed, const jp_observables *fine,
                   const jp_observables *coarse) {

    int at = MOST_POINTS - ++band->points;
    band->atoms -= removed;
    band->x[at] = jp_band_fineness(band->atoms, band->meets_cap);
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        band->part[n][at] =
            removed ? band->part[n][at + 1] + coarse->of[n].value - fine->of[n].value : 0;
    }
}

/* The band that this rung refined, or −1 if it changed the solution's shape. */
static int refined_band(const jp_rung *rung) {
    int grown = -1;
    for (int b = 0; b < rung->survey.bands && rung[-1].survey.bands == rung->survey.bands; b++) {
        if (rung->survey.band[b].count > rung[-1].survey.band[b].count) {
            grown = b;
        }
    }
    return grown;
}

/* To where the replicon is back at 0, if the last atom would split. */
static void move_to_edge(jp_observables *found) {
    const jp_gibbs_state *state = &found->state;
    if (state->last.replicon < 0 && state->last.breakpoint < 1) {
        jp_estimate *overlap = &found->of[JP_OVERLAP];
        double rise =
            -state->last.replicon / (state->last.restoring * (1 - state->last.breakpoint));
        overlap->value += fmin(rise, 1 - overlap->value);
    }
}

static bool meets_cap(const jp_rung *rung, int b) {
    return jp_is_cap(&rung->solution.steps,
                     rung->survey.band[b].first + rung->survey.band[b].count - 1);
}

static jp_observables observe_rung(const jp_ladder *ladder, const jp_rung *rung) {
    const jp_rung *top = &ladder->rung[ladder->rungs - 1];
    const jp_solution *solution = &rung->solution;
    /* The magnetisation feels a first atom near 0 long before the value does. */
    bool weak_field = ladder->problem.model.has_field && solution->steps.u[1] < weak_field_u;
    jp_problem problem =
        weak_field ? jp_gibbs_problem(jp_gibbs_of(&ladder->problem), ladder->problem.engine)
                   : ladder->problem;
    jp_steps steps = polish(&problem, &solution->steps, solution->blur);
    jp_observables found = jp_observe(&problem, &steps);
    if (meets_cap(top, top->survey.bands - 1)) {
        move_to_edge(&found);
    }
    return found;
}

static void add_rest(jp_observables *limit, const series *band) {
    const double unevenness = 3;
    int first = MOST_POINTS - band->points;
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        bool slow = n == JP_OVERLAP && band->meets_cap &&
                    limit->state.last.replicon < -JP_RESOLVED_REPLICON;
        double power = slow ? 2 : 4;
        jp_estimate rest =
            jp_richardson(band->points, band->x + first, band->part[n] + first, power);
        rest.error *= unevenness;
        /* Noise can wreck a fit through close points, but not the leading term through the outer
         * two. */
        double leading =
            band->part[n][first] / (1 - pow(band->x[first] / band->x[MOST_POINTS - 1], power));
        rest = band->points > 3 && rest.error > 20 * fabs(leading)
                   ? (jp_estimate){leading, 20 * fabs(leading)}
                   : rest;
        limit->of[n].value += rest.value;
        limit->of[n].error += rest.error;
    }
}

jp_observables jp_observe_limit(const jp_ladder *ladder, const jp_observables *before) {
    const jp_rung *rung = &ladder->rung[ladder->rungs - 1];
    int bands = rung->survey.bands;
    jp_observables limit = observe_rung(ladder, rung);
    series all[JP_MOST_BANDS];
    for (int b = 0; b < bands; b++) {
        all[b] = (series){.atoms = rung->survey.band[b].count, .meets_cap = meets_cap(rung, b)};
        extend(&all[b], 0, NULL, NULL);
    }
    jp_observables fine = limit;
    for (; rung > ladder->rung; rung--) {
        int b = refined_band(rung);
        int removed =
            jp_steps_atoms(&rung->solution.steps) - jp_steps_atoms(&rung[-1].solution.steps);
        if (b < 0 || removed < 1 || all[b].atoms - removed < 2 || all[b].points == MOST_POINTS) {
            break;
        }
        jp_observables coarse = observe_rung(ladder, rung - 1);
        extend(&all[b], removed, &fine, &coarse);
        fine = coarse;
    }
    bool unrefined = false;
    for (int b = 0; b < bands; b++) {
        unrefined = unrefined || all[b].points < 2;
        if (all[b].points > 1) {
            add_rest(&limit, &all[b]);
        }
    }
    if (unrefined) {
        /* What is left of a band is less than what its last atom did. */
        jp_observables coarse = *before;
        move_to_edge(&coarse);
        coarse = rung > ladder->rung ? observe_rung(ladder, rung - 1) : coarse;
        fine.of[JP_ENTROPY].error = fine.of[JP_MAGNETISATION].error = fine.of[JP_OVERLAP].error = 0;
        jp_doubt_by(&fine, 2, &coarse);
        /* But that atom may have done far more than make the band. What is left to gain is at least
         * quadratic in the distance from a transition, which bounds its slope. */
        const double steepness = 10;
        fine.of[JP_ENTROPY].error =
            fmin(fine.of[JP_ENTROPY].error, steepness * sqrt(ladder->limit.error));
        for (int n = 0; n < JP_OBSERVABLES; n++) {
            limit.of[n].error += fine.of[n].error;
        }
    }
    return limit;
}
