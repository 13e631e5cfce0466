/* A constraint model, checked and put in the engine's units. */
#ifndef JP_CONSTRAINT_H
#define JP_CONSTRAINT_H

#include "models/constraints/kernel.h"
#include "models/constraints/set.h"
#include "parisi/flow.h"

/* The field h is f/unit, which makes ξ′(1) = 1. A half-line is turned and moved to h ≥ 0, and h
 * then starts from minus the margin. Any other set stays where it is, and h starts from 0. */
typedef struct {
    jampa_set set; /* tidy */
    double start;
    const jampa_kernel *kernel; /* null for ξ = q */
    jampa_spins spins;
    double unit;
    double variance;    /* of h at q = 1 */
    double extra_depth; /* quadrature needs it where the walls cost little */
    bool soft;          /* it may be broken, at the cost of this loss */
    jampa_loss_kind loss;
} jp_constraint;

/* `model` may be null. The constraint keeps the pointer to its kernel. */
jampa_status jp_constraint_prepare(double margin, const jampa_constraint *model,
                                   jp_constraint *constraint, jampa_call *call);

/* The spherical perceptron, unchecked. */
jp_constraint jp_perceptron(double margin);

/* Whether it is a perceptron, at the margin −start. */
static inline bool jp_is_perceptron(const jp_constraint *constraint) {
    return !constraint->kernel && jp_set_is_half_line(&constraint->set);
}

/* What a loss of 1 in the engine's units comes to. */
static inline double jp_loss_unit(const jp_constraint *constraint) {
    double unit = constraint->unit;
    return constraint->loss == JAMPA_LOSS_SQUARE  ? unit * unit
           : constraint->loss == JAMPA_LOSS_HINGE ? unit
                                                  : 1;
}

/* Means, over the sphere's directions, of powers of the variance that is left beyond an overlap. */
typedef struct {
    double square, cube, fourth;
} jp_room_moments;

/* A model with this data, clock, field and ruggedness. The caller adds its terms and crowding. */
jp_model jp_constraint_traits(const jp_constraint *constraint);

/* The flow through the first `count` layers. `variance` is from jp_kernel_variances. */
jp_flow jp_constraint_flow(const jp_constraint *constraint, jp_terminal terminal,
                           const jp_layers *layers, const jp_expr *variance, int count);

#endif
