/* Lays each level's lattice from q = 0 forwards, then computes φ from q = 1 backwards. */
#include "parisi/flow.h"

#include "numerics/vector.h"
#include "parisi/flow_derivatives.h"

void jp_lambda_step(jp_expr y, jp_expr variance, jp_expr *lambda, jp_expr *half_integral) {
    *half_integral =
        jp_add_scaled(*half_integral, 0.5, jp_soft_log(y, jp_divide(variance, *lambda)));
    *lambda = jp_add(*lambda, jp_multiply(y, variance));
}

/* The sizes of φ's structure at a level. */
typedef struct {
    double left, right; /* φ is its far field outside this window */
    double strip;
    double elapsed, remaining; /* the variance before and after */
} scales;

static void set_far_fields(jp_flow *flow, jp_tape *tape) {
    jp_expr lambda = jp_constant(tape, 1);
    jp_expr offset = jp_constant(tape, 0);
    flow->levels[flow->layers] = (jp_level){.stiffness = lambda, .offset = offset};
    for (int j = flow->layers; j-- > 0;) {
        jp_expr stiffness = lambda;
        if (flow->terminal == JP_WALL) {
            jp_lambda_step(flow->y[j], flow->variance[j], &lambda, &offset);
            double inverse = 1 / lambda->value;
            stiffness = jp_apply(
                lambda, (jp_jet){inverse, -inverse * inverse, 2 * inverse * inverse * inverse});
        } else {
            offset = jp_add_scaled(offset, -0.5, jp_multiply(flow->y[j], flow->variance[j]));
        }
        flow->levels[j] = (jp_level){
            .stiffness = stiffness, .offset = offset, .variance = flow->variance[j]->value};
    }
}

/* Far to the right of a wall the result is a Gaussian tail. Paths that matter then head for the
 * wall, by this much a unit of variance. */
static double pull(const jp_flow *flow) {
    return flow->terminal == JP_WALL ? fmax(flow->start, 0) : 0;
}

/* φ leaves its far field only through paths that cross h = 0. To the left of a wall h/λ is a
 * martingale, and a cusp drives paths outwards at a rate of y or more. */
static void measure(const jp_flow *flow, scales *sizes) {
    double reach = sqrt(2 * flow->depth);
    double martingale_variance = 0;
    sizes[flow->layers] = (scales){0};
    for (int j = flow->layers; j-- > 0;) {
        double y = flow->y[j]->value;
        double variance = flow->variance[j]->value;
        double stiffness = flow->levels[j].stiffness->value;
        scales *size = &sizes[j];
        size->remaining = sizes[j + 1].remaining + variance;
        size->right = reach * sqrt(size->remaining) + pull(flow) * size->remaining;
        /* φ is singular at the zeros of exp(y φ): those of Φ are at 1.9 ± 2.8i widths, a smoothed
         * cusp has them near ±2.1i widths, and cosh(y h) at ±iπ/2y. Later layers, with their
         * larger y, bring them a little nearer. */
        size->strip =
            hypot(sizes[j + 1].strip, (flow->terminal == JP_WALL ? 2.6 : 1.9) * sqrt(variance));
        if (flow->terminal == JP_WALL) {
            martingale_variance += variance * stiffness * flow->levels[j + 1].stiffness->value;
            size->left = -reach * sqrt(martingale_variance) / stiffness;
        } else {
            size->right = fmin(size->right, flow->depth / (2 * y));
            size->left = -size->right;
            double sharpness = 2.3 * y / M_PI * -expm1(-y * y * size->remaining);
            size->strip =
                fmin(size->strip, 1 / hypot(1 / (1.9 * sqrt(size->remaining)), sharpness));
        }
    }
    sizes[0].elapsed = 0;
    for (int j = 0; j < flow->layers; j++) {
        sizes[j + 1].elapsed = sizes[j].elapsed + flow->variance[j]->value;
    }
}

static double flat_reach(const jp_flow *flow, double variance) {
    return sqrt(2 * flow->depth * variance) + pull(flow) * variance;
}

/* What level j + 1 must resolve, for the targets at level j. */
static jp_resolution resolution(const jp_flow *flow, int j, const scales *source) {
    const jp_level *level = &flow->levels[j];
    double y = flow->y[j]->value;
    double variance = flow->variance[j]->value;
    double width = sqrt(variance);
    double spread = sqrt(2 * flow->depth) * width;
    double lowest = level->lattice.h[level->first];
    double highest = level->lattice.h[level->end - 1];
    jp_resolution need = {.left = width,
                          .right = width,
                          .centre = width,
                          .tail = highest < -4 * width ? -4 * variance / highest : width,
                          .strip = source->strip,
                          .depth = flow->depth};
    if (flow->terminal == JP_CUSP) {
        /* Spreads add in quadrature, so many thin layers reach less far than their sum. */
        double reach = (sqrt(2 * flow->depth) + 1) * sqrt(source->elapsed) +
                       2 * (level[1].offset->value - flow->levels[0].offset->value);
        need.low = fmax(lowest - y * variance - spread, flow->start - reach);
        need.high = fmin(highest + y * variance + spread, flow->start + reach);
        /* Beyond its window φ is a line, however sharp it is at 0. */
        need.strip = need.low > source->right ? INFINITY : need.strip;
        return need;
    }
    /* A wall squeezes the posterior towards 0 by this ratio, and pushes it off to the right. */
    double tilt = y * flow->levels[j + 1].stiffness->value;
    double squeeze = 1 + tilt * variance;
    double lowest_flat = fmax(lowest, -2 / sqrt(tilt));
    need.low = fmin(lowest / squeeze - spread, lowest_flat - flat_reach(flow, variance));
    need.high = fmax(highest, highest / squeeze) + spread + fmin(squeeze - 1, 1) * source->right;
    need.centre = width / sqrt(squeeze);
    /* Nodes that spread geometrically follow a narrow posterior only if it sits at 0. */
    need.left = lowest / squeeze < -need.centre / 2 ? need.centre : width;
    return need;
}

static void find_window(jp_level *level, const scales *size) {
    const double *h = level->lattice.h;
    level->first = 0;
    level->end = level->lattice.count;
    while (level->first < level->end && h[level->first] <= size->left) {
        level->first++;
    }
    while (level->first < level->end && h[level->end - 1] >= size->right) {
        level->end--;
    }
}

/* Both smooth lattices are symmetric, with a node at 0. */
static void fold_window(jp_level *level) {
    while (level->first < level->end && level->lattice.h[level->first] < 0) {
        level->first++;
        level->mirrored++;
    }
}

/* Returns how many levels the start reaches: one with an empty window hides all later ones. */
static int lay_lattices(jp_flow *flow, const scales *sizes, jp_arena *arena) {
    if (!jp_lattice_point(&flow->levels[0].lattice, flow->start, arena)) {
        return 0;
    }
    flow->levels[0].end = 1;
    int j = 0;
    for (; flow->levels[j].end > flow->levels[j].first; j++) {
        jp_resolution need = resolution(flow, j, &sizes[j + 1]);
        if (!jp_lattice_lay(&flow->levels[j + 1].lattice, &need, arena)) {
            return 0;
        }
        find_window(&flow->levels[j + 1], &sizes[j + 1]);
        if (flow->terminal == JP_CUSP && flow->start == 0) {
            fold_window(&flow->levels[j + 1]);
        }
    }
    return j + 1;
}

static bool compute_level(jp_flow *flow, int j, jp_arena *arena) {
    jp_level *level = &flow->levels[j];
    int padded = level->lattice.count + JP_LANES;
    level->phi = jp_arena_doubles(arena, (size_t)padded);
    if (!level->phi) {
        return false;
    }
    for (int i = 0; i < padded; i++) {
        level->phi[i] = jp_far_field(flow->terminal, level, level->lattice.h[i]);
    }
    if (level->first == level->end) {
        return true;
    }
    level->layer = (jp_layer){.y = flow->y[j]->value,
                              .variance = flow->variance[j]->value,
                              .source = level[1].lattice,
                              .f = level[1].phi,
                              .targets = level->end - level->first,
                              .x = level->lattice.h + level->first};
    if (!jp_layer_apply(&level->layer, flow->depth, flat_reach(flow, level->layer.variance),
                        arena)) {
        return false;
    }
    double drift = flow->terminal == JP_CUSP ? level->layer.y * level->layer.variance / 2 : 0;
    for (int i = level->first; i < level->end; i++) {
        level->phi[i] = level->layer.rows[i - level->first].phi - drift;
    }
    for (int i = 1; i <= level->mirrored; i++) {
        level->phi[level->first - i] = level->phi[level->first + i];
    }
    return true;
}

jp_expr jp_flow_run(jp_flow *flow) {
    jp_tape *tape = flow->y[0]->tape;
    size_t count = (size_t)flow->layers + 1;
    flow->levels = jp_arena_take(tape->arena, count * sizeof(jp_level));
    scales *sizes = jp_arena_take(tape->arena, count * sizeof(scales));
    if (!flow->levels || !sizes) {
        return jp_tape_fail(tape);
    }
    set_far_fields(flow, tape);
    measure(flow, sizes);
    int reached = tape->failed ? 0 : lay_lattices(flow, sizes, tape->arena);
    for (int j = reached; j-- > 0;) {
        if (!compute_level(flow, j, tape->arena)) {
            return jp_tape_fail(tape);
        }
    }
    if (!reached) {
        return jp_tape_fail(tape);
    }
    return tape->order ? jp_flow_differentiate(flow, reached)
                       : jp_constant(tape, jp_flow_value(flow));
}
