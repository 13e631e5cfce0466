/* The adjoint of the flow is the forward law P of h, and gives the gradient in one pass. For the
 * Hessian, the gradient δ of φ at every node is carried backwards as well. A layer's curvature in
 * its source is y Cov(δ, δ), and over the layers that telescopes into one sum a level,
 * (y before − y after) Σ P δ δᵀ. */
#include "parisi/flow_derivatives.h"

#include "numerics/lanes.h"
#include "numerics/simd.h"

#include <cblas.h>
#include <string.h>

static double *zeros(jp_arena *arena, size_t count) {
    double *values = jp_arena_doubles(arena, count);
    return values ? memset(values, 0, count * sizeof(double)) : NULL;
}

/* A level's law, followed at second order by its derivatives in the y and variance before it. */
static size_t law_stride(const jp_level *level) {
    return (size_t)level->lattice.count + JP_LANES;
}

static bool carry_law(jp_flow *flow, int reached, const jp_tape *tape) {
    bool second = tape->order == 2;
    for (int j = 0; j < reached; j++) {
        jp_level *level = &flow->levels[j];
        size_t stride = law_stride(level);
        level->law = zeros(tape->arena, second ? 3 * stride : stride);
        if (!level->law) {
            return false;
        }
        if (j == 0) {
            level->law[0] = 1;
        } else {
            jp_layer_carry(&level[-1].layer, level[-1].law + level[-1].first, level->law,
                           second ? level->law + stride : NULL,
                           second ? level->law + 2 * stride : NULL);
        }
        for (int i = 1; i <= level->mirrored; i++) {
            level->law[level->first + i] += level->law[level->first - i];
        }
    }
    return true;
}

/* The terms in a layer's own y and variance. The last parts are left over from the telescoping. */
static jp_partials own_terms(const jp_level *level) {
    jp_partials sum = {0};
    double y = level->layer.y;
    for (int i = level->first; i < level->end; i++) {
        jp_partials slopes = level->layer.rows[i - level->first].slopes;
        sum.a += level->law[i] * slopes.a;
        sum.b += level->law[i] * slopes.b;
        sum.aa += level->law[i] * (slopes.aa - y * slopes.a * slopes.a);
        sum.ab += level->law[i] * (slopes.ab - y * slopes.a * slopes.b);
        sum.bb += level->law[i] * (slopes.bb - y * slopes.b * slopes.b);
    }
    return sum;
}

/* The terms in a level's stiffness and offset, from the nodes outside its window. */
static jp_partials far_terms(jp_terminal terminal, const jp_level *level, double y_before) {
    jp_partials sum = {0};
    for (int i = 0; i < level->lattice.count; i++) {
        if (jp_is_far(level, i)) {
            double in_stiffness = jp_far_stiffness_factor(terminal, level->lattice.h[i]);
            double in_offset = jp_far_offset_factor(terminal, level->lattice.h[i]);
            sum.a += level->law[i] * in_stiffness;
            sum.b += level->law[i] * in_offset;
            sum.aa += y_before * level->law[i] * in_stiffness * in_stiffness;
            sum.ab += y_before * level->law[i] * in_stiffness * in_offset;
            sum.bb += y_before * level->law[i] * in_offset * in_offset;
        }
    }
    return sum;
}

/* δ on a level's nodes, one row a node. */
typedef struct {
    double *rows;
    int columns;
} tangents;

static int widest(int columns, const jp_node *a, const jp_node *b) {
    int end = a->end > b->end ? a->end : b->end;
    return end > columns ? (int)jp_lanes_up(end) : columns;
}

static inline void add_rows(double *sum, double factor, const double *row, int columns) {
    for (int c = 0; c < columns; c += JP_LANES) {
        JP_LANES_AT(sum + c) += factor * JP_LANES_AT(row + c);
    }
}

/* `work` holds two rows. */
static inline void fill_tangents(const jp_flow *flow, int j, tangents later, tangents now,
                                 double *work) {
    const jp_level *level = &flow->levels[j];
    memset(now.rows, 0, law_stride(level) * (size_t)now.columns * sizeof(double));
    memset(work, 0, 2 * (size_t)now.columns * sizeof(double));
    jp_add_tangent(work, 1, level->stiffness);
    jp_add_tangent(work + now.columns, 1, level->offset);
    if (level->end > level->first) {
        jp_layer_average(&level->layer, later.rows, later.columns,
                         now.rows + (ptrdiff_t)level->first * now.columns, now.columns);
    }
    for (ptrdiff_t i = 0; i < level->lattice.count; i++) {
        double *row = now.rows + i * now.columns;
        double h = level->lattice.h[i];
        if (i >= level->first && i < level->end) {
            jp_add_tangent(row, level->layer.rows[i - level->first].slopes.a, flow->y[j]);
            jp_add_tangent(row, level->layer.rows[i - level->first].slopes.b, flow->variance[j]);
        } else if (jp_is_far(level, (int)i) && jp_far_offset_factor(flow->terminal, h) != 0) {
            add_rows(row, jp_far_stiffness_factor(flow->terminal, h), work, now.columns);
            add_rows(row, jp_far_offset_factor(flow->terminal, h), work + now.columns, now.columns);
        }
    }
    for (ptrdiff_t i = 1; i <= level->mirrored; i++) {
        memcpy(now.rows + (level->first - i) * now.columns,
               now.rows + (level->first + i) * now.columns, (size_t)now.columns * sizeof(double));
    }
}

/* lower += ∇e vᵀ + v ∇eᵀ */
static inline void add_symmetric(double *lower, int size, const jp_node *e, const double *v,
                                 int columns) {
    for (ptrdiff_t i = e->first; i < e->end; i++) {
        double factor = e->tangent[i - e->first];
        for (ptrdiff_t c = 0; c <= i; c++) {
            lower[i * size + c] += factor * v[c];
        }
        for (ptrdiff_t c = i; c < columns && c < size; c++) {
            lower[c * size + i] += factor * v[c];
        }
    }
}

/* The terms that pair a layer's y and variance with the δ on either side of it. */
static inline void add_mixed_terms(const jp_flow *flow, int j, tangents later, tangents now,
                                   double *work, double *lower, int size) {
    const jp_level *level = &flow->levels[j];
    double *with_y = work;
    double *with_variance = work + now.columns;
    memset(work, 0, 2 * (size_t)now.columns * sizeof(double));
    const double *in_y = level[1].law + law_stride(&level[1]);
    const double *in_variance = in_y + law_stride(&level[1]);
    for (ptrdiff_t i = 0; i < level[1].lattice.count; i++) {
        add_rows(with_y, in_y[i], later.rows + i * later.columns, later.columns);
        add_rows(with_variance, in_variance[i], later.rows + i * later.columns, later.columns);
    }
    for (ptrdiff_t i = level->first; i < level->end; i++) {
        jp_partials slopes = level->layer.rows[i - level->first].slopes;
        double weight = level->layer.y * level->law[i];
        add_rows(with_y, weight * slopes.a, now.rows + i * now.columns, now.columns);
        add_rows(with_variance, weight * slopes.b, now.rows + i * now.columns, now.columns);
    }
    add_symmetric(lower, size, flow->y[j], with_y, now.columns);
    add_symmetric(lower, size, flow->variance[j], with_variance, now.columns);
}

/* lower −= jump · Σ P δ δᵀ over the window. `scaled` has room for the window's rows. */
static inline void add_jump_term(const jp_level *level, tangents now, double jump, double *scaled,
                                 double *lower, int size) {
    int count = level->end - level->first;
    for (ptrdiff_t i = 0; i < count; i++) {
        double root = sqrt(level->law[level->first + i]);
        const double *row = now.rows + (level->first + i) * now.columns;
        for (int c = 0; c < now.columns; c += JP_LANES) {
            JP_LANES_AT(scaled + i * now.columns + c) = root * JP_LANES_AT(row + c);
        }
    }
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, now.columns < size ? now.columns : size,
                count, -jump, scaled, now.columns, 1, lower, size);
}

JP_VECTORISED static bool add_curvature(const jp_flow *flow, int reached, jp_expr result) {
    jp_arena *arena = result->tape->arena;
    size_t most_rows = 0;
    int size = 0;
    for (int j = 0; j < reached; j++) {
        const jp_level *level = &flow->levels[j];
        most_rows = law_stride(level) > most_rows ? law_stride(level) : most_rows;
        size = level->offset->end > size ? level->offset->end : size;
    }
    size_t stride = jp_lanes_up(size);
    double *lower = zeros(arena, (size_t)size * (size_t)size);
    size_t kept = arena->used;
    double *work = jp_arena_doubles(arena, 2 * stride);
    tangents now = {jp_arena_doubles(arena, most_rows * stride), 0};
    tangents later = {jp_arena_doubles(arena, most_rows * stride), 0};
    if (!lower || !work || !now.rows || !later.rows) {
        return false;
    }
    for (int j = reached; j-- > 0;) {
        const jp_level *level = &flow->levels[j];
        /* The offset depends on every later layer, so it spans all the variables that δ does. */
        now.columns = widest(later.columns, level->stiffness, level->offset);
        fill_tangents(flow, j, later, now, work);
        if (level->end > level->first && now.columns > 0) {
            add_mixed_terms(flow, j, later, now, work, lower, size);
            double jump = level->layer.y - (j ? flow->y[j - 1]->value : 0);
            add_jump_term(level, now, jump, later.rows, lower, size);
        }
        tangents spare = later;
        later = now;
        now = spare;
    }
    arena->used = kept;
    jp_add_curvature(result, lower, size);
    return true;
}

jp_expr jp_flow_differentiate(jp_flow *flow, int reached) {
    jp_tape *tape = flow->y[0]->tape;
    if (!carry_law(flow, reached, tape)) {
        return jp_tape_fail(tape);
    }
    /* Terms of value zero, which hand their derivatives to the tape. */
    jp_expr change = jp_constant(tape, 0);
    for (int j = reached; j-- > 0;) {
        const jp_level *level = &flow->levels[j];
        if (level->end > level->first) {
            change = jp_add(change, jp_binary(flow->y[j], flow->variance[j], 0, own_terms(level)));
        }
        if (j > 0) {
            jp_partials far = far_terms(flow->terminal, level, flow->y[j - 1]->value);
            change = jp_add(change, jp_binary(level->stiffness, level->offset, 0, far));
        }
    }
    jp_expr result = jp_affine(change, 1, jp_flow_value(flow));
    if (tape->order == 2 && !tape->failed && !add_curvature(flow, reached, result)) {
        return jp_tape_fail(tape);
    }
    return result;
}
