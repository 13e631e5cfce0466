#include "models/spins/spherical_curve.h"

#include "numerics/root.h"

#include <float.h>
#include <gsl/gsl_pow_int.h>

/* Adds ∫ ξ″ and ∫ ξ″ (q − middle)/half for one term. The closed forms cancel on a short interval,
 * where the binomial series about its middle has only positive terms. */
static void add_term(jampa_term term, jp_interval over, double *mass, double *moment) {
    int p = term.p;
    double half = (over.to - over.from) / 2;
    double middle = over.from + half;
    if (p > 3 && p * half > 2 * middle) {
        double low = gsl_pow_int(over.from, p - 1), high = gsl_pow_int(over.to, p - 1);
        *mass += term.coefficient * p * (high - low);
        *moment +=
            term.coefficient * (p * (high + low) - (high * over.to - low * over.from) / half);
        return;
    }
    double part = 2 * half * term.coefficient * p * (p - 1) * gsl_pow_int(middle, p - 2);
    double least = 0;
    for (int k = 0; part > least; k++) {
        *(k % 2 ? moment : mass) += part / (k + 1 + k % 2);
        least = k == 1 ? DBL_EPSILON / 4 * part : least;
        part *= half / middle * (p - 2 - k) / (k + 1);
    }
}

jp_moments jp_curvature_moments(const jp_glass *glass, jp_interval over) {
    double mass = 0, moment = 0;
    for (size_t i = 0; i < glass->mixture.count; i++) {
        if (glass->mixture.terms[i].p > 1) {
            add_term(glass->mixture.terms[i], over, &mass, &moment);
        }
    }
    return (jp_moments){mass, mass > 0 ? moment / mass : 0};
}

/* The skew of 1/λ² is (sinh w − w)/(cosh w − 1), where λ falls by the factor exp w. */
static jp_tangent skew_of_fall(double w) {
    if (w < 1e-8) {
        return (jp_tangent){w / 3, 1 / 3.};
    }
    double excess = 0;
    if (w > 2) {
        excess = sinh(w) - w;
    } else {
        double term = w * w * w / 6;
        for (int n = 4; term > DBL_EPSILON / 4 * excess; n += 2) {
            excess += term;
            term *= w * w / (n * (n + 1));
        }
    }
    double half = sinh(w / 2);
    double skew = excess / (2 * half * half);
    return (jp_tangent){skew, 1 - skew * sqrt(1 + half * half) / half};
}

jp_moments jp_chord_moments(double length, double end, double y) {
    return (jp_moments){length / (end * (end + y * length)),
                        skew_of_fall(log1p(y * length / end)).value};
}

static jp_tangent skew_wanted(double w, void *data) {
    jp_tangent skew = skew_of_fall(w);
    return (jp_tangent){*(double *)data - skew.value, -skew.slope};
}

jp_chord jp_fit_chord(const jp_glass *glass, jp_interval over) {
    double length = over.to - over.from;
    if (length == 0) {
        double marginal = 1 / sqrt(jp_xi(glass, 2, over.to));
        return (jp_chord){marginal, marginal, jp_xi(glass, 3, over.to) * pow(marginal, 3) / 2};
    }
    jp_moments wanted = jp_curvature_moments(glass, over);
    jp_root_search search = {0, 100, 3 * atanh(wanted.skew), 2 * DBL_EPSILON, 0};
    double fall = expm1(jp_falling_root(skew_wanted, &wanted.skew, search));
    double end = sqrt(length / (wanted.mass * (1 + fall)));
    return (jp_chord){end * (1 + fall), end, end * fall / length};
}

/* There λ² = q/(ξ′ + field²), so the replicon goes as field² + ξ′ − q ξ″, in which q² cancels. */
double jp_first_stability(const jp_glass *glass, double q) {
    double field = hypot(glass->field, sqrt(jp_xi(glass, 1, 0)));
    double ratio = 0;
    for (size_t i = 0; i < glass->mixture.count; i++) {
        jampa_term term = glass->mixture.terms[i];
        double root = term.p > 2 ? pow(q, (term.p - 1) / 2.0) / field : 0;
        ratio += term.coefficient * term.p * (term.p - 2) * root * root;
    }
    return 2 / (1 + ratio) - 1;
}

/* Two terms trade places over a fixed share of −log q, and none changes within 1e-4 of q = 1. */
double jp_next_overlap(double q, bool up) {
    const double ratio = 1.1, nearest = 1e-4, deepest = 60;
    double depth = fmin(nearest - log(q), deepest * ratio);
    depth = up ? depth / ratio : depth * ratio;
    return depth > deepest * (1 + nearest) ? 0 : fmin(exp(nearest - depth), 1);
}

/* log(3 ξ‴² / 2 ξ″ ξ⁗), which is positive where the marginal curve is convex, and its slope in
 * log q. The lowest power is divided out, so that they do not underflow. */
static jp_tangent convexity(const jp_glass *glass, double q) {
    double sum[3] = {0}, slope[3] = {0};
    int lowest = 0;
    for (size_t i = 0; i < glass->mixture.count; i++) {
        int p = glass->mixture.terms[i].p;
        lowest = lowest < 2 ? p : lowest;
        double term = glass->mixture.terms[i].coefficient * p * gsl_pow_int(q, p - lowest);
        for (int n = 0; n < 3; n++) {
            term *= p - 1 - n;
            sum[n] += term;
            slope[n] += term * p;
        }
    }
    double ratio = 1.5 * (sum[1] / sum[0]) * (sum[1] / sum[2]);
    return (jp_tangent){ratio > 0 ? log(ratio) : -INFINITY,
                        2 * slope[1] / sum[1] - slope[0] / sum[0] - slope[2] / sum[2]};
}

typedef struct {
    const jp_glass *glass;
    bool of_slope;
    double sign;
} crossing;

static jp_tangent signed_convexity(double q, void *data) {
    const crossing *sought = data;
    jp_tangent at = convexity(sought->glass, q);
    return (jp_tangent){sought->sign * (sought->of_slope ? at.slope : at.value), NAN};
}

static double cross(crossing sought, double low, double high) {
    jp_root_search search = {low, high, (low + high) / 2, 2 * DBL_EPSILON, 0};
    return jp_falling_root(signed_convexity, &sought, search);
}

int jp_convex_zones(const jp_glass *glass, jp_interval zones[JP_MOST_ZONES]) {
    double q = jp_next_overlap(0, true);
    jp_tangent before = convexity(glass, q);
    int count = before.value > 0;
    zones[0] = (jp_interval){0, 1};
    while (q < 1) {
        double next = jp_next_overlap(q, true);
        jp_tangent after = convexity(glass, next);
        /* A zone is born at a peak, and may fit between two points of the grid. */
        if (before.value <= 0 && after.value <= 0 && before.slope > 0 && after.slope < 0) {
            double peak = cross((crossing){glass, true, 1}, q, next);
            jp_tangent top = convexity(glass, peak);
            next = top.value > 0 ? peak : next;
            after = top.value > 0 ? top : after;
        }
        if (before.value <= 0 && after.value > 0 && count < JP_MOST_ZONES) {
            zones[count++] = (jp_interval){cross((crossing){glass, false, -1}, q, next), 1};
        } else if (before.value > 0 && after.value <= 0) {
            zones[count - 1].to = cross((crossing){glass, false, 1}, q, next);
        }
        q = next;
        before = after;
    }
    return count;
}
