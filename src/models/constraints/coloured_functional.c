#include "models/constraints/coloured_functional.h"

#include "models/constraints/constraint_functional.h"
#include "numerics/root.h"
#include "numerics/twofold_math.h"

#include <float.h>

/* The means are of functions of log x whose poles lie π off its axis. Chebyshev nodes interpolate
 * those to rounding over a panel this wide. The last panel ends where x is below rounding. */
static const double panel_width = 1.85;

/* Beyond this σ/r no load up to JAMPA_MAX_ALPHA shows above rounding. */
static const double farthest_margin = -14;

static double excess_of(const jp_spectrum *spectrum, bool wide, size_t i) {
    double c = fmax(spectrum->values[i], spectrum->least);
    return (wide ? spectrum->greatest - c : c - spectrum->least) / c;
}

static double ceiling_of(const jp_excess_law *law) {
    return law->wide ? law->range : 1;
}

/* In panels, from the largest x. */
static double depth_of(const jp_excess_law *law, double x) {
    return x > 0 ? fmin(-log(x / ceiling_of(law)) / panel_width, JP_EXCESS_PANELS)
                 : JP_EXCESS_PANELS;
}

static void add_node(jp_excess_law *law, double x, double weight) {
    law->x[law->count] = x;
    law->weight[law->count++] = weight;
}

/* `sums` are those of the Chebyshev polynomials over a panel's eigenvalues. */
static void add_panel(jp_excess_law *law, int panel, const double *sums, double share) {
    for (int n = 0; n < JP_EXCESS_NODES; n++) {
        double angle = M_PI * (n + 0.5) / JP_EXCESS_NODES;
        double weight = sums[0];
        for (int k = 1; k < JP_EXCESS_NODES; k++) {
            weight += 2 * sums[k] * cos(k * angle);
        }
        add_node(law, ceiling_of(law) * exp(-panel_width * (panel + (1 + cos(angle)) / 2)),
                 share * weight / JP_EXCESS_NODES);
    }
}

void jp_excess_law_of(const jp_spectrum *spectrum, bool wide, jp_excess_law *law) {
    double sums[JP_EXCESS_PANELS + 1][JP_EXCESS_NODES] = {0};
    double share = 1 / (double)spectrum->count;
    jp_twofold logarithms = tf(0);
    law->wide = wide;
    law->range = (spectrum->greatest - spectrum->least) / spectrum->least;
    for (size_t i = 0; i < spectrum->count; i++) {
        logarithms = tf_add(logarithms, tf(log(fmax(spectrum->values[i] / spectrum->least, 1))));
        double depth = depth_of(law, excess_of(spectrum, wide, i));
        int panel = (int)depth;
        double place = 2 * (depth - panel) - 1;
        double now = 1, next = place;
        for (int k = 0; k < JP_EXCESS_NODES; k++) {
            sums[panel][k] += now;
            double after = 2 * place * next - now;
            now = next;
            next = after;
        }
    }
    law->log_mean = share * logarithms.high;
    law->count = 0;
    add_node(law, 0, share * sums[JP_EXCESS_PANELS][0]);
    for (int panel = 0; panel < JP_EXCESS_PANELS; panel++) {
        if (sums[panel][0] > JP_EXCESS_NODES) {
            add_panel(law, panel, sums[panel], share);
        }
    }
    for (size_t i = 0; i < spectrum->count; i++) {
        double x = excess_of(spectrum, wide, i);
        int panel = (int)depth_of(law, x);
        if (panel < JP_EXCESS_PANELS && sums[panel][0] <= JP_EXCESS_NODES) {
            add_node(law, x, share);
        }
    }
    law->mean = 0;
    for (int i = 0; i < law->count; i++) {
        law->mean += law->weight[i] * law->x[i];
    }
}

jp_coloured_shell jp_shell_at(const jp_excess_law *law, double margin, double place) {
    double spread = exp(place);
    return (jp_coloured_shell){.law = law,
                               .perceptron =
                                   jp_perceptron(fmax(margin / sqrt(1 + spread), farthest_margin)),
                               .excess = (law->wide ? law->range - spread : spread) / (1 + spread),
                               .spread = spread};
}

double jp_shell_slope(const jp_problem *problem, const jp_steps *steps, jp_coloured_shell *shell,
                      double margin) {
    const double step = 3e-5;
    jp_coloured_shell middle = *shell;
    double slope = 0;
    for (int side = -1; side <= 1; side += 2) {
        *shell = jp_shell_at(middle.law, margin, log(middle.spread) + side * step);
        shell->shift = shell->excess - middle.excess;
        shell->excess = middle.excess;
        jp_evaluation at;
        jp_evaluate(problem, steps, 0, &at);
        slope += side * at.value / (2 * step);
    }
    *shell = middle;
    return slope;
}

/* e at one λ, with its derivatives in λ and ν. */
typedef struct {
    double lambda, e, slope, curvature, in_nu;
} point;

/* 1/⟨1/D⟩ is concave in e, where D = e + ν x, so Newton's method rises to the root from below. */
static point solve_point(const jp_excess_law *law, double lambda, double nu) {
    enum { MOST_STEPS = 100 };
    point at = {lambda, fmax(law->weight[0] / lambda, 1 / lambda - nu * law->mean)};
    for (int n = 0; n < MOST_STEPS; n++) {
        double first = 0, second = 0, third = 0, with_x = 0;
        for (int i = 0; i < law->count; i++) {
            double inverse = 1 / (at.e + nu * law->x[i]);
            double square = law->weight[i] * inverse * inverse;
            first += law->weight[i] * inverse;
            second += square;
            third += square * inverse;
            with_x += square * law->x[i];
        }
        double step = first * (first / lambda - 1) / second;
        at = (point){lambda, at.e + step, -1 / second, 2 * third / (second * second * second),
                     -with_x / second};
        if (!(step > 1e-10 * at.e)) {
            break;
        }
    }
    return at;
}

/* The mean of ∂e/∂ν across a layer, and its derivatives in λ at both ends and in ν. */
typedef struct {
    double value, in_start, in_end, in_nu;
    double both; /* ⟨1/D D′⟩, for D at its two ends */
} drift;

static drift drift_across(const jp_excess_law *law, point start, point end, double nu) {
    double sum[3][2] = {0}; /* of x⁰ and x¹ over D D′; the same over a further D, and over D′ */
    double squares = 0;
    for (int i = 0; i < law->count; i++) {
        double x = law->x[i];
        double factor[3] = {1, 1 / (start.e + nu * x), 1 / (end.e + nu * x)};
        double both = law->weight[i] * factor[1] * factor[2];
        for (int k = 0; k < 3; k++) {
            sum[k][0] += both * factor[k];
            sum[k][1] += both * factor[k] * x;
        }
        squares += both * (factor[1] + factor[2]) * x * x;
    }
    double mean = sum[0][1] / sum[0][0];
    double in_start = (sum[1][1] - mean * sum[1][0]) / sum[0][0];
    double in_end = (sum[2][1] - mean * sum[2][0]) / sum[0][0];
    double direct = (squares - mean * (sum[1][1] + sum[2][1])) / sum[0][0];
    return (drift){-mean, in_start * start.slope, in_end * end.slope,
                   direct + in_start * start.in_nu + in_end * end.in_nu, sum[0][0]};
}

/* The mean of e across a layer. The difference of its antiderivative would cancel in a thin one. */
static jp_expr mean_across(const jp_excess_law *law, point start, point end, double nu,
                           const jp_expr lambda[2]) {
    const double thin = 1e-4; /* the Hessian then has four digits, and twelve otherwise */
    double both = 0, bent = 0;
    for (int i = 0; i < law->count; i++) {
        double inverse = 1 / (start.e + nu * law->x[i]);
        both += law->weight[i] * inverse / (end.e + nu * law->x[i]);
        bent -= law->weight[i] * inverse * inverse *
                jp_log1p_quotient(fmax(end.e - start.e, 0) * inverse).slope;
    }
    double fall = start.lambda - end.lambda;
    double bend = (start.curvature + end.curvature) / 6;
    jp_partials slopes = {-bent / (both * both), (bent / both - 1) / both, bend, bend / 2, bend};
    if (fall > thin * start.lambda) {
        slopes.aa = (start.slope - 2 * slopes.a) / fall;
        slopes.ab = (slopes.a - slopes.b) / fall;
        slopes.bb = (2 * slopes.b - end.slope) / fall;
    }
    return jp_binary(lambda[0], lambda[1], start.e + fall * bent / (both * both), slopes);
}

typedef struct {
    const jp_coloured_shell *shell;
    const jp_layers *layers;
    int count; /* of the layers that e is integrated across: under a cap, all but the last */
    jp_expr lambda[JP_MOST_LAYERS + 1];
    point at[JP_MOST_LAYERS + 1];
    drift across[JP_MOST_LAYERS];
    double nu, curvature;
    double cap_pull; /* ⟨x/D⟩ at the last atom */
} bracket;

static void add_cap(bracket *own) {
    const jp_excess_law *law = own->shell->law;
    point last = own->at[own->count];
    for (int i = 0; i < law->count; i++) {
        double inverse = 1 / (last.e + own->nu * law->x[i]);
        double pull = law->weight[i] * law->x[i] * inverse;
        own->cap_pull += pull;
        own->curvature += pull * inverse * (law->x[i] + last.in_nu);
    }
}

/* The bracket's slope in ν is X less a pull, which falls from ⟨x⟩ to 0. */
static jp_tangent excess_pull(double log_nu, void *data) {
    bracket *own = data;
    const jp_excess_law *law = own->shell->law;
    own->nu = exp(log_nu);
    own->curvature = own->cap_pull = 0;
    own->at[own->count] = solve_point(law, own->lambda[own->count]->value, own->nu);
    if (own->count < own->layers->count) {
        add_cap(own);
    }
    double pull = own->cap_pull;
    for (int j = own->count; j-- > 0;) {
        own->at[j] = solve_point(law, own->lambda[j]->value, own->nu);
        own->across[j] = drift_across(law, own->at[j], own->at[j + 1], own->nu);
        pull -= own->layers->width[j]->value * own->across[j].value;
        own->curvature += own->layers->width[j]->value * own->across[j].in_nu;
    }
    return (jp_tangent){log(pull / own->shell->excess), -own->nu * own->curvature / pull};
}

/* Takes the last λ, and finds ν. */
static void solve_bracket(bracket *own, jp_expr last) {
    const jp_layers *layers = own->layers;
    own->lambda[own->count] = last;
    for (int j = own->count; j-- > 0;) {
        own->lambda[j] = jp_add(own->lambda[j + 1], jp_multiply(layers->y[j], layers->width[j]));
    }
    double start = -log(own->lambda[0]->value * (own->shell->law->wide ? own->shell->excess : 1));
    jp_falling_root(excess_pull, own, (jp_root_search){start - 140, start + 140, start, 1e-10, 1});
}

/* Half the bracket, from the cap's part of it and of its slope in ν. The minimum over ν is one
 * Newton step from the last ν tried. On the tape that step gives the right Hessian. */
static jp_expr express_bracket(const bracket *own, jp_expr sum, jp_expr slope) {
    const jp_coloured_shell *shell = own->shell;
    sum = jp_affine(sum, 1, own->nu * (shell->excess + shell->shift));
    slope = jp_affine(slope, 1, shell->excess);
    for (int j = own->count; j-- > 0;) {
        jp_expr mean =
            mean_across(shell->law, own->at[j], own->at[j + 1], own->nu, own->lambda + j);
        drift across = own->across[j];
        jp_expr in_nu = jp_binary(own->lambda[j], own->lambda[j + 1], across.value,
                                  (jp_partials){.a = across.in_start, .b = across.in_end});
        sum = jp_add(sum, jp_multiply(own->layers->width[j], mean));
        slope = jp_add(slope, jp_multiply(own->layers->width[j], in_nu));
    }
    double step = own->curvature > 0 ? -0.5 / own->curvature : 0;
    return jp_affine(jp_add_scaled(sum, step, jp_multiply(slope, slope)), 0.5, 0);
}

static jp_expr entropy_of(const jp_coloured_shell *shell, const jp_layers *layers) {
    jp_tape *tape = layers->spare->tape;
    bracket own = {.shell = shell, .layers = layers, .count = layers->count};
    solve_bracket(&own, jp_constant(tape, 1));
    return express_bracket(&own, jp_constant(tape, 0), jp_constant(tape, 0));
}

/* r²/c, for an eigenvalue with this excess. A mean of x gives the mean. */
static double stretch(const jp_coloured_shell *shell, double x) {
    return shell->law->wide ? (1 + x) / (1 + shell->excess) : (1 - x) * (1 + shell->spread);
}

static jp_room_moments moments_at(const jp_excess_law *law, double e, double nu) {
    jp_room_moments sum = {0};
    for (int i = 0; i < law->count; i++) {
        double variance = 1 / (e + nu * law->x[i]);
        double square = law->weight[i] * variance * variance;
        sum.square += square;
        sum.cube += square * variance;
        sum.fourth += square * variance * variance;
    }
    return sum;
}

void jp_measure_shell(const jp_coloured_shell *shell, const jp_layers *layers,
                      jp_shell_room *room) {
    const jp_excess_law *law = shell->law;
    int count = layers->count - 1;
    jp_expr rest = layers->width[count];
    bracket own = {.shell = shell, .layers = layers, .count = count};
    solve_bracket(&own, rest);
    point last = own.at[count];
    *room = (jp_shell_room){.last_rate = stretch(shell, -last.in_nu)};
    double logarithm = law->log_mean - log1p(shell->spread);
    for (int i = 0; i < law->count; i++) {
        logarithm += law->weight[i] * log(last.e + own.nu * law->x[i]);
    }
    for (int j = layers->stability ? 0 : count; j <= count; j++) {
        room->moments[j] = moments_at(law, own.at[j].e, own.nu);
    }
    jp_jet cap = {last.e * last.lambda - 1 - logarithm, last.e, last.slope};
    room->functional = express_bracket(&own, jp_apply(rest, cap),
                                       jp_apply(rest, (jp_jet){-own.cap_pull, last.in_nu, 0}));
    room->size = 1 + own.nu * shell->excess + law->log_mean;
    room->rise[count] = rest->value * stretch(shell, own.cap_pull / rest->value);
    for (int j = 0; j < count; j++) {
        room->spread += layers->width[j]->value / own.across[j].both;
        room->rise[j] = layers->width[j]->value * stretch(shell, -own.across[j].value);
    }
}

static jp_terms terms(const void *data, const jp_layers *layers) {
    const jp_coloured_shell *shell = data;
    jp_flow flow;
    jp_terms white = jp_constraint_terms(&shell->perceptron, layers, &flow);
    if (white.weight->tape->failed || shell->excess == 0) {
        return white;
    }
    return (jp_terms){.functional = jp_divide(entropy_of(shell, layers), white.weight),
                      .weight = white.weight};
}

jp_model jp_coloured_model(const jp_coloured_shell *shell) {
    jp_model model = jp_constraint_model(&shell->perceptron);
    model.terms = terms;
    model.data = shell;
    return model;
}
