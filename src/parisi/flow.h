/* The backward flow ∂φ/∂v = −(φ'' + y φ'²)/2 through layers of constant y, with exact first and
 * second derivatives. Layer j lies between levels j and j + 1; the last level is q = 1. */
#ifndef JP_FLOW_H
#define JP_FLOW_H

#include "parisi/layer.h"

/* φ at q = 1. */
typedef enum {
    JP_WALL, /* −h²/2 for h < 0, and 0 beyond */
    JP_CUSP  /* |h| */
} jp_terminal;

typedef struct {
    jp_lattice lattice;
    /* φ is computed on nodes first…end − 1. Outside them it is its far field to full accuracy:
     * |h| − offset for a cusp, and −stiffness · h²/2 − offset to the left of a wall. A cusp's
     * offset can be large, and is kept out of `phi`, where quadrature would multiply its error. */
    int first, end;
    /* From h = 0 all is even, and the `mirrored` nodes before `first` copy those after it. */
    int mirrored;
    jp_expr stiffness, offset;
    double variance; /* of the layer above */
    double *phi;
    double *law;    /* the derivative of the result in φ: the forward law, where it is computed */
    jp_layer layer; /* the one above this level */
} jp_level;

typedef struct {
    jp_terminal terminal;
    double start; /* h at q = 0 */
    double depth; /* the relative error may be about exp(−depth) */
    int layers;
    const jp_expr *y;
    const jp_expr *variance;
    jp_level *levels; /* out: layers + 1 of them, in the tape's arena */
} jp_flow;

/* φ(0, start). The derivatives are cheapest when later layers hold the earlier variables. */
jp_expr jp_flow_run(jp_flow *flow);

/* Takes λ = λ(1) + ∫ y dv and ½ ∫ dv/λ back across one layer. */
void jp_lambda_step(jp_expr y, jp_expr variance, jp_expr *lambda, jp_expr *half_integral);

/* The far field is linear in the stiffness and the offset, with these factors. */
static inline double jp_far_stiffness_factor(jp_terminal terminal, double h) {
    return terminal == JP_WALL && h < 0 ? -h * h / 2 : 0;
}

static inline double jp_far_offset_factor(jp_terminal terminal, double h) {
    return terminal == JP_CUSP || h < 0 ? -1 : 0;
}

static inline double jp_far_field(jp_terminal terminal, const jp_level *level, double h) {
    if (terminal == JP_CUSP) {
        return fabs(h);
    }
    return h < 0 ? -level->stiffness->value * h * h / 2 - level->offset->value : 0;
}

/* Whether φ is its far field at this node. */
static inline bool jp_is_far(const jp_level *level, int node) {
    return node < level->first - level->mirrored || node >= level->end;
}

/* φ(0, start), once the flow has run. */
static inline double jp_flow_value(const jp_flow *flow) {
    return flow->levels[0].phi[0] - (flow->terminal == JP_CUSP ? flow->levels[0].offset->value : 0);
}

#endif
