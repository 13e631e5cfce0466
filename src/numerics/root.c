#include "numerics/root.h"

#include <math.h>
#include <stdbool.h>

/* Enough to double out to any double's size in use, and then bisect to the last bit. */
enum { MAX_STEPS = 400 };

static double bisect_or_expand(double low, double high, double x, double reach) {
    if (isinf(low) || isinf(high)) {
        return isinf(high) ? x + reach : x - reach;
    }
    return low + (high - low) / 2;
}

double jp_falling_root(jp_curve curve, void *data, jp_root_search search) {
    double low = search.low;
    double high = search.high;
    double x = search.start;
    double last_x = NAN;
    double last_value = NAN;
    double last_step = INFINITY;
    double older_step = INFINITY;
    for (int count = 1;; count++) {
        jp_tangent at = curve(x, data);
        *(at.value > 0 ? &low : &high) = x;
        double slope = isnan(at.slope) ? (at.value - last_value) / (x - last_x) : at.slope;
        double step = -at.value / slope;
        double enough = search.tolerance * fmax(fabs(x), search.scale);
        bool falling = slope < 0 && isfinite(slope);
        if (at.value == 0 || (falling && fabs(step) <= enough) || high - low <= enough ||
            count == MAX_STEPS) {
            return x;
        }
        double reach = 2 * fmax(1, fabs(x));
        double limit = isinf(high - low) ? 4 * reach : fabs(older_step) / 2;
        double next = x + step;
        if (!(falling && next > low && next < high && fabs(step) <= limit)) {
            next = bisect_or_expand(low, high, x, reach);
        }
        if (!(next > low && next < high)) {
            return x;
        }
        older_step = last_step;
        last_step = next - x;
        last_x = x;
        last_value = at.value;
        x = next;
    }
}
