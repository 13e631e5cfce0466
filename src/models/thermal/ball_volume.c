/* With the overlap q and its odds ω = q/(1 − q), the entropy is the least
 *
 *     ½ [ω − log(1 + ω)] − α ⟨cost⟩,   which has ω = α ⟨force⟩.
 *
 * The means are over the fields at a state's centre: a standard normal t for the ball's centre, and
 * a χ variable τ for its axes. In ball_chance.h, a = (√q t − σ)/√(1 − q) and m = τ √ω. */
#include "models/thermal/ball_volume.h"

#include "models/thermal/ball_chance.h"
#include "numerics/gauss.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/tuning.h"

/* Nodes that are even but for a cluster at each focus. */
typedef struct {
    double density, growth;
    int foci;
    double at[2], width[2];
    double wanted, spacing; /* the count of the node that is sought, and the spacing there */
} grading;

static jp_tangent nodes_short(double x, void *data) {
    grading *nodes = data;
    double count = nodes->density * x, density = nodes->density;
    for (int i = 0; i < nodes->foci; i++) {
        double offset = x - nodes->at[i];
        count += asinh(offset / nodes->width[i]) / nodes->growth;
        density += 1 / (nodes->growth * sqrt(offset * offset + nodes->width[i] * nodes->width[i]));
    }
    nodes->spacing = 1 / density;
    return (jp_tangent){nodes->wanted - count, -density};
}

typedef struct {
    const jp_ball *ball;
    jp_ball_fields fields;
    double alpha, end, tolerance;
    double depth;
    double root_q, root_rest, length; /* the last is τ */
    double entropy, scale;
    double excess; /* 1 − α/end; or more, while the root is rough */
    double lack;   /* of overlap */
    jampa_call *call;
    bool cancelled;
} saddle;

/* The trapezoid rule, outwards from `start` until nothing more is added. */
static jp_ball_chance integrate(jp_ball_chance (*weighted)(saddle *, double), saddle *own,
                                grading nodes, double start) {
    enum { MOST_NODES = 2000 };
    double negligible = exp(-own->depth) / 10;
    double first = nodes.wanted - nodes_short(start, &nodes).value;
    jp_ball_chance sum = {0};
    for (int side = -1; side <= 1; side += 2) {
        double x = start;
        for (int n = side > 0; n < MOST_NODES; n++) {
            nodes.wanted = first + side * n;
            x = jp_falling_root(
                nodes_short, &nodes,
                (jp_root_search){-INFINITY, INFINITY, x, 4 * DBL_EPSILON, nodes.spacing});
            jp_ball_chance part = weighted(own, x);
            sum.cost += nodes.spacing * part.cost;
            sum.force += nodes.spacing * part.force;
            if (!(part.cost > negligible * sum.cost || part.force > negligible * sum.force)) {
                break;
            }
        }
    }
    return sum;
}

static jp_ball_chance times(double weight, jp_ball_chance chance) {
    return (jp_ball_chance){weight * chance.cost, weight * chance.force};
}

static jp_ball_chance at_centre(saddle *own, double t) {
    double a = (own->root_q * t - own->ball->margin) / own->root_rest;
    double m = own->length * own->root_q / own->root_rest;
    return times(jp_normal_pdf(t), jp_ball_chance_at(&own->fields, a, m, own->depth));
}

/* The cost bends where the ball starts to touch the plane, and where it comes to lie in it. */
static jp_ball_chance at_length(saddle *own, double x) {
    const jp_ball *ball = own->ball;
    own->length = sqrt(ball->dimension) * exp(x);
    double radius = ball->radius;
    double reach = ball->margin + radius * hypot(own->root_q * own->length,
                                                 own->root_rest * sqrt(ball->dimension));
    /* A bend of width w adds w³ of the mean. */
    double width = fmax(2 * own->root_rest / own->root_q * hypot(1, radius), exp(-own->depth / 3));
    grading nodes = {.density = 0.2 * sqrt(own->depth),
                     .growth = JP_GROWTH / own->depth,
                     .foci = 2,
                     .at = {reach / own->root_q, ball->margin / own->root_q - own->length / radius},
                     .width = {width, fmax(width / radius, exp(-own->depth / 3))}};
    return times(exp(jp_ball_log_density(ball, x)),
                 integrate(at_centre, own, nodes, fmin(own->root_q * reach, 0)));
}

/* Against a far wall, the balls that count are longer than most. */
static jp_ball_chance average(saddle *own) {
    /* The nodes' growth, and the width of their even part, are fits to the measured error. */
    const double growth = 2.6, even = 0.64, widest = 0.8;
    double dimension = own->ball->dimension, radius = own->ball->radius;
    double push = fmax(-radius * own->ball->margin, 0), stiffness = 1 + radius * radius;
    double length = fmax((push + sqrt(push * push + 4 * stiffness * dimension)) / (2 * stiffness),
                         sqrt(dimension + 1));
    double peak = log(length / sqrt(dimension));
    grading nodes = {.growth = growth / own->depth,
                     .foci = 1,
                     .at = {peak},
                     .width = {fmin(even * sqrt(own->depth) / length, widest)}};
    return integrate(at_length, own, nodes, peak);
}

/* The odds of α against the threshold, over those of the load that makes this overlap a saddle. Its
 * logarithm falls with a slope of about 1, both at light loads and near the threshold. */
static jp_tangent lack_of_overlap(double log_odds, void *data) {
    saddle *own = data;
    double odds = exp(log_odds);
    own->root_rest = 1 / sqrt(1 + odds);
    own->root_q = sqrt(odds) * own->root_rest;
    jp_ball_chance mean = average(own);
    own->scale = own->alpha * mean.cost;
    own->entropy = (odds - log1p(odds)) / 2 - own->scale;
    double spare = fmax(own->end * mean.force / odds - 1, DBL_EPSILON / 8);
    own->lack = log(spare * (own->alpha / own->end) / own->excess);
    own->cancelled = own->cancelled || !jp_carry_on(own->call, 0);
    return (jp_tangent){own->cancelled ? 0 : own->lack, NAN};
}

/* A rough quadrature cannot tell a load from the threshold. The odds grow as the inverse of the
 * distance between them, so the root is found further off and carried over. */
static double find_rough_root(saddle *own, jp_root_search search, double *fall) {
    const double rough_depth = 7, nudge = 0.05;
    double excess = own->excess;
    own->excess = fmax(excess, exp(-fmax(search.low + 3, 5)));
    own->depth = rough_depth + fmax(-log(own->excess), 3);
    double shift = log(own->excess / excess);
    search.start = fmin(fmax(log(own->alpha / own->end / own->excess), search.low), search.high);
    double x = jp_falling_root(lack_of_overlap, own, search);
    double lack = own->lack;
    *fall = fmax((lack_of_overlap(x - nudge, own).value - lack) / nudge, 1e-3);
    own->excess = excess;
    return x + fmin(fmax(lack / *fall, -nudge), nudge) + (x + 1 < search.high ? shift : 0);
}

/* Takes a step of Newton's method with each finer quadrature. */
static jp_volume settle(saddle *own, double low, double high) {
    enum { MOST_STEPS = 16 };
    const double first_depth = 10, deepening = 6, last_depth = 42, long_step = 0.05;
    double fall;
    double x = find_rough_root(own, (jp_root_search){low, high, 0, 1e-3, 1}, &fall);
    double rounding = (64 + 8 * sqrt(own->ball->dimension)) * DBL_EPSILON;
    jp_volume found = {.entropy = {INFINITY, INFINITY}};
    double before = NAN; /* the entropy at the last depth */
    own->depth = fmin(first_depth + fmax(-log(own->excess) - 2, deepening), last_depth - deepening);
    for (int n = 0; n < MOST_STEPS && own->depth <= last_depth && !own->cancelled; n++) {
        lack_of_overlap(x, own);
        double step = fmin(fmax(own->lack / fall, -1), 1);
        x += step;
        if (fabs(step) > long_step && n < MOST_STEPS / 2) {
            continue;
        }
        double q = own->root_q * own->root_q;
        double gain = exp(x - step) * q * own->excess * own->lack * step / 4;
        double entropy = own->entropy - gain;
        double change = fabs(entropy - before) + fabs(gain);
        double noise = rounding + 10 * exp(-own->depth);
        double blur = fabs(step) + 2 * noise / (own->excess * fall);
        q = 1 / (1 + exp(-x));
        found = (jp_volume){.entropy = {entropy, change + noise * own->scale},
                            .overlap = {q, (blur / (1 + exp(x)) + DBL_EPSILON) * q},
                            .scale = own->scale};
        if (found.entropy.error < fmax(own->tolerance * jp_logarithm_scale(entropy, own->scale),
                                       2 * rounding * own->scale)) {
            break;
        }
        before = entropy;
        own->depth += deepening;
    }
    return found;
}

jampa_status jp_ball_volume(const jp_ball *ball, double alpha, double end, double tolerance,
                            jp_volume *volume, jampa_call *call) {
    const double least_log_odds = -700, most_log_odds = 45, loosest_tolerance = 1e-9;
    const double first_sample = -4, stride = 0.7, usual_last_sample = 4;
    saddle own = {.ball = ball,
                  .fields = jp_ball_fields_of(ball->dimension, ball->radius),
                  .alpha = alpha,
                  .end = end,
                  .tolerance = fmin(tolerance, loosest_tolerance),
                  .excess = (end - alpha) / end,
                  .call = call};
    /* At a negative margin there may be one minimum near q = 0 and another near 1. A large ball
     * leaves only a narrow range of fields, which can put the second further out. */
    double narrowest = usual_last_sample + 2 * log1p(ball->radius);
    *volume = (jp_volume){.entropy = {INFINITY, INFINITY}};
    bool rising = true;
    double low = least_log_odds;
    for (int i = 0; low < most_log_odds && !own.cancelled; i++) {
        double high = first_sample + i * stride;
        bool last = ball->margin >= 0 || high > (rising ? usual_last_sample : narrowest);
        high = last ? most_log_odds : high;
        own.depth = 7 + fmax(high, 0);
        bool rises = !last && lack_of_overlap(high, &own).value > 0;
        if (rising && !rises) {
            jp_volume root = settle(&own, low - stride / 4, high + stride / 4);
            *volume = root.entropy.value >= volume->entropy.value ? *volume : root;
        }
        rising = rises;
        low = high;
    }
    return own.cancelled ? JAMPA_CANCELLED
           : isfinite(volume->entropy.error)
               ? JAMPA_OK
               : jp_fail(call, JAMPA_FAILED, "the solver found no saddle for this input");
}
