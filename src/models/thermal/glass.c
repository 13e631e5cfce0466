/* Spin glasses at a temperature T = 1/β, with the self-overlap q̂ and λ(q) = ∫ y from q to 1:
 *
 *     Ising:      P = φ(0, field) − ½ ∫ q ξ'' y dq, for the flow from T log 2cosh βh
 *     spherical:  P = ½ [∫ ξ' y dq + field² λ(0) + ∫ dq/λ up to q̂ + T log(1 − q̂)]
 *
 * The entropy is ∂P/∂T with y held: that of free spins in their fields, less Onsager's reaction.
 * Unlike β(energy − f), that keeps its digits as T falls. */
#include "models/thermal/glass.h"

#include "models/spins/cusp.h"
#include "models/spins/ising.h"
#include "models/spins/spherical_curve.h"
#include "numerics/task.h"

#include <jampa/thermal.h>

/* (β/2) ∫ (1 − q) ξ'' dq from q̂ to 1 */
static jp_expr onsager(const jp_glass *glass, const jp_layers *layers, double beta) {
    int last = layers->count - 1;
    return jp_affine(jp_add_scaled(jp_xi_rise(glass, JP_XI_SLOPE, layers, last), -1,
                                   jp_xi_rise(glass, JP_XI_LEGENDRE, layers, last)),
                     beta / 2, 0);
}

/* Means over the fields at q̂, of t = tanh βh. */
typedef struct {
    double spin, square, slack; /* t, t² and 1 − t² */
    double entropy;
    jp_field_means field; /* for φ = log cosh, in βh */
} spin_means;

static void add_spin(spin_means *sum, double weight, double field) {
    double size = fabs(field);
    double rare = exp(-2 * size);
    double spin = -expm1(-2 * size) / (1 + rare);
    double slack = 4 * rare / ((1 + rare) * (1 + rare));
    sum->spin += weight * copysign(spin, field);
    sum->square += weight * spin * spin;
    sum->slack += weight * slack;
    jp_add_field(&sum->field, weight,
                 (double[]){spin, slack, 2 * spin * slack, slack * (4 - 6 * slack)});
    sum->entropy += weight * (log1p(rare) + 2 * size * rare / (1 + rare));
}

/* A path that leaves a window ends frozen, on the side where it left. */
static spin_means average_spins(const jp_flow *flow, double beta) {
    spin_means sum = {0};
    for (int j = 1; j <= flow->layers && flow->levels[j - 1].layer.targets; j++) {
        const jp_level *level = &flow->levels[j];
        for (int i = 0; i < level->lattice.count; i++) {
            if (level->far[i] != JP_NEAR) {
                sum.spin += copysign(level->law[i], level->lattice.h[i]);
                sum.square += level->law[i];
            }
        }
        for (int n = 0; j == flow->layers && n < level->layer.targets; n++) {
            const jp_row *row = &level->layer.rows[n];
            add_spin(&sum, level->law[row->node], beta * row->x);
        }
    }
    return sum;
}

static jp_gibbs_state ising_state(const jp_glass *glass, double beta, const jp_layers *layers,
                                  const spin_means *means) {
    double q = layers->q[layers->count - 1]->value;
    double odds = fmax(means->square, DBL_MIN) / fmax(means->slack, DBL_MIN);
    return (jp_gibbs_state){.pull = log(odds * layers->width[layers->count - 1]->value / q),
                            .last = jp_ising_stability(glass, q, beta, &means->field),
                            .softness = jp_xi(glass, 2, q) / 2,
                            .magnetisation = glass->field > 0 ? means->spin : 0};
}

static jp_terms ising_terms(const jp_gibbs *gibbs, const jp_layers *layers, jp_gibbs_state *state) {
    const jp_glass *glass = gibbs->system;
    double beta = gibbs->load;
    int last = layers->count - 1;
    jp_expr reaction = onsager(glass, layers, beta);
    jp_expr sum;
    spin_means means = {0};
    if (last == 0) {
        double size = beta * glass->field;
        sum = jp_affine(reaction, 1,
                        (size + log1p(exp(-2 * size))) / beta + beta * jp_xi(glass, 1, 0) / 2);
        add_spin(&means, 1, size);
    } else {
        jp_flow flow;
        jp_terminal spin = jp_spin_terminal(&gibbs->load, reaction->tape, layers->depth);
        /* Mirror images would hide the sign of the fields. */
        spin.even = !state || glass->field == 0;
        sum = jp_add(jp_ising_functional(glass, layers, last, spin, &flow), reaction);
        means = state && !sum->tape->failed ? average_spins(&flow, beta) : means;
    }
    if (state) {
        *state = ising_state(glass, beta, layers, &means);
        state->entropy = means.entropy - beta * reaction->value;
    }
    return (jp_terms){.functional = sum, .weight = jp_constant(sum->tape, 1)};
}

static jp_terms spherical_terms(const jp_gibbs *gibbs, const jp_layers *layers,
                                jp_gibbs_state *state) {
    const jp_glass *glass = gibbs->system;
    double beta = gibbs->load;
    int last = layers->count - 1;
    double q = layers->q[last]->value;
    double rest = layers->width[last]->value;
    double square = glass->field * glass->field;
    jp_sphere sphere = jp_sphere_terms(layers, beta);
    jp_expr sum = jp_add_scaled(sphere.functional, square / 2, sphere.lambda);
    for (int j = last; j >= 0; j--) {
        sum =
            jp_add_scaled(sum, 0.5, jp_multiply(layers->y[j], jp_xi_rise(glass, JP_XI, layers, j)));
    }
    if (state) {
        double second = jp_xi(glass, 2, q);
        double third = jp_xi(glass, 3, q);
        *state = (jp_gibbs_state){
            .pull = log(fmax(jp_xi(glass, 1, q) + square, DBL_MIN) / sphere.spread),
            .last = {.replicon = 1 - second * (beta * rest) * (beta * rest),
                     .breakpoint = third * rest / (2 * second),
                     .restoring = 2 * second * beta * beta * rest,
                     .density = rest * (2 * second * jp_xi(glass, 4, q) - 3 * third * third) /
                                (4 * second * second)},
            .softness = 0.5 / ((beta * rest) * (beta * rest)),
            .entropy = sphere.log_rest / 2 - beta * onsager(glass, layers, beta)->value,
            .magnetisation = glass->field * sphere.lambda->value};
    }
    return (jp_terms){.functional = sum, .weight = jp_constant(sum->tape, 1)};
}

static double variance_by(const void *system, double q) {
    return jp_xi(system, 1, q);
}

static double spherical_stability(const void *system, double q) {
    return jp_first_stability(system, q);
}

jp_gibbs jp_glass_gibbs(const jp_glass *glass, jampa_spins spins, double beta) {
    bool ising = spins == JAMPA_SPINS_ISING;
    int highest = glass->mixture.terms[glass->mixture.count - 1].p;
    return (jp_gibbs){.terms = ising ? ising_terms : spherical_terms,
                      .clock = ising ? variance_by : NULL,
                      .single_stability = ising ? NULL : spherical_stability,
                      .system = glass,
                      .traits = {.crowding = ising && highest > 1 ? 0.5 : 0,
                                 .has_field = jp_has_field(glass),
                                 .rugged = glass->mixture.count > 1,
                                 .clock_only = ising,
                                 .gapless = !jp_may_have_gaps(glass),
                                 .tells_stability = ising && jp_may_have_gaps(glass)},
                      .load = beta,
                      .stiffness = jp_xi(glass, 2, 1),
                      .last_well = highest > 2 ? log(highest) + 4 : 0,
                      .power = ising ? 1 : 2};
}

jampa_status jp_check_temperature(double temperature, double unit, jampa_call *call) {
    double lowest = JAMPA_MIN_TEMPERATURE_RATIO * unit;
    double highest = JAMPA_MAX_TEMPERATURE_RATIO * unit;
    if (!(temperature >= lowest && temperature <= highest)) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the temperature is %g; give one from %.2g to %.2g, or ask for the ground "
                       "state",
                       temperature, lowest, highest);
    }
    return JAMPA_OK;
}
