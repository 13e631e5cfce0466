/* Along an eigenvalue c, a solution has the variance 1/D within its state, where D = u (1 + θc),
 * and the state's centre has the variance p c/D². A pattern's field then has the variance Λ = ⟨c/D⟩
 * within the state, and Q = p ⟨c²/D²⟩ at its centre. With φ the logarithm of a constraint's chance,
 *
 *     entropy = ½ [u + θu (Λ + Q) − 1 − ⟨log D⟩] + α ⟨φ⟩,   p = α ⟨φ'²⟩,   θu = −α ⟨φ''⟩.
 *
 * The push p/u, which rises with α, and θ fix u. The ratio of the two conditions gives θ, and
 * either gives α. */
#include "models/thermal/coloured_volume.h"

#include "models/thermal/one_state.h"
#include "numerics/task.h"

static const double root_tolerance = 1e-14;
static const double farthest = 700; /* in a logarithm */

typedef struct {
    const jampa_patterns *patterns;
    double unit; /* the greatest eigenvalue */
    double margin, alpha;
    jp_engine engine;
    double push, log_tilt, overlap;
    double load;          /* the α that makes this a saddle */
    double entropy, size; /* at the α asked for */
} saddle;

typedef struct {
    double variance, field, centre, centre_field, logarithm;
} spectral_means;

static spectral_means average_spectrum(const saddle *own, double tilt) {
    spectral_means sum = {0};
    double weight = 1.0 / (double)own->patterns->spectrum_size;
    for (size_t i = 0; i < own->patterns->spectrum_size; i++) {
        double c = fmax(own->patterns->spectrum[i], 0) / own->unit;
        double variance = 1 / (1 + tilt * c);
        sum.variance += weight * variance;
        sum.field += weight * c * variance;
        sum.centre += weight * c * variance * variance;
        sum.centre_field += weight * c * c * variance * variance;
        sum.logarithm += weight * log1p(tilt * c);
    }
    return sum;
}

static jp_tangent lack_of_tilt(double log_tilt, void *data) {
    saddle *own = data;
    double tilt = exp(log_tilt);
    spectral_means means = average_spectrum(own, tilt);
    double odds = own->push * means.centre_field / means.field; /* Q/Λ */
    double u = means.variance + own->push * means.centre;
    double total = (1 + odds) * means.field / u;
    own->overlap = own->push * means.centre / u;
    /* In units of their own size, the fields are those of the plain perceptron. Once they are
     * frozen, φ only grows in proportion to the odds. */
    double margin = own->margin / sqrt(total * own->unit);
    jp_constraint plain = jp_perceptron(margin);
    jp_gibbs gibbs = jp_volume_gibbs(&plain, 1);
    jp_problem problem = jp_gibbs_problem(&gibbs, &own->engine);
    double growth = fmax(odds * exp(-JP_FROZEN_U), 1);
    jp_steps steps = jp_one_state_steps(&gibbs, log1p(odds / growth));
    jp_evaluation at;
    jp_gibbs_state state = jp_gibbs_observe(&problem, &steps, &at);
    double force = state.force * growth;
    own->load = own->push * u * total / force / growth;
    double sphere = (u + tilt * u * total - 1 - log(u) - means.logarithm) / 2;
    own->entropy = sphere - own->alpha * at.scale * growth;
    own->size = u + tilt * u * total + own->alpha * at.scale * growth;
    /* Since φ has no scale but σ, the ratio's two sides differ by this share. Where that is small,
     * they would cancel. */
    double share = (1 + odds) * margin * state.slope / force;
    return jp_condition(share < 0.5 ? log(means.centre / means.field / (tilt / own->push + share))
                                    : log(own->push * state.stiffness / (tilt * force)));
}

static jp_tangent lack_of_push(double log_push, void *data) {
    saddle *own = data;
    own->push = exp(log_push);
    own->log_tilt =
        jp_falling_root(lack_of_tilt, own,
                        (jp_root_search){-farthest - 40, log_push + 1,
                                         fmin(own->log_tilt, log_push), root_tolerance, 1});
    if (!jp_engine_carry_on(&own->engine)) {
        return (jp_tangent){0, NAN};
    }
    return jp_condition(log(own->alpha / own->load));
}

jampa_status jp_coloured_volume(const jampa_patterns *patterns, double margin, double alpha,
                                jp_volume *volume, jampa_call *call) {
    const double nudge = 1e-4, noise = 1e-13, most_log_push = 300;
    saddle own = {.patterns = patterns, .margin = margin, .alpha = alpha};
    for (size_t i = 0; i < patterns->spectrum_size; i++) {
        own.unit = fmax(own.unit, patterns->spectrum[i]);
    }
    jampa_status status = jp_engine_open(&own.engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double root = jp_falling_root(lack_of_push, &own,
                                  (jp_root_search){-farthest, most_log_push, 0, root_tolerance, 1});
    saddle found = own;
    double missed = log(alpha / found.load);
    double nudges = (fabs(missed) + noise) / fabs(lack_of_push(root - nudge, &own).value - missed);
    volume->scale = found.size;
    volume->overlap =
        (jp_estimate){found.overlap, 2 * nudges * fabs(found.overlap - own.overlap) + DBL_EPSILON};
    volume->entropy = (jp_estimate){
        found.entropy, noise * found.size + 2 * nudges * fabs(found.entropy - own.entropy)};
    status = own.engine.cancelled ? JAMPA_CANCELLED : JAMPA_OK;
    jp_engine_close(&own.engine);
    return status || fabs(missed) < 1e-9
               ? status
               : jp_fail(call, JAMPA_FAILED, "the solver found no saddle for this input");
}
