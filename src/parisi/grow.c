#include "parisi/grow.h"

#include "parisi/tuning.h"

static bool descends_below(const jp_problem *problem, const jp_solution *parent, double precision,
                           jp_solution *child) {
    jp_descend(problem, precision, child);
    return child->value < parent->value - precision * parent->scale;
}

static void add_atom(jp_steps *steps, jp_pocket pocket, double share) {
    int j = pocket.layer;
    double jump = share * pocket.weight;
    if (pocket.u == 0) {
        steps->y[0] = jump;
        return;
    }
    jp_steps_insert(steps, j + 1, pocket.u, steps->y[j]);
    if (jp_is_cap(steps, j + 1)) {
        steps->y[j] -= jump;
        return;
    }
    /* The weight comes from the atoms on both sides, so that ∫ y stays as it was. */
    double before = jp_steps_width(steps, j);
    double after = jp_steps_width(steps, j + 1);
    double fall = fmin(jump * after / (before + after), jp_steps_jump(steps, j) / 2);
    double room = j + 2 < steps->layers ? jp_steps_jump(steps, j + 2) / 2 : INFINITY;
    steps->y[j] -= fall;
    steps->y[j + 1] += fmin(steps->y[j] > 0 ? jump * before / (before + after) : jump, room);
}

bool jp_fill_pocket(const jp_problem *problem, const jp_solution *parent, jp_pocket pocket,
                    double precision, jp_solution *child) {
    /* A large atom is nearer the minimum. But one small enough starts below the parent, and so
     * cannot fall back to it. */
    double share = JP_FIRST_WEIGHT;
    child->steps = parent->steps;
    add_atom(&child->steps, pocket, share);
    if (descends_below(problem, parent, precision, child)) {
        return true;
    }
    while ((share /= 4) * pocket.promise > precision * parent->scale / 100) {
        jp_steps start = parent->steps;
        add_atom(&start, pocket, share);
        jp_evaluation at;
        jp_evaluate(problem, &start, 0, &at);
        if (at.value < parent->value - JP_KEPT_PROMISE * share * pocket.promise) {
            child->steps = start;
            return descends_below(problem, parent, precision, child);
        }
    }
    return false;
}

bool jp_refine_band(const jp_problem *problem, const jp_solution *parent, jp_band band, int added,
                    double precision, jp_solution *child) {
    if (band.count > 2 || band.reaches_one) {
        child->steps = parent->steps;
        jp_resample_any_band(&problem->model, &child->steps, band, band.count + added);
        jp_descend(problem, precision, child);
        if (child->value < parent->value) {
            return true;
        }
    }
    return jp_fill_pocket(problem, parent, band.deepest, precision, child);
}

bool jp_unpin(const jp_problem *problem, const jp_solution *parent, double precision,
              jp_solution *child) {
    jp_steps trial = parent->steps;
    jp_steps_insert(&trial, 1, trial.layers > 1 ? fmin(trial.u[1] / 2, 1) : 3, trial.y[0]);
    trial.y[0] = 0;
    double lowest = INFINITY;
    for (int place = 0; place < JP_UNPINNED_PLACES; place++) {
        jp_evaluation at;
        jp_evaluate(problem, &trial, 0, &at);
        if (at.value < lowest) {
            lowest = at.value;
            child->steps = trial;
        } else if (lowest < parent->value) {
            break;
        }
        trial.u[1] /= JP_UNPINNED_RATIO;
    }
    /* From above the parent the descent could fall back to it, unless a field forbids that. */
    return lowest < (problem->model.has_field ? INFINITY : parent->value) &&
           descends_below(problem, parent, precision, child);
}

bool jp_spread_last_lambda(const jp_problem *problem, const jp_solution *parent, double precision,
                           jp_solution *child) {
    int last = parent->steps.layers - 1;
    jp_steps base = parent->steps;
    base.spare /= JP_JAMMING_RATIO;
    for (int j = 0; base.spare == 0 && j <= last; j++) {
        base.y[j] *= JP_JAMMING_RATIO;
    }
    double area = (JP_JAMMING_RATIO - 1) * jp_last_lambda(&problem->model, &base);
    double lowest = parent->value;
    for (int place = 1; place <= JP_JAMMING_PLACES; place++) {
        jp_steps trial = base;
        double u = base.u[last] + JP_JAMMING_STRIDE * place;
        jp_steps_insert(&trial, last + 1, u, base.y[last] + area * exp(u));
        jp_evaluation at;
        jp_evaluate(problem, &trial, 0, &at);
        if (at.value < lowest) {
            lowest = at.value;
            child->steps = trial;
        }
    }
    return lowest < parent->value && descends_below(problem, parent, precision, child);
}

static jp_steps with_spare(jp_steps steps, double spare) {
    steps.spare = spare;
    for (int j = 0; j < steps.layers; j++) {
        steps.y[j] *= spare;
    }
    return steps;
}

/* As the spare number grows the value rises to 0 from below, so the walk starts from that side. */
static jp_steps soft_start(const jp_problem *rate, const jp_solution *threshold) {
    enum { MOST_TRIES = 60 };
    const double ratio = 4;
    double spare = ratio * fmax(threshold->value / (rate->load - threshold->value), 0) + 1;
    jp_steps best = with_spare(threshold->steps, spare);
    jp_evaluation at;
    jp_evaluate(rate, &best, 0, &at);
    double lowest = at.value;
    double factor = lowest < 0 ? 1 / ratio : ratio;
    for (int tries = 0; tries < MOST_TRIES && (factor < 1 || !(lowest < 0)); tries++) {
        jp_steps trial = with_spare(threshold->steps, spare *= factor);
        jp_evaluate(rate, &trial, 0, &at);
        if (factor < 1 && !(at.value < lowest)) {
            break;
        }
        best = trial;
        lowest = at.value;
    }
    return best;
}

jp_steps jp_rate_start(const jp_problem *rate, const jp_solution *threshold) {
    if (rate->model.soft) {
        return soft_start(rate, threshold);
    }
    jp_steps steps = threshold->steps;
    if (!jp_steps_pinned(&steps)) {
        jp_problem problem = *rate;
        problem.load = NAN;
        jp_evaluation at;
        jp_evaluate(&problem, &steps, 1, &at);
        double most = steps.layers > 1 ? steps.y[1] / 2 : 1;
        double best = (rate->load - threshold->value) / (2 * at.in_y[0]);
        steps.y[0] = best > 0 && best < most ? best : most;
        /* From a value above 0 the descent would slide to the trivial minimum at s = 0. */
        for (int tries = 0; tries < 20; tries++) {
            jp_evaluate(rate, &steps, 0, &at);
            if (at.value < 0) {
                break;
            }
            steps.y[0] /= 4;
        }
    }
    return steps;
}
