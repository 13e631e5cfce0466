/* Let z = σ − g·x be the centre's shortfall and τ = |Gx|, a χ variable. The cost is
 *
 *     0                    for z < −Rτ,          the ball clears the plane,
 *     (z + Rτ)²/(1 + R²)   for −Rτ < z < τ/R,    it ends up touching the plane,
 *     z² + τ²              for z > τ/R,          it ends up lying in the plane.
 *
 * In each case the mean over z has a closed form, and what is left is log-concave in τ. */
#include "models/constraints/ball.h"

#include "numerics/gauss.h"
#include "numerics/peak.h"
#include "numerics/twofold_math.h"

#include <float.h>
#include <math.h>

/* Below this |t| the mean is too near 1 for its logarithm, which comes from the pull instead:
 * three Gauss–Legendre nodes leave t⁶/2e6. */
static const double small_t = 0.02;

/* Past this σ/√(1 + s) the integrands drown in rounding, and the leading term stands in. It only
 * turns a search back: no minimum lies there for α ≥ JP_LEAST_BALL_ALPHA. */
static const double far_shortfall = 1e6;

typedef struct {
    const jp_ball *ball;
    double t, s;
    double gain; /* 1 + s; the means are of F and F² times its powers */
} tilted_ball;

static double length_at(const jp_ball *ball, double x) {
    return sqrt(ball->dimension) * exp(x);
}

double jp_ball_log_density(const jp_ball *ball, double x) {
    return ball->log_norm + ball->dimension * (x - expm1(2 * x) / 2);
}

static jp_weighted clear(double x, const void *data) {
    const jp_ball *ball = data;
    double reach = ball->margin + ball->radius * length_at(ball, x);
    return (jp_weighted){jp_ball_log_density(ball, x) + jp_log_normal_cdf(-reach), 1, 1};
}

/* Over a normal variable's excess e beyond `edge`: the means of (base + sign·e)² and ⁴. */
static jp_weighted beyond(double edge, double base, double sign) {
    double m[JP_MAX_EXCESS_ORDER + 1];
    jp_excess_moments(edge, 4, m);
    double b = sign * base;
    return (jp_weighted){jp_log_normal_cdf(-edge), m[2] + b * (2 * m[1] + b),
                         m[4] + b * (4 * m[3] + b * (6 * m[2] + b * (4 * m[1] + b)))};
}

/* A normal variable of mean `mean`, between 0 and mean + gap = width: the weight and the means of
 * its square and fourth power. It is a difference of the two smaller tails. */
static jp_weighted between(double mean, double gap, double width) {
    jp_weighted whole = mean < gap ? beyond(-mean, 0, 1) : beyond(-gap, width, -1);
    jp_weighted cut = mean < gap ? beyond(gap, width, 1) : beyond(mean, 0, 1);
    double share = exp(cut.log_weight - whole.log_weight);
    if (!(share < 1)) {
        return (jp_weighted){-INFINITY, 0, 0};
    }
    return (jp_weighted){whole.log_weight + log1p(-share),
                         (whole.first - share * cut.first) / (1 - share),
                         (whole.second - share * cut.second) / (1 - share)};
}

static jp_weighted touching(double x, const void *data) {
    const tilted_ball *own = data;
    const jp_ball *ball = own->ball;
    double r = ball->radius;
    double sigma = ball->margin;
    double length = length_at(ball, x);
    double stiffness = r * r + own->gain;
    double spread = sqrt((1 + r * r) / stiffness);
    jp_weighted at =
        between(spread * (sigma + r * length), spread * (length * own->gain / r - sigma),
                length * (r + 1 / r) / spread);
    /* The tilt changes the χ law's τ²/2 to τ²/2 times this; together they cannot cancel. */
    double log_squeeze = own->t + log1p(r * r) - log(stiffness);
    at.log_weight += log(spread) + jp_ball_log_density(ball, x + log_squeeze / 2) -
                     ball->dimension * log_squeeze / 2 -
                     own->s / stiffness * sigma * (r * length + sigma / 2);
    double cost = own->gain / stiffness;
    return (jp_weighted){at.log_weight, at.first * cost, at.second * cost * cost};
}

/* In units of 1/√(1 + s), and without a factor that does not depend on τ. */
static jp_weighted lying(double x, const void *data) {
    const tilted_ball *own = data;
    const jp_ball *ball = own->ball;
    double length = length_at(ball, x);
    double edge = length / ball->radius;
    jp_weighted at = beyond(edge - ball->margin / sqrt(own->gain), edge, 1);
    double square = length * length;
    return (jp_weighted){at.log_weight + jp_ball_log_density(ball, x), at.first + square,
                         at.second + square * (2 * at.first + square)};
}

static double first_width(const jp_ball *ball) {
    return 0.4 / sqrt(ball->dimension);
}

/* The part of ⟨exp(−sF/2)⟩ with F > 0. */
static jp_weighted violated(const jp_ball *ball, double t, double *error) {
    tilted_ball own = {ball, t, expm1(t), exp(t)};
    double r = ball->radius;
    double errors[2];
    jp_weighted parts[] = {
        jp_integrate_peak(touching, &own, (log(r * r + own.gain) - log1p(r * r) - t) / 2,
                          first_width(ball), &errors[0]),
        jp_integrate_peak(lying, &own, log(r / hypot(1, r)), first_width(ball), &errors[1])};
    double factor = -(ball->dimension + 1) * t / 2 + ball->margin * ball->margin * expm1(-t) / 2;
    parts[1].log_weight += factor;
    errors[1] += 4 * DBL_EPSILON * fabs(factor);
    jp_weighted sum = {.log_weight = jp_log_add(parts[0].log_weight, parts[1].log_weight)};
    double first_error = 0;
    *error = 0;
    for (int i = 0; i < 2; i++) {
        double share = exp(parts[i].log_weight - sum.log_weight);
        if (share > 0) {
            sum.first += share * parts[i].first;
            sum.second += share * parts[i].second;
            *error += share * errors[i];
            first_error += share * parts[i].first * errors[i];
        }
    }
    *error = fmax(*error, first_error / sum.first);
    return sum;
}

jp_ball jp_ball_of(double dimension, double radius, double margin) {
    double half = dimension / 2;
    jp_twofold leading = tf_scale(half, tf_sub(tf_log(tf(half)), tf(1)));
    jp_ball ball = {.dimension = dimension,
                    .radius = radius,
                    .margin = margin,
                    .log_norm = M_LN2 + tf_gap(leading, tf_log_gamma(tf(half)))};
    ball.log_satisfied = jp_integrate_peak(clear, &ball, -log(hypot(1, radius)), first_width(&ball),
                                           &ball.satisfied_error)
                             .log_weight;
    ball.log_violated = violated(&ball, 0, &ball.violated_error).log_weight;
    return ball;
}

static bool mostly_satisfied(const jp_ball *ball) {
    return ball->log_violated < ball->log_satisfied;
}

double jp_ball_log_satisfied(const jp_ball *ball) {
    return mostly_satisfied(ball) ? jp_log_complement(ball->log_violated) : ball->log_satisfied;
}

/* `mean_error` is the absolute error of log_mean. */
static jp_tilted direct_tilt(const jp_ball *ball, double t, double *mean_error) {
    jp_tilted at = jp_isotropic(t);
    jp_weighted part = violated(ball, t, &at.error);
    double log_mean = jp_log_add(ball->log_satisfied, part.log_weight);
    double share = exp(part.log_weight - log_mean);
    double rest_error = exp(ball->log_satisfied - log_mean) * ball->satisfied_error;
    if (mostly_satisfied(ball) && part.log_weight < 0) {
        log_mean = log1p(exp(part.log_weight) - exp(ball->log_violated));
        rest_error = exp(ball->log_violated - log_mean) * ball->violated_error;
    }
    *mean_error = share * at.error + rest_error;
    at.log_mean = log_mean;
    at.pull = exp(part.log_weight - at.log_mean) * part.first;
    at.pull_growth = 1 - (part.second / part.first - at.pull) / 2;
    at.error += rest_error;
    return at;
}

static jp_tilted tilt(const void *data, double t) {
    const jp_ball *ball = data;
    double shortfall = ball->margin * exp(-t / 2);
    if (shortfall > far_shortfall) {
        double square = fmin(shortfall * shortfall, DBL_MAX);
        return (jp_tilted){.entropy = t / 2,
                           .entropy_slope = 0.5,
                           .log_mean = square / 2,
                           .pull = square,
                           .pull_growth = -1,
                           .error = 1e-3};
    }
    double mean_error;
    jp_tilted at = direct_tilt(ball, t, &mean_error);
    if (fabs(t) >= small_t) {
        at.error = mean_error / fabs(at.log_mean) + 4 * DBL_EPSILON;
        return at;
    }
    at.log_mean = 0;
    for (int node = -1; node <= 1 && t != 0; node++) {
        jp_tilted inner = direct_tilt(ball, t * (1 + node * sqrt(0.6)) / 2, &mean_error);
        at.log_mean -= inner.pull * t * (node ? 5 : 8) / 36;
        at.error = fmax(at.error, inner.error);
    }
    return at;
}

jp_cost_law jp_ball_law(const jp_ball *ball) {
    return (jp_cost_law){tilt, ball, INFINITY, ball->margin > 0 ? INFINITY : ball->dimension + 1};
}
