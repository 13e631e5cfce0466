/* ρ has a noncentral χ law, whose density holds the Bessel function I of order μ − 1 at mρ, for
 * μ = D/2. Put ρ² = 2μk + m²k², and s = μ + m²k. The density of x = log k is then
 *
 *     exp(−m² (k − 1)²/2 − μ (k − 1 − x))
 *
 * times a factor that changes slowly with s, so nothing cancels at any D or m. GSL's scaled I
 * underflows at high orders. */
#include "models/thermal/ball_chance.h"

#include "numerics/gauss.h"
#include "numerics/root.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <stdbool.h>

/* From this s on, Debye's series is right to rounding. */
static const double debye_from = 30;

/* Debye's series for I of order μ is Σ uₙ(μ/s)/μⁿ. This collects it in powers of 1/s. */
static void collect_debye(double order, double *sum) {
    double u[JP_DEBYE_DEGREE + 1] = {1};
    sum[0] = 1;
    for (int n = 1; 3 * n <= JP_DEBYE_DEGREE; n++) {
        for (int j = 3 * n; j >= n; j -= 2) {
            double lower = j - 3 >= n - 1 ? u[j - 3] : 0;
            u[j] = u[j - 1] * ((j - 1) / 2.0 + 1.0 / (8 * j)) -
                   lower * ((j - 3) / 2.0 + 5.0 / (8 * j));
            sum[j] += u[j] * pow(order, j - n);
        }
    }
}

jp_ball_fields jp_ball_fields_of(double dimension, double radius) {
    double order = dimension / 2;
    jp_ball_fields fields = {
        .order = order, .radius = radius, .log_gamma = gsl_sf_lngamma(order + 1)};
    collect_debye(order, fields.debye);
    for (int n = 1; n < JP_BESSEL_TERMS; n++) {
        fields.term_ratio[n] = 0.25 / (n * (order + n));
    }
    return fields;
}

/* The density's slow factor; and that times the mean cosine between m and m + z. */
typedef struct {
    double plain, aligned;
} factors;

static factors factors_by_series(const jp_ball_fields *fields, double s, double z) {
    double order = fields->order;
    double term = 1, sum = 1, lowered = order;
    for (int n = 1; n < JP_BESSEL_TERMS && term > 1e-17 * sum; n++) {
        term *= z * z * fields->term_ratio[n];
        sum += term;
        lowered += (order + n) * term;
    }
    double unit = s / (s + order) * exp(order * log((s + order) / 2) - s - fields->log_gamma);
    return (factors){2 * unit * lowered, unit * z * sum};
}

static factors factors_at(const jp_ball_fields *fields, double s, double z) {
    if (s < debye_from) {
        return factors_by_series(fields, s, z);
    }
    double inverse = 1 / s;
    double sum = 0, slope = 0;
    for (int j = s > 3000 ? 12 : s > 200 ? 24 : JP_DEBYE_DEGREE; j >= 0; j--) {
        slope = slope * inverse + sum;
        sum = sum * inverse + fields->debye[j];
    }
    double unit = JP_INV_SQRT_2PI * sqrt(s), share = z / (s + fields->order);
    return (factors){unit * (sum - share * z * inverse * inverse * (sum / 2 + inverse * slope)),
                     unit * share * sum};
}

typedef struct {
    const jp_ball_fields *fields;
    double a, m;
    double k, k_less_1, s, length, room, exponent; /* at the last x; the room is a − Rρ */
    double width;                                  /* of the peak */
} integrand;

static inline void move_to(integrand *at, double x) {
    double order = at->fields->order, square = at->m * at->m;
    bool near = fabs(x) < 0.5;
    double power = near ? expm1(x) : exp(x);
    at->k = near ? power + 1 : power;
    at->k_less_1 = near ? power : power - 1;
    at->s = order + square * at->k;
    at->length = sqrt(at->k * (order + at->s));
    at->room = at->a - at->fields->radius * at->length;
    at->exponent = -square * at->k_less_1 * at->k_less_1 / 2 - order * (at->k_less_1 - x);
}

/* The slope in ρ of the logarithm of the density on the constraint's edge. */
static jp_tangent rise_along_edge(double x, void *data) {
    const double near_enough = 0.2; /* in widths */
    integrand *at = data;
    move_to(at, x);
    double radius = at->fields->radius;
    double pace = at->s * at->k / at->length;
    double rise = radius * at->room - at->length * at->k_less_1 / at->k;
    double fall = (1 + radius * radius) * pace + at->fields->order / at->length;
    at->width = 1 / sqrt(pace * fall);
    return (jp_tangent){fabs(rise) < near_enough * fall * fmin(at->width, 1) ? 0 : rise, -fall};
}

/* Of the chance and its complement, the smaller is integrated. Its integrand peaks near the edge,
 * and may reach far to one side, so the nodes spread as a sinh. */
jp_ball_chance jp_ball_chance_at(jp_ball_fields *fields, double a, double m, double depth) {
    enum { MOST_NODES = 400 };
    /* The nodes' growth, and the width of their even part, are fits to the measured error. */
    const double growth = 2.6, even = 0.9, widest = 1.2;
    integrand at = {.fields = fields, .a = a, .m = m};
    double peak = fields->peak =
        jp_falling_root(rise_along_edge, &at, (jp_root_search){-300, 100, fields->peak, 1e-15, 0});
    double height = at.exponent - at.room * at.room / 2;
    double scale = fmin(even * sqrt(depth) * at.width, widest), step = growth / depth;
    bool clear = a > fields->radius * sqrt(m * m + 2 * fields->order);
    double negligible = exp(-depth);
    double mass = 0, edge = 0, aligned = 0;
    for (int side = -1; side <= 1; side += 2) {
        double ratio = exp(side * step), grown = side < 0 ? 1 : ratio;
        for (int n = 0; n < MOST_NODES; n++, grown *= ratio) {
            move_to(&at, peak + scale * (grown - 1 / grown) / 2);
            factors slow = factors_at(fields, at.s, m * at.length);
            double weight = (grown + 1 / grown) / 2;
            double on_edge = weight * JP_INV_SQRT_2PI *
                             exp(fmin(at.exponent - at.room * at.room / 2 - height, 9));
            double tail = on_edge * jp_mills(fabs(at.room));
            bool inside = clear == (at.room < 0);
            double part =
                slow.plain * (inside ? weight * exp(fmin(at.exponent - height, 9)) - tail : tail);
            mass += part;
            edge += on_edge * slow.plain;
            aligned += on_edge * slow.aligned;
            if (!(part > negligible * mass)) {
                break;
            }
        }
    }
    double log_mass = height + log(mass * scale * step);
    double unit = (clear ? 1 / expm1(-log_mass) : 1) / mass;
    double along = edge * unit, across = fields->radius * aligned * unit;
    return (jp_ball_chance){clear ? -jp_log_complement(log_mass) : -log_mass,
                            along * along + across * across};
}
