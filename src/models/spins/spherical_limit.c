/* P = ½ [ξ′(0) λ(0) + ∫ ξ″ λ + ∫ dq/λ] + W, where W is the field's part.
 *
 * Any rising y bounds the minimum from above. For any g ≥ 0, 1/λ ≥ 2√g − gλ, which leaves a
 * functional that is linear in y, with the potential as its coefficient. So where g = 1/λ² gives a
 * potential that is nowhere negative, ∫ dq/λ bounds the minimum from below. */
#include "models/spins/spherical_limit.h"

#include "numerics/root.h"

#include <float.h>
#include <gsl/gsl_integration.h>

static double root_curvature(double q, void *data) {
    return sqrt(jp_xi(data, 2, q));
}

typedef struct {
    double primal, dual; /* P, and ∫ dq/λ */
    double s_slope;      /* s ∂P/∂s */
    double error;
} sums;

/* In a band both ξ″λ and 1/λ are √ξ″. */
static void add_band(const jp_glass *glass, jp_interval band, sums *sum) {
    enum { CELLS = 6 /* of the grid, over which one Gauss rule is exact */ };
    gsl_function function = {root_curvature, (void *)glass};
    while (band.from < band.to) {
        double to = fmax(band.from, 1e-4);
        for (int n = 0; n < CELLS; n++) {
            to = fmin(jp_next_overlap(to, true), band.to);
        }
        double value, error;
        size_t calls;
        gsl_integration_qng(&function, band.from, to, 1e-16, 1e-13, &value, &error, &calls);
        sum->primal += value;
        sum->dual += value;
        sum->error += error;
        band.from = to;
    }
}

static void add_plateau(const jp_glass *glass, jp_interval ends, jp_chord chord, sums *sum) {
    double length = ends.to - ends.from;
    jp_moments curvature = jp_curvature_moments(glass, ends);
    double inverse = length / chord.end * jp_log1p_quotient(chord.y * length / chord.end).value;
    double lambda = chord.end + chord.y * length * (1 - curvature.skew) / 2;
    sum->primal += (curvature.mass * lambda + inverse) / 2;
    sum->dual += inverse;
}

/* The terms in λ(0), and what s does to all of plateau 0. */
static void add_start(const jp_support *support, jp_interval ends, jp_chord chord, sums *sum) {
    const jp_glass *glass = support->glass;
    double s = support->s;
    double pull = jp_field_pull(glass->field, s, chord.start);
    double gain = pull * chord.start;
    double cost = gain * jp_log1p_quotient(s * gain).value;
    sum->primal += jp_xi(glass, 1, 0) * chord.start / 2 + gain - cost / 2;
    jp_moments wanted = jp_curvature_moments(glass, ends);
    jp_moments own = jp_chord_moments(ends.to, chord.end, s);
    double excess = (wanted.mass * (1 - wanted.skew) - own.mass * (1 - own.skew)) / 2;
    sum->s_slope = (s * ends.to * (jp_xi(glass, 1, 0) + pull + excess) + cost - gain) / 2;
}

static sums add_up(const jp_support *support) {
    sums sum = {0};
    for (int i = 0; i < support->count; i++) {
        jp_interval ends = jp_plateau(support, i);
        if (ends.from < ends.to) {
            jp_chord chord = jp_plateau_chord(support, i, ends);
            add_plateau(support->glass, ends, chord, &sum);
            if (i == 0) {
                add_start(support, ends, chord, &sum);
            }
        }
        add_band(support->glass, support->part[i], &sum);
    }
    /* A rounded q^p is off by up to p units in the last place. */
    double power = jp_xi(support->glass, 2, 1) / jp_xi(support->glass, 1, 1);
    sum.error += DBL_EPSILON * (16 + power) * sum.primal;
    return sum;
}

bool jp_spherical_ground_state(const jp_glass *glass, jp_spherical_minimum *found) {
    return jp_spherical_up_to_cap(glass, 0, found);
}

bool jp_spherical_up_to_cap(const jp_glass *glass, double cap, jp_spherical_minimum *found) {
    bool solved = jp_find_support(glass, cap, &found->support);
    sums sum = add_up(&found->support);
    found->value = found->scale = sum.primal;
    found->error = sum.error + fabs(sum.primal - sum.dual);
    found->most = sum.primal + sum.error;
    found->least = sum.dual - 2 * sum.error;
    found->s_error = 0;
    return solved && isfinite(found->error);
}

/* y just after part i, or at q = 1. */
static double height_after(const jp_support *support, int i) {
    return i + 1 < support->count || support->cap > 0
               ? jp_plateau_chord(support, i + 1, jp_plateau(support, i + 1)).y
               : jp_fit_chord(support->glass, (jp_interval){1, 1}).y;
}

static double height_at_zero(const jp_support *support) {
    if (support->part[0].from > 0) {
        return support->s;
    }
    return support->part[0].to > 0 ? jp_fit_chord(support->glass, (jp_interval){0, 0}).y
                                   : height_after(support, 0);
}

typedef struct {
    const jp_support *typical;
    double load;
    jp_support *support;
    sums sum;
    bool solved;
} tilt;

/* Minus the derivative of s (P − load), which is convex in s. */
static jp_tangent rate_fall(double s, void *data) {
    tilt *at = data;
    *at->support = *at->typical;
    at->solved = jp_raise_support(at->support, s);
    at->sum = add_up(at->support);
    return (jp_tangent){at->load - at->sum.primal - at->sum.s_slope, NAN};
}

bool jp_spherical_rate(const jp_spherical_minimum *typical, double load,
                       jp_spherical_minimum *found) {
    tilt at = {.typical = &typical->support, .load = load, .support = &found->support};
    double least = height_at_zero(&typical->support);
    /* The energy's variance is at most 1/N, so s is at least the excess. */
    double start = least + fmax(load - typical->value, 1e-3);
    double s = jp_falling_root(rate_fall, &at, (jp_root_search){least, INFINITY, start, 1e-14, 0});
    found->value = s * (at.sum.primal - load);
    found->scale = s * load;
    found->error = s * at.sum.error;
    bool solved = at.solved && isfinite(found->error);
    jp_support nearby;
    at.support = &nearby;
    double noise = 4 * at.sum.error * (1 + s);
    found->s_error = 1e-12 * s;
    while (found->s_error < 1 + s && rate_fall(s + found->s_error / 2, &at).value > -noise) {
        found->s_error *= 8;
    }
    return solved;
}

/* Of y on plateau i. */
static double height_error(const jp_spherical_minimum *found, int i) {
    const jp_support *support = &found->support;
    if (i == 0 || (i == support->count && support->cap > 0)) {
        return found->s_error;
    }
    jp_interval ends = i < support->count ? jp_plateau(support, i) : (jp_interval){1, 1};
    double y = jp_fit_chord(support->glass, ends).y;
    double error = 16 * support->rounding * y;
    if (i < support->count) {
        jp_interval wider = {fmax(ends.from - jp_end_errors(support, i - 1).to, 0), ends.to};
        error += fabs(jp_fit_chord(support->glass, wider).y - y);
        wider = (jp_interval){ends.from, fmin(ends.to + jp_end_errors(support, i).from, 1)};
        error += fabs(jp_fit_chord(support->glass, wider).y - y);
    }
    return error;
}

/* A rate's first plateau ends where s says, and the others follow it. */
static double shift_with_s(const jp_spherical_minimum *found, int i) {
    jp_support moved = found->support;
    if (found->s_error == 0 || !jp_raise_support(&moved, moved.s + found->s_error)) {
        return 0;
    }
    jp_interval part = found->support.part[i];
    return moved.count == found->support.count
               ? fabs(moved.part[i].from - part.from) + fabs(moved.part[i].to - part.to)
               : part.to;
}

void jp_spherical_pieces(const jp_spherical_minimum *found, double unit, jampa_pieces *pieces) {
    const jp_support *support = &found->support;
    pieces->count = 0;
    if (support->s > 0) {
        pieces->piece[pieces->count++] = (jampa_piece){.kind = JAMPA_JUMP,
                                                       .one_minus_from = 1,
                                                       .y = support->s / unit,
                                                       .y_error = found->s_error / unit};
    }
    for (int i = 0; i < support->count; i++) {
        jp_interval part = support->part[i];
        double y = height_after(support, i);
        /* With ξ = q² the marginal curve is constant, and y stays 0 along it. */
        part.from = jp_xi(support->glass, 3, 1) > 0 ? part.from : part.to;
        if (part.from < 1 && y > 0) {
            double shift = shift_with_s(found, i);
            jp_interval errors = jp_end_errors(support, i);
            pieces->piece[pieces->count++] =
                (jampa_piece){.kind = part.from < part.to ? JAMPA_BAND : JAMPA_JUMP,
                              .from = part.from,
                              .to = part.to,
                              .one_minus_from = 1 - part.from,
                              .q_error = fmax(errors.from, errors.to) + shift,
                              .y = y / unit,
                              .y_error = height_error(found, i + 1) / unit};
        }
    }
}

/* The mean of y over a stretch of a band, free of cancellation. */
static double mean_height(const jp_glass *glass, double from, double to) {
    double rise = 0;
    for (size_t i = 0; i < glass->mixture.count; i++) {
        int p = glass->mixture.terms[i].p;
        rise -= p < 3 ? 0
                      : glass->mixture.terms[i].coefficient * p * (p - 1) * pow(to, p - 2) *
                            expm1((p - 2) * log1p((from - to) / to));
    }
    double low = sqrt(jp_xi(glass, 2, from)), high = sqrt(jp_xi(glass, 2, to));
    return rise / (low * high * (low + high) * (to - from));
}

/* A step has one error, for both y and its distance from q = 1. */
static void add_step(jampa_order_parameter *order, double q, double q_error, double y,
                     double y_error) {
    order->steps[order->count++] =
        (jampa_step){.q = q,
                     .one_minus_q = 1 - q,
                     .y = y,
                     .m_tilde = q > 0 && y > 0 ? y * order->gamma : 1,
                     .error = fmax(y > 0 ? y_error / y : 0, q_error / (1 - q))};
}

void jp_spherical_order(const jp_spherical_minimum *found, double unit,
                        jampa_order_parameter *order) {
    const double shortest = 1e-9; /* in a band, so that steps differ by more than rounding */
    const jp_glass *glass = found->support.glass;
    jp_spherical_pieces(found, unit, &order->pieces);
    const jampa_piece *first = order->pieces.piece, *end = first + order->pieces.count;
    order->gamma = unit / height_at_zero(&found->support);
    order->count = 0;
    int bands = 0;
    for (const jampa_piece *piece = first; piece < end; piece++) {
        bands += piece->kind == JAMPA_BAND;
    }
    if (first == end || first->from > 0) {
        add_step(order, 0, 0, 0, 0);
    }
    for (const jampa_piece *piece = first; piece < end; piece++) {
        double length = piece->to - piece->from;
        int share = bands ? (JAMPA_MAX_STEPS - (int)order->pieces.count) / bands : 0;
        int steps = (int)fmin(share, ceil(length / shortest));
        for (int n = 0; n < steps; n++) {
            double from = piece->from + length * n / steps;
            double y = mean_height(glass, from, from + length / steps) / unit;
            add_step(order, from, n ? 0 : piece->q_error, y, 16 * found->support.rounding * y);
        }
        if (piece->to < 1) {
            add_step(order, piece->to, piece->q_error, piece->y, piece->y_error);
        }
    }
}
