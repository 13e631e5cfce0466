/* Ising spins at zero temperature: P = φ(0, field) − ½ ∫ q ξ'' y dq, for the flow from
 * φ(1, h) = |h| in the variance ξ'(q). A linear term adds ξ'(0) to the first layer. */
#include "models/spins/ising.h"

#include "models/spins/cusp.h"
#include "parisi/flow.h"
#include "parisi/tuning.h"

jp_expr jp_ising_variance(const jp_glass *glass, const jp_layers *layers, int j, double added) {
    return jp_affine(jp_xi_rise(glass, JP_XI_SLOPE, layers, j), 1,
                     added + JP_LEAST_VARIANCE * (1 + glass->field * glass->field));
}

jp_stability jp_ising_stability(const jp_glass *glass, double q, double beta,
                                const jp_field_means *field) {
    double second = beta * beta * jp_xi(glass, 2, q);
    double third = beta * beta * jp_xi(glass, 3, q);
    double fourth = beta * beta * jp_xi(glass, 4, q);
    double restoring = 2 * second * second * field->d2d2d2;
    double y = (third * field->d2d2 + second * second * field->d3d3) / restoring;
    double bend = fourth * field->d2d2 + 3 * second * third * jp_response_slope(field, y) +
                  second * second * second * jp_response_curvature(field, y);
    return (jp_stability){1 - second * field->d2d2, y, restoring, bend / restoring,
                          1 - field->slack};
}

jp_expr jp_ising_functional(const jp_glass *glass, const jp_layers *layers, int count,
                            jp_terminal terminal, jp_flow *flow) {
    jp_expr variance[JP_MOST_LAYERS];
    jp_expr reaction = jp_constant(layers->spare->tape, 0);
    for (int j = count; j-- > 0;) {
        variance[j] = jp_ising_variance(glass, layers, j, j ? 0 : jp_xi(glass, 1, 0));
        reaction = jp_add(reaction,
                          jp_multiply(layers->y[j], jp_xi_rise(glass, JP_XI_LEGENDRE, layers, j)));
    }
    *flow = (jp_flow){.terminal = terminal,
                      .start = glass->field,
                      .depth = layers->depth,
                      .layers = count,
                      .y = layers->y,
                      .variance = variance};
    jp_expr phi = jp_flow_run(flow);
    flow->variance = NULL;
    for (int j = 0; layers->stability && !phi->tape->failed && j < count; j++) {
        jp_field_means means = jp_level_means(flow, j);
        layers->stability[j] = jp_ising_stability(glass, layers->q[j]->value, 1, &means);
    }
    return jp_add_scaled(phi, -0.5, reaction);
}

static jp_terms terms(const void *data, const jp_layers *layers) {
    jp_tape *tape = layers->spare->tape;
    jp_flow flow;
    jp_terminal cusp = jp_cusp_terminal(jp_constant(tape, 0));
    return (jp_terms){.functional = jp_ising_functional(data, layers, layers->count, cusp, &flow),
                      .weight = jp_constant(tape, 1)};
}

static double variance_by(const void *data, double q) {
    return jp_xi(data, 1, q);
}

jp_model jp_ising_model(const jp_glass *glass) {
    bool interacts = glass->mixture.terms[glass->mixture.count - 1].p > 1;
    return (jp_model){.terms = terms,
                      .clock = variance_by,
                      .clock_only = interacts,
                      .gapless = !jp_may_have_gaps(glass),
                      .tells_stability = jp_may_have_gaps(glass),
                      .data = glass,
                      .crowding = interacts ? 0.5 : 0,
                      .rugged = glass->mixture.count > 1,
                      .rises_from_zero = jp_xi(glass, 2, 0) > 0 && jp_xi(glass, 3, 0) == 0,
                      .has_field = jp_has_field(glass)};
}
