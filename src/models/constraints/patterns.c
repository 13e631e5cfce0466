#include "models/constraints/patterns.h"

#include "models/constraints/ball.h"
#include "models/constraints/coloured.h"
#include "models/constraints/coloured_entropy.h"
#include "models/constraints/constraint.h"
#include "models/constraints/perceptron_symmetric.h"
#include "numerics/task.h"

#include <math.h>

enum { MAX_EIGENVALUES = 1000000 };
static const double max_scaled_margin = 1e4;
static const double max_ball_dimension = 1e6;
static const double max_ball_radius = 1e4;

/* An eigensolver leaves zeros this far below 0, relative to the greatest, in single precision. */
static const double rounded_zero = 1e-6;

/* A smaller ball is a point, and a smaller margin is as good as none, to rounding. */
static const double negligible = 1e-30;

static bool has_spectrum(const jampa_patterns *patterns) {
    return patterns->spectrum_size > 0;
}

static bool has_ball(const jampa_patterns *patterns) {
    return patterns->ball_dimension != 0 || patterns->ball_radius != 0;
}

bool jp_is_structured(const jampa_patterns *patterns) {
    return has_spectrum(patterns) || has_ball(patterns);
}

static jampa_status check_spectrum(const double *values, size_t count, double margin,
                                   jampa_call *call) {
    if (!values || count > MAX_EIGENVALUES) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spectrum has %zu eigenvalues; give 1 to %d",
                       values ? count : 0, MAX_EIGENVALUES);
    }
    jp_spectrum spectrum = jp_spectrum_of(values, count);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]) || values[i] < -rounded_zero * spectrum.greatest) {
            return jp_fail(call, JAMPA_BAD_INPUT,
                           "eigenvalue %zu of the spectrum is %g; give finite values of 0 or more",
                           i + 1, values[i]);
        }
    }
    if (spectrum.rank == 0) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the spectrum is all zeros; give a positive value");
    }
    double limit = max_scaled_margin * sqrt(spectrum.greatest);
    if (!(fabs(margin) <= limit)) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the margin is %g; for this spectrum give one from %g to %g", margin, -limit,
                       limit);
    }
    if (margin != 0 && fabs(margin) < negligible * sqrt(spectrum.greatest) &&
        spectrum.least < JP_SPECTRUM_FLOOR * spectrum.greatest) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the margin %g is too near 0 for a spectrum this wide; give 0", margin);
    }
    return JAMPA_OK;
}

static jampa_status check_ball(double dimension, double radius, jampa_call *call) {
    if (!(dimension == 0 || (dimension >= 1 && dimension <= max_ball_dimension))) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the ball's dimension is %g; give one from 1 to %g",
                       dimension, max_ball_dimension);
    }
    if (!(radius >= 0 && radius <= max_ball_radius)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the ball's radius is %g; give one from 0 to %g",
                       radius, max_ball_radius);
    }
    return JAMPA_OK;
}

jampa_status jp_check_patterns(const jampa_patterns *patterns, double margin, jampa_call *call) {
    if (has_spectrum(patterns) && has_ball(patterns)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "there is both a spectrum and a ball; give only one");
    }
    if (has_spectrum(patterns)) {
        return check_spectrum(patterns->spectrum, patterns->spectrum_size, margin, call);
    }
    jampa_status status = check_ball(patterns->ball_dimension, patterns->ball_radius, call);
    jp_constraint centre;
    return status ? status : jp_constraint_prepare(margin, NULL, &centre, call);
}

bool jp_is_extended(const jampa_patterns *patterns) {
    return patterns->ball_dimension > 0 && patterns->ball_radius > negligible;
}

jp_symmetric jp_patterns_threshold(const jampa_patterns *patterns, double margin, bool jammed) {
    if (has_spectrum(patterns)) {
        jp_spectrum spectrum = jp_spectrum_of(patterns->spectrum, patterns->spectrum_size);
        return jp_coloured_threshold(&spectrum, margin, jammed);
    }
    if (jp_is_extended(patterns)) {
        jp_ball ball = jp_ball_of(patterns->ball_dimension, patterns->ball_radius, margin);
        jp_cost_law law = jp_ball_law(&ball);
        return jp_symmetric_threshold(&law, jammed);
    }
    return jp_perceptron_symmetric_threshold(margin, jammed);
}

static jp_rates rates_of(const jp_cost_law *law, double alpha, bool unsat_known) {
    jp_rates rates = {.sat = jp_symmetric_rate(law, alpha)};
    if (rates.sat.value == 0) {
        rates.unsat = unsat_known || alpha == 0 ? jp_symmetric_unsat_rate(law, alpha)
                                                : (jp_symmetric){.value = NAN};
    }
    return rates;
}

static jp_rates ball_rates(const jampa_patterns *patterns, double margin, double alpha) {
    jp_ball ball = jp_ball_of(patterns->ball_dimension, patterns->ball_radius, margin);
    jp_cost_law law = jp_ball_law(&ball);
    jp_rates rates =
        rates_of(&law, alpha, margin == 0 || (margin > negligible && alpha >= JP_LEAST_BALL_ALPHA));
    rates.lower_bound = alpha == 0 ? 0 : alpha * jp_ball_log_satisfied(&ball);
    return rates;
}

jp_rates jp_patterns_rates(const jampa_patterns *patterns, double margin, double alpha) {
    if (has_spectrum(patterns)) {
        jp_spectrum spectrum = jp_spectrum_of(patterns->spectrum, patterns->spectrum_size);
        return jp_coloured_rates(&spectrum, margin, alpha);
    }
    if (jp_is_extended(patterns)) {
        return ball_rates(patterns, margin, alpha);
    }
    jp_cost_law law = jp_point_law(&margin);
    jp_rates rates = rates_of(&law, alpha, margin >= 0);
    rates.lower_bound = jp_perceptron_lower_bound(margin, alpha);
    return rates;
}
