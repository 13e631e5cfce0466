#include "models/thermal/breaking.h"

/* The steps, with the cap cut at a further u. */
typedef struct {
    const jp_problem *problem;
    jp_steps steps;
    jp_gibbs_state state;
    double depth;
} cut;

static void cut_at(cut *own, double u) {
    int last = own->steps.layers - 1;
    own->steps.u[last] = u;
    jp_evaluation at;
    own->state = jp_gibbs_observe(own->problem, &own->steps, &at);
    own->depth = isnan(at.value) ? NAN : at.in_y[last - 1];
}

static cut cut_cap(const jp_problem *problem, const jp_steps *steps, double u) {
    cut own = {.problem = problem, .steps = *steps};
    jp_steps_insert(&own.steps, steps->layers, u, steps->y[steps->layers - 1]);
    return own;
}

static jp_tangent instability_at(double u, void *data) {
    cut_at(data, u);
    return jp_condition(-((cut *)data)->state.last.replicon);
}

static jp_tangent pull_at(double u, void *data) {
    cut_at(data, u);
    return jp_condition(((cut *)data)->state.pull);
}

static double next_offset(double offset) {
    const double widest_stride = 0.12; /* a shallow peak of the pull is not much wider */
    return offset + fmin(2 * offset, widest_stride);
}

/* From a peak of the pull on to where it has fallen to 0. */
static double find_floor(cut *own, double peak, double base) {
    const double floor_tolerance = 1e-13;
    double low = peak;
    double high = base + next_offset(peak - base);
    while (high < jp_gibbs_of(own->problem)->last_well && pull_at(high, own).value > 0) {
        low = high;
        high = base + next_offset(high - base);
    }
    double start = (low + high) / 2;
    high = high < jp_gibbs_of(own->problem)->last_well ? high : fmax(JP_FROZEN_U, high);
    return jp_falling_root(pull_at, own, (jp_root_search){low, high, start, floor_tolerance, 1});
}

/* The pull grows with q wherever the replicon is negative, so it peaks where that ends. */
jp_well jp_find_well(const jp_problem *problem, const jp_steps *steps) {
    const double first_offset = 2e-3;
    const double peak_tolerance = 1e-11;
    const jp_gibbs *gibbs = jp_gibbs_of(problem);
    double base = steps->u[steps->layers - 1];
    jp_well best = {.pull = -1, .depth = -INFINITY, .u = NAN};
    if (gibbs->stiffness > 0 &&
        gibbs->stiffness * gibbs->load * gibbs->load * exp(-gibbs->power * base) < 1) {
        return best;
    }
    cut own = cut_cap(problem, steps, base);
    double before = NAN;
    double offset = first_offset;
    double low = base;
    while (low < gibbs->last_well) {
        double high = base + offset;
        double now = instability_at(high, &own).value;
        if (before > 0 && now <= 0) {
            double start = low + (high - low) * before / (before - now);
            double peak = jp_falling_root(instability_at, &own,
                                          (jp_root_search){low, high, start, peak_tolerance, 1});
            double pull = own.state.pull;
            if (pull > best.pull) {
                best.pull = pull;
                best.u = isinf(best.depth) ? peak : best.u;
            }
            double floor = pull > 0 ? find_floor(&own, peak, base) : NAN;
            if (pull > 0 && own.depth > best.depth) {
                best.depth = own.depth;
                best.u = floor;
            }
        }
        before = now;
        low = high;
        offset = next_offset(offset);
    }
    return best;
}

void jp_fill_well(const jp_problem *problem, const jp_steps *steps, jp_well well,
                  jp_new_atom *atom) {
    const double trial_share = 1e-3;
    const double largest_share = 0.5;
    cut own = cut_cap(problem, steps, well.u);
    int j = steps->layers - 1;
    double cap = steps->y[j];
    double room = jp_steps_jump(steps, j);
    own.steps.y[j] = cap - trial_share * room;
    cut_at(&own, well.u);
    double share = trial_share * well.depth / (well.depth - own.depth);
    share = share > 0 ? fmin(share, largest_share) : largest_share;
    own.steps.y[j] = cap - fmax(share * room, 4 * DBL_EPSILON * cap);
    *atom =
        (jp_new_atom){.steps = own.steps, .gain = well.depth * share * room / 2, .distance = share};
}

/* The halves keep ∫ y as it was, and the upper one goes to where the replicon is back at 0. */
void jp_split_atom(const jp_problem *problem, const jp_steps *steps, const jp_gibbs_state *state,
                   jp_new_atom *atom) {
    /* Where the breakpoint passes 1, the upper half weighs about the root of the replicon. */
    double least_share = fmin(0.02, sqrt(-state->last.replicon));
    int j = steps->layers - 1;
    double cap = steps->y[j];
    double jump = jp_steps_jump(steps, j);
    double upper = fmin(fmax((1 - state->last.breakpoint) * cap / jump, least_share), 1 - 1e-9);
    double rest = exp(-steps->u[j]);
    /* Far below their transition Ising spins no longer feel the cap: the split then has the scale
     * that it has at T = 0, which is the susceptibility and not the temperature. */
    bool freezes = problem->model.clock_only;
    double cold = freezes ? fmax(1, -state->last.replicon) : 1;
    double rise = -state->last.replicon / (state->last.restoring * upper * jump / cap) * cold;
    double fall =
        j ? fmin(rise * upper / (1 - upper) * cold, 0.6 * jp_steps_width(steps, j - 1)) : 0;
    rise = fmin(rise, rest / 2);
    atom->steps = *steps;
    jp_steps_insert(&atom->steps, j + 1, steps->u[j] - log1p(-rise / rest), cap);
    atom->steps.u[j] -= log1p(fall / rest);
    atom->steps.y[j] -= upper * jump;
    atom->gain =
        -state->last.replicon * state->softness * jump * rise * (rise + fall / cold) * upper / 2;
    atom->distance = -state->last.replicon;
    if (freezes) {
        double free_height = cap - jump + 1 / sqrt(2 * state->softness * (rise + fall));
        atom->steps.y[j] = fmin(atom->steps.y[j], free_height);
    }
}
