#include "numerics/gauss.h"

#include <math.h>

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

/* For x ≥ 0. The polynomial is the Chebyshev interpolant of (x + 1) times the ratio, in
 * t = (x − 4)/(x + 4), which is off by at most 1.1e-16. */
static double right_mills(double x) {
    static const double c[] = {
        1.1832619145678034,      -0.24239967052180741,    0.035091880234763104,
        0.07169048120137539,     -0.08070800967977465,    0.044959129078671674,
        -0.012539103606874952,   -0.000715950924391318,   0.0017418486430218329,
        -0.00023670163210326214, -0.00022021483064329638, 5.326645716361317e-05,
        3.415612322463766e-05,   -8.604849523997265e-06,  -6.546957883108191e-06,
        1.0172029105143342e-06,  1.3806226999924465e-06,  -5.540543966207069e-10,
        -2.7631507997875554e-07, -4.6731449116760174e-08, 4.373269691351003e-08,
        1.443413241706175e-08,   -3.876203727928102e-09,  -1.8186742925695956e-09};
    double t = 1 - 8 / (x + 4);
    double square = t * t;
    double fourth = square * square;
    double chains[4] = {c[20], c[21], c[22], c[23]}; /* that run side by side */
    for (int i = 16; i >= 0; i -= 4) {
        for (int k = 0; k < 4; k++) {
            chains[k] = chains[k] * fourth + c[i + k];
        }
    }
    return (chains[0] + (t * chains[1] + square * (chains[2] + t * chains[3]))) / (x + 1);
}

double jp_mills(double x) {
    return x < 0 ? 1 / jp_normal_pdf(x) - right_mills(-x) : right_mills(x);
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

/* The ratios r_m of successive moments obey r_m = m/(x + r_{m+1}), a continued fraction. It runs
 * without divisions on terms whose ratios are x r_m/m. */
static void excess_moments_downward(double x, int order, double *moments) {
    /* An error at depth n shrinks by exp(−2x√n), or by n!/x^(2n) for large x. */
    double inverse = 1 / x, square = inverse * inverse;
    int depth = order + 10 + (int)(60 * inverse + 200 * square);
    double later = 2 / (1 + sqrt(1 + (4 * depth + 2) * square)), term = 1;
    for (int m = depth; m >= 1; m--) {
        if (m <= order) {
            moments[m] = term;
        }
        double earlier = term + (m + 1) * square * later;
        later = term;
        term = earlier;
    }
    double factor = 1 / term;
    for (int m = 1; m <= order; m++) {
        factor *= m * inverse;
        moments[m] *= factor;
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
