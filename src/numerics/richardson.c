#include "numerics/richardson.h"

#include <gsl/gsl_poly.h>
#include <math.h>

/* The fit through the `points` points before `end`. Since (v − limit)/x^order is a polynomial,
 * its highest divided difference is 0. */
static double fit(int end, int points, const double *x, const double *v, double order) {
    points = points < end ? points : end;
    double weights[JP_RICHARDSON_POINTS], weighted[JP_RICHARDSON_POINTS];
    for (int i = 0; i < points; i++) {
        weights[i] = pow(x[end - points + i] / x[end - 1], -order);
        weighted[i] = weights[i] * (v[end - points + i] - v[end - 1]);
    }
    double of_weights[JP_RICHARDSON_POINTS], of_weighted[JP_RICHARDSON_POINTS];
    gsl_poly_dd_init(of_weights, x + end - points, weights, (size_t)points);
    gsl_poly_dd_init(of_weighted, x + end - points, weighted, (size_t)points);
    return v[end - 1] + of_weighted[points - 1] / of_weights[points - 1];
}

/* Even if only the leading power is right, the error falls threefold a point, and is half the last
 * change. The change before that guards against one that is small by accident. */
static double drift(int count, int points, const double *x, const double *v, double order) {
    double before = fit(count - 1, points, x, v, order);
    return fmax(2 * fabs(fit(count, points, x, v, order) - before),
                0.6 * fabs(before - fit(count - 2, points, x, v, order)));
}

jp_estimate jp_richardson(int count, const double *x, const double *v, double order) {
    double rough = fit(count, 3, x, v, order);
    double correction = fabs(rough - v[count - 1]);
    if (count < 4) {
        /* Too few points to watch it converge, so trust only the size of the correction. */
        double change = count > 2 ? fabs(rough - fit(count, 2, x, v, order)) : correction / 2;
        return (jp_estimate){rough, count > 1 ? 3 * change + 0.3 * correction : INFINITY};
    }
    int points = count < JP_RICHARDSON_POINTS ? count : JP_RICHARDSON_POINTS;
    double limit = fit(count, points, x, v, order);
    double simpler = fit(count, points - 1, x, v, order);
    double in_order =
        fmax(3 * fabs(limit - simpler), 0.6 * fabs(simpler - fit(count, points - 2, x, v, order)));
    double error = fmax(drift(count, points, x, v, order), in_order);
    /* A high order magnifies any unevenness in the sequence. */
    double rough_error = drift(count, 3, x, v, order) + 0.05 * correction;
    return error < rough_error ? (jp_estimate){limit, error} : (jp_estimate){rough, rough_error};
}
