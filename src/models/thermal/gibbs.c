#include "models/thermal/gibbs.h"

#include "parisi/flow.h"

jp_sphere jp_sphere_terms(const jp_layers *layers, double cap) {
    int last = layers->count - 1;
    double q = layers->q[last]->value;
    double rest = layers->width[last]->value;
    jp_sphere sphere = {.lambda = jp_affine(layers->width[last], cap, 0),
                        .log_rest = q < 0.5 ? log1p(-q) : log(rest)};
    jp_jet logarithm = {sphere.log_rest, 1 / rest, -1 / (rest * rest)};
    sphere.functional = jp_affine(jp_apply(layers->width[last], logarithm), 0.5 / cap, 0);
    for (int j = last; j-- > 0;) {
        double later = sphere.lambda->value;
        jp_lambda_step(layers->y[j], layers->width[j], &sphere.lambda, &sphere.functional);
        sphere.spread += layers->width[j]->value / (later * sphere.lambda->value);
    }
    return sphere;
}

static jp_terms terms(const void *data, const jp_layers *layers) {
    const jp_gibbs *gibbs = data;
    /* The limit at a cap is fitted through close points, which magnifies the noise of quadrature.
     */
    jp_layers finer = *layers;
    finer.depth += gibbs->is_volume ? 3 : 1.5;
    if (!layers->stability) {
        return gibbs->terms(gibbs, &finer, gibbs->watched);
    }
    jp_gibbs_state state;
    jp_terms found = gibbs->terms(gibbs, &finer, &state);
    double cap = jp_gibbs_cap(gibbs);
    layers->stability[layers->count - 1] =
        (jp_stability){state.last.replicon, cap * state.last.breakpoint, state.last.restoring / cap,
                       cap * state.last.density};
    return found;
}

static double variance_by(const void *data, double q) {
    const jp_gibbs *gibbs = data;
    return gibbs->clock(gibbs->system, q);
}

/* By the secant method. Were the atom weightless, the pull would fall at the rate replicon/q. */
static double place_last(const jp_problem *problem, jp_steps *steps) {
    enum { MOST_MOVES = 8 };
    int last = steps->layers - 1;
    jp_evaluation at;
    jp_gibbs_state state = jp_gibbs_observe(problem, steps, &at);
    if (last == 0 || !(state.last.replicon > 0)) {
        return 0;
    }
    double start = steps->u[last];
    double pull = state.pull;
    double slope = state.last.replicon / jp_steps_q(steps, last);
    jp_steps trial = *steps;
    for (int n = 0; n < MOST_MOVES && fabs(pull) > 8 * DBL_EPSILON && slope > 0; n++) {
        double u = steps->u[last];
        trial.u[last] = fmin(fmax(u + pull / slope, (u + steps->u[last - 1]) / 2), JP_FROZEN_U);
        double next = jp_gibbs_observe(problem, &trial, &at).pull;
        slope = (pull - next) / (trial.u[last] - u);
        if (fabs(next) < fabs(pull)) {
            steps->u[last] = trial.u[last];
            pull = next;
        } else if (n > 0) {
            break;
        }
    }
    return fabs(steps->u[last] - start);
}

jp_model jp_gibbs_model(const jp_gibbs *gibbs) {
    jp_model model = gibbs->traits;
    model.terms = terms;
    model.place_last = place_last;
    model.clock = gibbs->clock ? variance_by : NULL;
    model.data = gibbs;
    return model;
}

jp_problem jp_gibbs_problem(const jp_gibbs *gibbs, jp_engine *engine) {
    const double finest_depth = 40;
    return (jp_problem){
        .engine = engine, .model = jp_gibbs_model(gibbs), .load = NAN, .depth = finest_depth};
}

jp_gibbs_state jp_gibbs_observe(const jp_problem *problem, const jp_steps *steps,
                                jp_evaluation *at) {
    jp_gibbs_state state = {0};
    jp_gibbs gibbs = *(const jp_gibbs *)problem->model.data;
    gibbs.watched = &state;
    jp_problem watched = *problem;
    watched.model.data = &gibbs;
    jp_evaluate(&watched, steps, 1, at);
    return isnan(at->value) ? (jp_gibbs_state){.pull = NAN, .last.replicon = NAN} : state;
}
