/* Spherical spins at zero temperature, with λ(q) = L + ∫ y from q to 1:
 * P = ½ [ξ'(1) L + ∫ ξ' y dq + ∫ dq/λ] + W, where W is the field's part. */
#include "models/spins/spherical.h"

#include "parisi/flow.h"

/* W = max over m of b m + log(1 − s m²/λ)/2s, at m = 2bλ / (1 + √(1 + 4b² s λ)). There
 * 1/(1 − s m²/λ) = 1 + s b m, which keeps its digits at any s. */
static jp_expr field_term(double field, jp_expr s, jp_expr lambda) {
    double square = field * field;
    jp_expr root = jp_sqrt(jp_affine(jp_multiply(s, lambda), 4 * square, 1));
    jp_expr gain = jp_divide(jp_affine(lambda, 2 * square, 0), jp_affine(root, 1, 1));
    return jp_add_scaled(gain, -0.5, jp_soft_log(s, gain));
}

static jp_terms terms(const void *data, const jp_layers *layers) {
    const jp_glass *glass = data;
    jp_expr lambda = layers->spare;
    jp_expr sum = jp_affine(lambda, jp_xi(glass, 1, 1) / 2, 0);
    for (int j = layers->count; j-- > 0;) {
        jp_lambda_step(layers->y[j], layers->width[j], &lambda, &sum);
        sum =
            jp_add_scaled(sum, 0.5, jp_multiply(layers->y[j], jp_xi_rise(glass, JP_XI, layers, j)));
    }
    return (jp_terms){.functional = jp_add(sum, field_term(glass->field, layers->y[0], lambda)),
                      .weight = jp_constant(sum->tape, 1)};
}

jp_model jp_spherical_model(const jp_glass *glass) {
    return (jp_model){.terms = terms,
                      .data = glass,
                      .rugged = glass->mixture.count > 1,
                      .has_field = jp_has_field(glass),
                      .spare = 1 / sqrt(jp_xi(glass, 1, 1) + glass->field * glass->field)};
}
