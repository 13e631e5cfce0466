/* Arithmetic that keeps a list of its operations, to give a formula's exact gradient and Hessian.
 *
 * Each expression carries its gradient over the span of variables that it depends on. One sweep
 * backwards then adds up the curvature of every operation. Formulas whose terms are local in the
 * variables cost little. */
#ifndef JP_TAPE_H
#define JP_TAPE_H

#include "numerics/arena.h"
#include "numerics/quotients.h"

typedef struct jp_tape jp_tape;

/* Derivatives of an operation in its two arguments. */
typedef struct {
    double a, b, aa, ab, bb;
} jp_partials;

typedef struct jp_node {
    double value;
    double adjoint; /* after the sweep: the derivative of the result in this expression */
    jp_tape *tape;
    struct jp_node *a, *b, *previous;
    jp_partials partials;
    int first, end;  /* the span of variables; empty unless the tape takes second derivatives */
    double *tangent; /* the gradient, from variable `first` */
    const double *curvature; /* see jp_add_curvature */
    int curvature_size;
} jp_node;

typedef jp_node *jp_expr;

struct jp_tape {
    jp_arena *arena;
    int order; /* how many derivatives the sweep will take: 0, 1 or 2 */
    bool failed;
    jp_node *last;
    jp_node failure; /* stands for every expression once the arena is full */
};

void jp_tape_start(jp_tape *tape, jp_arena *arena, int order);

/* Sets every adjoint. At order 2 it also fills the size × size Hessian. */
void jp_tape_sweep(jp_expr result, int size, double *hessian);

/* Marks the tape as failed, and returns an expression whose value is NaN. */
jp_expr jp_tape_fail(jp_tape *tape);

jp_expr jp_constant(jp_tape *tape, double value);
jp_expr jp_variable(jp_tape *tape, int index, double value);

/* Any function of one or two expressions, given by its value and derivatives. `b` may be null. */
jp_expr jp_binary(jp_expr a, jp_expr b, double value, jp_partials partials);

/* Adds to the Hessian of `e` a matrix over the first `size` variables, given by its lower
 * triangle in rows of `size`. For work too heavy to list operation by operation. */
void jp_add_curvature(jp_expr e, const double *matrix, int size);

static inline jp_expr jp_apply(jp_expr a, jp_jet f) {
    return jp_binary(a, NULL, f.value, (jp_partials){.a = f.slope, .aa = f.curvature});
}

/* factor · a + shift */
static inline jp_expr jp_affine(jp_expr a, double factor, double shift) {
    return jp_apply(a, (jp_jet){factor * a->value + shift, factor, 0});
}

/* a + factor · b */
static inline jp_expr jp_add_scaled(jp_expr a, double factor, jp_expr b) {
    return jp_binary(a, b, a->value + factor * b->value, (jp_partials){.a = 1, .b = factor});
}

static inline jp_expr jp_add(jp_expr a, jp_expr b) {
    return jp_add_scaled(a, 1, b);
}

static inline jp_expr jp_multiply(jp_expr a, jp_expr b) {
    return jp_binary(a, b, a->value * b->value,
                     (jp_partials){.a = b->value, .b = a->value, .ab = 1});
}

static inline jp_expr jp_divide(jp_expr a, jp_expr b) {
    double inverse = 1 / b->value;
    double ratio = a->value / b->value;
    return jp_binary(a, b, ratio,
                     (jp_partials){.a = inverse,
                                   .b = -ratio * inverse,
                                   .ab = -inverse * inverse,
                                   .bb = 2 * ratio * inverse * inverse});
}

static inline jp_expr jp_sqrt(jp_expr a) {
    double root = sqrt(a->value);
    return jp_apply(a, (jp_jet){root, 0.5 / root, -0.25 / (root * a->value)});
}

/* log(1 + y x) / y, which is x at y = 0. */
static inline jp_expr jp_soft_log(jp_expr y, jp_expr x) {
    double inverse = 1 / (1 + y->value * x->value);
    double size = x->value;
    jp_jet quotient = jp_log1p_quotient(y->value * size);
    return jp_binary(y, x, size * quotient.value,
                     (jp_partials){.a = size * size * quotient.slope,
                                   .b = inverse,
                                   .aa = size * size * size * quotient.curvature,
                                   .ab = -size * inverse * inverse,
                                   .bb = -y->value * inverse * inverse});
}

/* row += factor × the gradient of e, where `row` has a place for every variable. */
static inline void jp_add_tangent(double *row, double factor, const jp_node *e) {
    for (int i = e->first; i < e->end; i++) {
        row[i] += factor * e->tangent[i - e->first];
    }
}

#endif
