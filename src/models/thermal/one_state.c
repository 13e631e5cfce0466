#include "models/thermal/one_state.h"

static const double root_tolerance = 1e-14;
static const double least_log_odds = -600;

jp_steps jp_one_state_steps(const jp_gibbs *gibbs, double u) {
    jp_steps steps = {.layers = u > 0 ? 2 : 1, .u = {0, u}, .capped = true};
    steps.y[steps.layers - 1] = jp_gibbs_cap(gibbs);
    return steps;
}

typedef struct {
    const jp_problem *problem;
    jp_one_state found;
} trial;

static void try_overlap(trial *own, double u) {
    jp_steps steps = jp_one_state_steps(jp_gibbs_of(own->problem), u);
    jp_evaluation at;
    jp_gibbs_state state = jp_gibbs_observe(own->problem, &steps, &at);
    own->found = (jp_one_state){u, at.value, at.scale, state};
}

/* In log(q/(1 − q)) the pull is nearly straight at both ends. */
static jp_tangent pull_at_log_odds(double log_odds, void *data) {
    trial *own = data;
    try_overlap(own, log1p(exp(log_odds)));
    return jp_condition(own->found.state.pull);
}

static jp_one_state root_between(const jp_problem *problem, double low, double high) {
    trial own = {.problem = problem};
    double start = low == least_log_odds ? fmin(high - 1, 0) : fmin((low + high) / 2, low + 1);
    jp_falling_root(pull_at_log_odds, &own, (jp_root_search){low, high, start, root_tolerance, 1});
    return own.found;
}

jp_one_state jp_find_one_state(const jp_problem *problem, bool first) {
    const double first_sample = -4;
    const double stride = 0.5;
    const jp_gibbs *gibbs = jp_gibbs_of(problem);
    trial own = {.problem = problem};
    jp_one_state best = {.value = INFINITY};
    bool rising = true;
    if (!problem->model.has_field) {
        try_overlap(&own, 0);
        rising = own.found.state.last.replicon < 0;
        best = rising ? best : own.found;
    }
    double low = least_log_odds;
    for (int i = 0; low < JP_FROZEN_U && !(first && isfinite(best.value)); i++) {
        double high = first_sample + i * stride;
        bool last = gibbs->last_well == 0 || high > gibbs->last_well;
        high = last ? JP_FROZEN_U : high;
        bool rises = !last && pull_at_log_odds(high, &own).value > 0;
        if (rising && !rises) {
            jp_one_state root = root_between(problem, low, high);
            best = root.value >= best.value ? best : root;
        }
        rising = rises;
        low = high;
    }
    return best;
}
