#include "models/thermal/boundaries.h"

#include "models/thermal/breaking.h"
#include "models/thermal/equilibrium.h"
#include "models/thermal/one_state.h"
#include "numerics/task.h"

static const double root_tolerance = 4e-15;

typedef struct search search;

/* Positive before the transition and negative after it, or NaN where it has no meaning. It sets
 * the load and the overlap at x. */
typedef double (*condition)(search *own, double x);

struct search {
    jp_gibbs gibbs;
    jp_problem problem;
    double end; /* the load that x approaches as it grows */
    double overlap, u;
    double unstable_overlap; /* the single state's, where it turns unstable; or NaN */
    condition holds;
    double noise; /* of the condition */
    jampa_status status;
};

static double place_of(const search *own, double load) {
    return -log(1 / load - 1 / own->end);
}

static void set_load(search *own, double x) {
    own->gibbs.load = 1 / (exp(-x) + 1 / own->end);
}

static jp_tangent as_curve(double x, void *data) {
    search *own = data;
    return jp_condition(own->holds(own, x));
}

static jampa_transition_point close_in(search *own, double low, double high, double start) {
    const double nudge = 1e-6;
    double tolerance = fmax(root_tolerance, own->noise / 100);
    double x = jp_falling_root(as_curve, own, (jp_root_search){low, high, start, tolerance, 1});
    double before = own->holds(own, x - nudge);
    double load_before = own->gibbs.load;
    double left = own->holds(own, x);
    double load = own->gibbs.load;
    double nudges = 2 * (fabs(left) + own->noise) / fmax(fabs(before - left), own->noise * nudge);
    /* Where one solution gives way to another, the condition jumps and has no root. */
    if (!(fabs(left) < fmax(1e-9, 100 * own->noise))) {
        return (jampa_transition_point){.value = NAN, .error = NAN, .overlap = NAN};
    }
    return (jampa_transition_point){.found = true,
                                    .value = load,
                                    .error = nudges * fabs(load - load_before) + 1e-14 * load,
                                    .overlap = own->overlap};
}

/* The first place at which the condition ceases to hold. Far out it changes ever more slowly. */
static jampa_transition_point first_change(search *own, double from, double to, double stride) {
    double before = NAN;
    double low = from;
    double high = from;
    while (low < to && jp_has_result(own->status) && jp_engine_carry_on(own->problem.engine)) {
        double now = own->holds(own, high);
        if (before > 0 && now <= 0) {
            double share = fmin(fmax(before / (before - now), 0.01), 0.99);
            jampa_transition_point point = close_in(own, low, high, low + share * (high - low));
            if (point.found) {
                return point;
            }
        }
        before = now;
        low = high;
        high = fmin(high + stride * fmax(1, fabs(high) - 1), to);
    }
    return (jampa_transition_point){.value = NAN, .error = NAN, .overlap = NAN};
}

static jp_gibbs_state one_state_at(search *own, double u) {
    jp_steps steps = jp_one_state_steps(&own->gibbs, u);
    jp_evaluation at;
    own->overlap = -expm1(-u);
    return jp_gibbs_observe(&own->problem, &steps, &at);
}

static double replicon_at_zero(search *own, double x) {
    set_load(own, x);
    return one_state_at(own, 0).last.replicon;
}

static jp_tangent lack_of_load(double log_load, void *data) {
    search *own = data;
    own->gibbs.load = exp(log_load);
    return jp_condition(-one_state_at(own, own->u).pull);
}

/* One load may have several symmetric solutions, but one overlap has a single load. */
static double replicon_at_log_odds(search *own, double x) {
    const double farthest = 80;
    own->u = log1p(exp(x));
    jp_falling_root(lack_of_load, own,
                    (jp_root_search){-farthest, farthest, log(own->gibbs.load), root_tolerance, 1});
    jp_gibbs_state state = one_state_at(own, own->u);
    if (log(own->gibbs.load) > farthest - 1) {
        return NAN;
    }
    return own->gibbs.single_stability
               ? own->gibbs.single_stability(own->gibbs.system, own->overlap)
               : state.last.replicon;
}

static jampa_transition_point find_instability(search *own, jp_load_range range) {
    const double least_log_odds = -34;
    own->holds = own->problem.model.has_field ? replicon_at_log_odds : replicon_at_zero;
    own->end = INFINITY;
    own->gibbs.load = range.least;
    own->noise = 2e-15;
    jampa_transition_point point =
        own->problem.model.has_field
            ? first_change(own, least_log_odds, JP_FROZEN_U - 10, 0.4)
            : first_change(own, log(range.least), log(fmin(range.most, range.symmetric_end)), 1);
    if (!point.found && own->problem.model.has_field) {
        /* A field this weak moves the transition by less than rounding can show. */
        own->holds = replicon_at_zero;
        if (replicon_at_log_odds(own, least_log_odds) < own->noise) {
            point = first_change(own, log(range.least), log(range.most), 1);
        }
    }
    return point;
}

static jp_tangent pull_at_log_odds(double log_odds, void *data) {
    search *own = data;
    own->u = log1p(exp(log_odds));
    return jp_condition(one_state_at(own, own->u).pull);
}

/* Just before it turns unstable, a scan of the overlaps can miss the state and find another. */
static double stable_u(search *own) {
    const double least_log_odds = -600;
    if (!own->problem.model.has_field) {
        return 0;
    }
    if (!(own->unstable_overlap > 0 && own->unstable_overlap < 1)) {
        return jp_find_one_state(&own->problem, true).u;
    }
    double most = log(own->unstable_overlap / (1 - own->unstable_overlap));
    jp_falling_root(pull_at_log_odds, own,
                    (jp_root_search){least_log_odds, most, most - 1, root_tolerance, 1});
    return own->u;
}

static jp_well well_at(search *own, double x) {
    set_load(own, x);
    jp_steps steps = jp_one_state_steps(&own->gibbs, stable_u(own));
    jp_well well = jp_find_well(&own->problem, &steps);
    own->overlap = -expm1(-well.u);
    return well;
}

static double has_no_well(search *own, double x) {
    return -well_at(own, x).pull;
}

static double has_shallow_well(search *own, double x) {
    return fmin(-well_at(own, x).depth, 1);
}

static double one_step_replicon(search *own, double x) {
    set_load(own, x);
    jp_equilibrium found;
    jampa_status status = jp_equilibrate(&own->gibbs, (jp_accuracy){.steps = 1, .tolerance = 1e-6},
                                         &found, own->problem.engine->call);
    own->status = status == JAMPA_FAILED || jp_has_result(status) ? own->status : status;
    if (!jp_has_result(status) || jp_steps_atoms(&found.answer.steps) < 2) {
        return NAN;
    }
    own->overlap = found.observables.of[JP_OVERLAP].value;
    return found.observables.state.last.replicon;
}

static void find_wells(search *own, jp_load_range range, jampa_transition_point *points) {
    const jampa_transition_point *at = &points[JAMPA_TRANSITION_AT];
    own->end = range.symmetric_end;
    own->noise = 2e-14;
    own->unstable_overlap = at->found ? at->overlap : NAN;
    double most = fmin(range.most, own->end * (1 - 1e-9));
    double to = place_of(own, at->found ? fmin(at->value * (1 - 1e-9), most) : most);
    own->holds = has_no_well;
    jampa_transition_point dynamical = first_change(own, place_of(own, range.least), to, 0.4);
    points[JAMPA_TRANSITION_DYNAMICAL] = dynamical;
    if (dynamical.found) {
        own->holds = has_shallow_well;
        points[JAMPA_TRANSITION_STATIC] =
            first_change(own, place_of(own, dynamical.value) + 1e-9, to, 0.15);
    }
}

static jampa_transition_point find_gardner(search *own, jp_load_range range,
                                           const jampa_transition_point *first, double lead) {
    own->end = range.one_step_end;
    own->noise = 1e-11;
    own->holds = one_step_replicon;
    double most = fmin(range.most, own->end * (1 - 1e-6));
    return first_change(own, place_of(own, first->value) + lead, place_of(own, most), 0.35);
}

jampa_status jp_find_boundaries(const jp_gibbs *gibbs, jp_load_range range, unsigned kinds,
                                jampa_transition_point points[JAMPA_TRANSITION_KINDS],
                                jampa_call *call) {
    jp_engine engine;
    search own = {.gibbs = *gibbs, .status = jp_engine_open(&engine, call)};
    if (own.status != JAMPA_OK) {
        return own.status;
    }
    own.problem = jp_gibbs_problem(&own.gibbs, &engine);
    jampa_transition_point *at = &points[JAMPA_TRANSITION_AT];
    const jampa_transition_point *first = &points[JAMPA_TRANSITION_STATIC];
    *at = find_instability(&own, range);
    if (gibbs->last_well > 0) {
        find_wells(&own, range, points);
    }
    at->preempted = at->found && first->found;
    if (kinds & 1U << JAMPA_TRANSITION_GARDNER && gibbs->last_well > 0 &&
        (first->found || at->found)) {
        /* Just past a continuous transition, the step gains too little to be placed well. */
        points[JAMPA_TRANSITION_GARDNER] = first->found ? find_gardner(&own, range, first, 1e-4)
                                                        : find_gardner(&own, range, at, 1e-2);
    }
    jampa_status status = engine.cancelled ? JAMPA_CANCELLED : own.status;
    jp_engine_close(&engine);
    return status;
}
