/* The entropy and the magnetisation are derivatives of the value, so a band of n atoms leaves them
 * short by the same series, from n⁻⁴. The last atom lies n⁻² inside the band's edge. But the edge
 * is where the replicon vanishes, and that gives it to n⁻⁴ too, once the steps resolve the
 * temperature. */
#include "models/thermal/observables.h"

enum { FEW_LAYERS = 5 };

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
        if (next.blur > JP_SHORT_MOVE && pass > 0) {
            break;
        }
    }
    if (solution.blur > JP_SHORT_MOVE) {
        jp_descend_to_floor(problem, &solution.steps);
    }
    return solution.steps;
}

jp_observables jp_observe_minimum(const jp_problem *problem, jp_steps *steps) {
    *steps = polish(problem, steps, 1);
    problem->model.place_last(problem, steps);
    jp_observables before = jp_observe(problem, steps);
    *steps = polish(problem, steps, 1);
    problem->model.place_last(problem, steps);
    jp_observables found = jp_observe(problem, steps);
    jp_doubt_by(&found, 4, &before);
    /* Rounding moves a last atom far if it is both light and nearly unstable. */
    int last = steps->layers - 1;
    double firmness =
        fmax(fabs(found.state.last.replicon), jp_steps_jump(steps, last) / steps->y[last]);
    found.of[JP_OVERLAP].error += 1e3 * DBL_EPSILON / firmness;
    return found;
}

/* How far beyond the last atom the replicon is back at 0, if that would split. */
static double distance_to_edge(const jp_observables *found) {
    const jp_stability *last = &found->state.last;
    return last->replicon < 0 && last->breakpoint < 1
               ? fmin(-last->replicon / (last->restoring * (1 - last->breakpoint)),
                      1 - found->of[JP_OVERLAP].value)
               : 0;
}

/* A ladder's rungs, each observed at most once. */
typedef struct {
    const jp_ladder *ladder;
    bool ends_in_band;
    bool known[JP_MOST_RUNGS];
    jp_observables at[JP_MOST_RUNGS];
} rungs;

static const jp_observables *observe_rung(rungs *all, int r) {
    const jp_ladder *ladder = all->ladder;
    const jp_solution *solution = &ladder->rung[r].solution;
    jp_observables *found = &all->at[r];
    if (!all->known[r]) {
        /* The magnetisation feels a first atom near 0 long before the value does. Few atoms are
         * cheap, and may be close to the transition that made them. */
        bool weak_field = ladder->problem.model.has_field && solution->steps.u[1] < weak_field_u;
        bool few = jp_ladder_top(ladder)->steps.layers <= FEW_LAYERS;
        jp_problem problem = weak_field || few ? jp_gibbs_problem(jp_gibbs_of(&ladder->problem),
                                                                  ladder->problem.engine)
                                               : ladder->problem;
        jp_steps steps = solution->steps;
        if (solution->blur > JP_SHORT_MOVE && !few) {
            jp_descend_to_floor(&problem, &steps);
        } else {
            steps = polish(&problem, &steps, solution->blur);
        }
        if (!all->ends_in_band) {
            problem.model.place_last(&problem, &steps);
        }
        *found = jp_observe(&problem, &steps);
        found->of[JP_OVERLAP].value += all->ends_in_band ? distance_to_edge(found) : 0;
        all->known[r] = true;
    }
    return found;
}

/* Bands hardly affect one another, so each one's own refinements say what it has left to add. */
static void add_rest(rungs *all, const jp_history *band, jp_observables *limit) {
    enum { MOST_POINTS = 5 };
    const double unevenness = 3, steepness = 30;
    int points = band->points < MOST_POINTS ? band->points : MOST_POINTS;
    const double *x = band->x + band->points - points;
    const int *rung = band->rung + band->points - points;
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        double part[MOST_POINTS] = {0};
        for (int i = points - 1; i > 0; i--) {
            part[i - 1] = part[i] + observe_rung(all, rung[i] - 1)->of[n].value -
                          observe_rung(all, rung[i])->of[n].value;
        }
        bool slow = n == JP_OVERLAP && band->meets_cap &&
                    limit->state.last.replicon < -JP_RESOLVED_REPLICON;
        double power = slow ? 2 : 4;
        jp_estimate rest = jp_richardson(points, x, part, power);
        rest.error *= slow ? 2 * unevenness : unevenness;
        /* Noise can wreck a fit through close points, but not the leading term through the outer
         * two. */
        double leading = part[0] / (1 - pow(x[0] / x[points - 1], power));
        rest = points > 3 && rest.error > 20 * fabs(leading)
                   ? (jp_estimate){leading, 20 * fabs(leading)}
                   : rest;
        limit->of[n].value += rest.value;
        /* A series that has just turned round is far from its leading term, and so from the fit. */
        double latest = part[points - 2] / (1 - pow(x[points - 2] / x[points - 1], power));
        double astray = fabs(rest.value - latest);
        rest.error = fmax(rest.error, 2 * astray > fabs(latest) ? 3 * astray : 0);
        /* The first atom added to a band may be a faint one at q = 0, whose gain says little. */
        rest.error += points < 3 ? steepness * band->rest.error : 0;
        limit->of[n].error += rest.error;
    }
}

void jp_doubt_by_gain(jp_observables *own, double load, double gain, double distance) {
    const double steepness = 50;
    double slope = steepness * gain / fmin(distance, 1);
    double magnetisation = own->of[JP_MAGNETISATION].value;
    own->of[JP_ENTROPY].error += steepness * gain / distance * load;
    own->of[JP_MAGNETISATION].error +=
        magnetisation > 0 ? fmin(slope / magnetisation, magnetisation) : 0;
}

/* A band grows from its birth in proportion to the distance from it. */
static void doubt_unrefined(const jp_ladder *ladder, int b, jp_observables *limit) {
    const jp_history *band = &ladder->histories.band[b];
    double width = fmin(band->to - band->from, 1);
    double gain = band->rest.value;
    jp_doubt_by_gain(limit, jp_gibbs_of(&ladder->problem)->load, gain, width);
    jp_estimate *overlap = &limit->of[JP_OVERLAP];
    /* The overlap is no slope of the value. The band moves it as the cube of its width. */
    overlap->error += 30 * pow(gain, 0.6);
    if (band->meets_cap) {
        double second_order = 5 * width / fabs(1 - limit->state.last.breakpoint);
        overlap->error += fmin(second_order, 2) * fabs(overlap->value + expm1(-band->to));
    }
}

jp_observables jp_observe_limit(const jp_ladder *ladder) {
    const jp_histories *bands = &ladder->histories;
    rungs all = {.ladder = ladder, .ends_in_band = bands->band[bands->count - 1].meets_cap};
    jp_observables limit = *observe_rung(&all, ladder->rungs - 1);
    for (int b = 0; b < bands->count; b++) {
        if (bands->band[b].points > 1) {
            add_rest(&all, &bands->band[b], &limit);
        } else {
            doubt_unrefined(ladder, b, &limit);
        }
    }
    return limit;
}
