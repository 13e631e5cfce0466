#include "models/thermal/doubts.h"

/* A survey cannot tell a gap at a band's end from a step, until the steps are narrower than it. */
static bool hides_last_gap(const jp_answer *answer, const jp_observables *observables) {
    const jp_stability *last = &observables->state.last;
    return jp_ends_in_band(&answer->structure, &answer->steps) &&
           (answer->structure.flat[answer->steps.layers - 2] ||
            (fabs(last->replicon) < JP_RESOLVED_REPLICON && !(last->density > 0)));
}

/* A feature too faint for the value can still show in its derivatives. The place of a first atom
 * near 0 changes the value at the fourth order in the field, and the magnetisation at the third. */
void jp_doubt_faint_features(const jp_answer *answer, jp_observables *observables, bool has_field) {
    const double unsettled_u = 1e-4;
    jp_estimate *of = observables->of;
    /* An atom in a dip would take a weight of up to this many times its depth. */
    const double softest = 5e4;
    double left_out = answer->structure.ignored + answer->structure.too_shallow;
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        of[n].error +=
            of[n].value != 0 ? (10 * answer->error + softest * left_out) / answer->scale : 0;
    }
    const jp_steps *steps = &answer->steps;
    double u = jp_steps_pinned(steps) ? 0 : steps->u[1];
    double magnetisation = of[JP_MAGNETISATION].value;
    if (has_field && u < unsettled_u) {
        of[JP_MAGNETISATION].error +=
            fmin(magnetisation * (u + 1e3 * magnetisation * magnetisation),
                 10 * answer->error / magnetisation);
    }
}

void jp_doubt_band_end(jp_answer *answer, jp_observables *observables) {
    const jp_steps *steps = &answer->steps;
    jp_survey *structure = &answer->structure;
    const jp_gibbs_state *state = &observables->state;
    int last = steps->layers - 1;
    /* A last band of a few atoms is far from its limit, if that is to be stable. */
    bool sparse =
        !jp_ends_in_band(structure, steps) || structure->band[structure->bands - 1].count < 4;
    if (sparse && state->last.replicon < -JP_RESOLVED_REPLICON) {
        jp_estimate *of = observables->of;
        of[JP_ENTROPY].error += fmin(fabs(of[JP_ENTROPY].value), 100 * exp(-steps->u[last]));
        of[JP_OVERLAP].error += exp(-steps->u[last]) * fmin(1, -state->last.replicon);
    }
    /* Until such a gap opens, the self-overlap follows no series. */
    if (hides_last_gap(answer, observables)) {
        structure->flat[last - 1] = true;
        jp_estimate *overlap = &observables->of[JP_OVERLAP];
        overlap->error +=
            fabs(overlap->value - jp_steps_q(steps, last)) + 0.02 * jp_steps_width(steps, last - 1);
    }
}

/* The self-overlap leaps where a state appears beyond a band, and the band's steps misplace that.
 */
void jp_doubt_nearby_state(const jp_answer *answer, jp_observables *observables,
                           const jp_problem *problem, jp_pocket well, double tolerance) {
    const double depth_per_gain = 500, least_depth = 3e-7, share_per_depth = 30;
    const jp_steps *steps = &answer->steps;
    jp_estimate *of = observables->of;
    int last = steps->layers - 1;
    double depth = fmin(least_depth, 30 * tolerance) +
                   depth_per_gain * (fabs(answer->bound - answer->value) + answer->error);
    bool may_appear = well.u > 0 && well.promise > -depth;
    /* Where a band's x nears 1, the barrier before such a state is lower than the steps can show.
     */
    may_appear =
        may_appear || (problem->model.rugged && jp_ends_in_band(&answer->structure, steps) &&
                       observables->state.last.breakpoint > 1 - fmin(3 * pow(depth, 0.25), 0.05));
    bool may_go = answer->structure.flat[last - 1] &&
                  jp_steps_jump(steps, last) < share_per_depth * depth * steps->y[last];
    if (may_appear || may_go) {
        of[JP_OVERLAP].error += may_go ? jp_steps_width(steps, last - 1) : exp(-steps->u[last]);
        of[JP_ENTROPY].error += depth * jp_gibbs_of(problem)->load;
        of[JP_MAGNETISATION].error += of[JP_MAGNETISATION].value > 0 ? depth : 0;
    }
}
