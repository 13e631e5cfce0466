/* Up to the self-overlap q̂ the functional is the ground state's. The rest, where λ = β(1 − q), adds
 * Onsager's reaction ½ ∫ ξ″ λ and ½ T log(1 − q̂). */
#include "models/thermal/sphere.h"

#include "models/thermal/overlaps.h"

typedef struct {
    double rest, log_rest; /* 1 − q̂ */
    double reaction;
    double of[JP_OBSERVABLES];
} state;

/* λ at q = 0 or at q̂, which is also the susceptibility of all states or of one. */
static double lambda_at(const jp_support *support, bool last) {
    int i = last ? support->count - 1 : 0;
    jp_interval part = support->part[i];
    if (part.from < part.to && (last || part.from == 0)) {
        return 1 / sqrt(jp_xi(support->glass, 2, last ? part.to : 0));
    }
    i += part.to == 0;
    jp_chord chord = jp_plateau_chord(support, i, jp_plateau(support, i));
    return last ? chord.end : chord.start;
}

static state state_of(const jp_support *support) {
    double beta = support->cap;
    jp_interval last = jp_plateau(support, support->count);
    double q = last.from;
    /* Near q = 1, λ has the digits that q̂ has lost. */
    double rest = q < 0.5 ? 1 - q : lambda_at(support, true) / beta;
    last.from = fmin(q, 1 - DBL_EPSILON);
    jp_moments curvature = jp_curvature_moments(support->glass, last);
    double mean = curvature.mass / (1 - last.from) * (1 - curvature.skew);
    state own = {.rest = rest,
                 .log_rest = q < 0.5 ? log1p(-q) : log(rest),
                 .reaction = beta * mean * rest * rest / 4};
    own.of[JP_ENTROPY] = own.log_rest / 2 - beta * own.reaction;
    own.of[JP_MAGNETISATION] = support->glass->field * lambda_at(support, false);
    own.of[JP_OVERLAP] = q;
    return own;
}

bool jp_equilibrate_sphere(const jp_glass *glass, double beta, jp_warm_sphere *found) {
    jp_spherical_minimum *minimum = &found->minimum;
    if (!jp_spherical_up_to_cap(glass, beta, minimum)) {
        return false;
    }
    const jp_support *support = &minimum->support;
    state own = state_of(support);
    found->one_minus_overlap = own.rest;
    double heat = own.log_rest / (2 * beta);
    minimum->value += own.reaction + heat;
    minimum->scale = minimum->value;
    minimum->error += support->rounding * (own.reaction - heat);
    for (int n = 0; n < JP_OBSERVABLES; n++) {
        found->of[n] = (jp_estimate){own.of[n], 2 * support->rounding * fabs(own.of[n])};
    }
    for (int i = 0; i < support->count; i++) {
        jp_support moved = *support;
        jp_interval errors = jp_end_errors(support, i);
        jp_interval *part = &moved.part[i];
        *part = (jp_interval){fmax(part->from - errors.from, part->from / 2),
                              fmax(part->to - errors.to, part->to / 2)};
        /* Just past a transition it can overtake the parts before it, and takes them along. */
        for (int j = 0; j < i; j++) {
            moved.part[j].from = fmin(moved.part[j].from, part->from);
            moved.part[j].to = fmin(moved.part[j].to, part->from);
        }
        state beside = state_of(&moved);
        for (int n = 0; n < JP_OBSERVABLES; n++) {
            found->of[n].error += 2 * fabs(beside.of[n] - own.of[n]);
        }
    }
    return true;
}

void jp_sphere_overlaps(const jp_warm_sphere *found, double temperature, jampa_overlaps *overlaps) {
    jampa_order_parameter order;
    jp_spherical_order(&found->minimum, found->minimum.support.cap, &order);
    overlaps->count = order.count;
    overlaps->pieces = order.pieces;
    for (size_t j = 0; j < order.count; j++) {
        jampa_step step = order.steps[j];
        double error = j + 1 < order.count ? step.error * step.y : 0;
        overlaps->steps[j] = (jampa_overlap){.q = step.q,
                                             .one_minus_q = step.one_minus_q,
                                             .q_error = j ? step.error * step.one_minus_q : 0,
                                             .x = step.y,
                                             .error = error,
                                             .y = step.y / temperature,
                                             .y_error = error / temperature};
    }
    jampa_overlap *top = &overlaps->steps[order.count - 1];
    top->one_minus_q = found->one_minus_overlap;
    top->q_error = found->of[JP_OVERLAP].error;
    jp_weigh_overlaps(overlaps);
}
