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

jp_estimate jp_richardson(int count, const double *x, const double *v, double order) {
    int points = count < JP_RICHARDSON_POINTS ? count : JP_RICHARDSON_POINTS;
    double limit = fit(count, points, x, v, order);
    if (count < 4) {
        /* Too few points to watch it converge, so trust only the size of the correction. */
        double correction = fabs(limit - v[count - 1]);
        double change = count > 2 ? fabs(limit - fit(count, 2, x, v, order)) : correction / 2;
        return (jp_estimate){limit, count > 1 ? 3 * change + 0.3 * correction : INFINITY};
    }
    /* Even if only the leading power is right, the error falls threefold a point, and is half the
     * last change. The other two terms guard against a change that is small by accident. */
    double before = fit(count - 1, points, x, v, order);
    double earlier = fit(count - 2, points, x, v, order);
    double simpler = fit(count, points - 1, x, v, order);
    return (jp_estimate){limit, fmax(fmax(1.5 * fabs(limit - before), 3 * fabs(limit - simpler)),
                                     0.15 * fabs(before - earlier))};
}
