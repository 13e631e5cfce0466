#include "numerics/tape.h"

#include "platform/simd.h"

#include <string.h>

void jp_tape_start(jp_tape *tape, jp_arena *arena, int order) {
    *tape = (jp_tape){.arena = arena, .order = order, .failure = {.value = NAN, .tape = tape}};
}

jp_expr jp_tape_fail(jp_tape *tape) {
    tape->failed = true;
    return &tape->failure;
}

/* A node with room for a tangent over the given span. */
static jp_expr append(jp_tape *tape, double value, int first, int end) {
    jp_node *node =
        jp_arena_take(tape->arena, sizeof(jp_node) + (size_t)(end - first) * sizeof(double));
    if (!node) {
        return jp_tape_fail(tape);
    }
    node->value = value;
    node->adjoint = 0;
    node->tape = tape;
    node->a = node->b = NULL;
    node->previous = tape->last;
    node->first = first;
    node->end = end;
    node->tangent = (double *)(node + 1);
    node->curvature_size = 0;
    tape->last = node;
    return node;
}

jp_expr jp_constant(jp_tape *tape, double value) {
    return append(tape, value, 0, 0);
}

jp_expr jp_variable(jp_tape *tape, int index, double value) {
    if (tape->order < 2) {
        return jp_constant(tape, value);
    }
    jp_expr node = append(tape, value, index, index + 1);
    if (!tape->failed) {
        node->tangent[0] = 1;
    }
    return node;
}

static inline bool varies(const jp_node *e) {
    return e && e->end > e->first;
}

static inline void accumulate(double *restrict to, double factor, const double *restrict from,
                              int count) {
    for (int i = 0; i < count; i++) {
        to[i] += factor * from[i];
    }
}

JP_VECTORISED jp_expr jp_binary(jp_expr a, jp_expr b, double value, jp_partials partials) {
    const jp_node *left = varies(a) || !b ? a : b;
    const jp_node *right = varies(b) ? b : left;
    int first = left->first < right->first ? left->first : right->first;
    int end = left->end > right->end ? left->end : right->end;
    jp_expr node = append(a->tape, value, first, end);
    if (node->tape->failed) {
        return &node->tape->failure;
    }
    node->a = a;
    node->b = b;
    node->partials = partials;
    if (end > first) {
        memset(node->tangent, 0, (size_t)(end - first) * sizeof(double));
    }
    if (varies(a)) {
        accumulate(node->tangent + (a->first - first), partials.a, a->tangent, a->end - a->first);
    }
    if (varies(b)) {
        accumulate(node->tangent + (b->first - first), partials.b, b->tangent, b->end - b->first);
    }
    return node;
}

void jp_add_curvature(jp_expr e, const double *matrix, int size) {
    e->curvature = matrix;
    e->curvature_size = size;
}

/* half += factor · ∇a ∇bᵀ, or its transpose: the sweep symmetrises at the end. */
static inline void add_outer(double *half, int size, double factor, const jp_node *a,
                             const jp_node *b) {
    if (factor == 0 || !varies(a) || !varies(b)) {
        return;
    }
    const jp_node *narrow = a->end - a->first < b->end - b->first ? a : b;
    const jp_node *wide = narrow == a ? b : a;
    for (int i = narrow->first; i < narrow->end; i++) {
        accumulate(half + (ptrdiff_t)i * size + wide->first,
                   factor * narrow->tangent[i - narrow->first], wide->tangent,
                   wide->end - wide->first);
    }
}

static inline void add_own_curvature(const jp_node *node, int size, double *half) {
    for (ptrdiff_t i = 0; i < node->curvature_size; i++) {
        const double *row = node->curvature + i * node->curvature_size;
        accumulate(half + i * size, node->adjoint, row, (int)i);
        half[i * size + i] += node->adjoint * row[i] / 2;
    }
    if (node->a) {
        add_outer(half, size, node->adjoint * node->partials.aa / 2, node->a, node->a);
        add_outer(half, size, node->adjoint * node->partials.ab, node->a, node->b);
        add_outer(half, size, node->adjoint * node->partials.bb / 2, node->b, node->b);
    }
}

JP_VECTORISED void jp_tape_sweep(jp_expr result, int size, double *hessian) {
    bool second = result->tape->order == 2;
    if (second) {
        memset(hessian, 0, (size_t)size * (size_t)size * sizeof(double));
    }
    result->adjoint = 1;
    for (const jp_node *node = result; node; node = node->previous) {
        if (node->adjoint == 0) {
            continue;
        }
        if (node->a) {
            node->a->adjoint += node->adjoint * node->partials.a;
        }
        if (node->b) {
            node->b->adjoint += node->adjoint * node->partials.b;
        }
        if (second) {
            add_own_curvature(node, size, hessian);
        }
    }
    for (ptrdiff_t i = 0; second && i < size; i++) {
        for (ptrdiff_t j = 0; j <= i; j++) {
            double sum = hessian[i * size + j] + hessian[j * size + i];
            hessian[i * size + j] = hessian[j * size + i] = sum;
        }
    }
}
