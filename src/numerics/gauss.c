#include "numerics/gauss.h"

#include <cerf.h>
#include <math.h>

static const double sqrt_half_pi = 1.25331413731550025121;

/* Upward recurrence loses a factor of about x^(2m)/m! in moment m, so it stops here. */
static const double upward_limit = 1.5;

double jp_normal_pdf(double x) {
    if (fabs(x) > 40) {
        return 0;
    }
    /* The rounding of x² alone would cost x²/2 units in the last place. */
    double square = x * x;
    return JP_INV_SQRT_2PI * exp(-square / 2) * (1 - fma(x, x, -square) / 2);
}

double jp_mills(double x) {
    if (x < -1) {
        return 1 / jp_normal_pdf(x) - sqrt_half_pi * erfcx(-x * M_SQRT1_2);
    }
    return sqrt_half_pi * erfcx(x * M_SQRT1_2);
}

double jp_normal_cdf(double x) {
    return x < -1 ? jp_normal_pdf(x) * jp_mills(-x) : erfc(-x * M_SQRT1_2) / 2;
}

double jp_log_normal_cdf(double x) {
    if (x < 0) {
        return log(JP_INV_SQRT_2PI * jp_mills(-x)) - x * x / 2;
    }
    return log1p(-jp_normal_cdf(-x));
}

double jp_normal_hazard(double x) {
    return x < -1 ? jp_normal_pdf(x) / jp_normal_cdf(-x) : 1 / jp_mills(x);
}

/* The ratios r_m of successive moments obey r_m = m/(x + r_{m+1}), a continued fraction. */
static void excess_moments_downward(double x, int order, double *moments) {
    /* An error at depth n shrinks by exp(−2x√n), or by n!/x^(2n) for large x. */
    int depth = order + 10 + (int)(60 / x + 200 / (x * x));
    double ratio = 2 * (depth + 1) / (x + sqrt(x * x + 4 * depth + 2));
    for (int m = depth; m >= 1; m--) {
        ratio = m / (x + ratio);
        if (m <= order) {
            moments[m] = ratio;
        }
    }
    for (int m = 1; m <= order; m++) {
        moments[m] *= moments[m - 1];
    }
}

void jp_excess_moments(double x, int order, double *moments) {
    moments[0] = 1;
    if (x > upward_limit) {
        excess_moments_downward(x, order, moments);
        return;
    }
    if (order >= 1) {
        moments[1] = jp_normal_hazard(x) - x;
    }
    for (int m = 1; m < order; m++) {
        moments[m + 1] = m * moments[m - 1] - x * moments[m];
    }
}

double jp_log_add(double a, double b) {
    double larger = a > b ? a : b;
    return isinf(larger) ? larger : larger + log1p(exp(-fabs(a - b)));
}

double jp_log_complement(double a) {
    return a > -M_LN2 ? log(-expm1(a)) : log1p(-exp(a));
}
