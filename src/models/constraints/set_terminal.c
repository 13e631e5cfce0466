#include "models/constraints/set_terminal.h"

#include "models/constraints/set.h"
#include "numerics/gauss.h"
#include "parisi/tuning.h"

/* The branches between two allowed intervals, from `low` to `high`; either may be infinite. A
 * wall's parabola ends at the midpoint, or at the knee, beyond which the loss itself shows. */
static jp_branch *fill_gap(double low, double high, jampa_loss_kind loss, double lambda,
                           jp_branch *next) {
    double knee = loss == JAMPA_LOSS_HINGE    ? lambda
                  : loss == JAMPA_LOSS_ERRORS ? sqrt(2 * lambda)
                                              : INFINITY;
    double middle = (low + high) / 2;
    bool has_knees = 2 * knee < high - low;
    bool counted = loss == JAMPA_LOSS_ERRORS;
    if (isfinite(low)) {
        *next++ = (jp_branch){.shape = JP_PARABOLA, .from = low, .centre = low};
    }
    if (has_knees && counted) {
        *next++ = (jp_branch){.shape = JP_CONSTANT, .from = low + knee, .cusp = true, .height = -1};
    }
    if (has_knees && !counted && isfinite(low)) {
        *next++ = (jp_branch){.shape = JP_LINE, .from = low + knee, .centre = low, .slope = -1};
    }
    if (has_knees && !counted && isfinite(high)) {
        *next++ =
            (jp_branch){.shape = JP_LINE, .from = middle, .cusp = true, .centre = high, .slope = 1};
    }
    if (isfinite(high)) {
        *next++ = (jp_branch){.shape = JP_PARABOLA,
                              .from = has_knees ? high - knee : middle,
                              .cusp = counted || !has_knees,
                              .centre = high};
    }
    return next;
}

static int list_branches(const jampa_set *set, jampa_loss_kind loss, double lambda,
                         jp_branch *branches) {
    jp_branch *next = branches;
    double reached = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        jampa_interval interval = set->intervals[i];
        next = interval.low > reached ? fill_gap(reached, interval.low, loss, lambda, next) : next;
        if (interval.high > interval.low) {
            *next++ = (jp_branch){.shape = JP_CONSTANT, .from = interval.low};
        }
        reached = interval.high;
    }
    next = isfinite(reached) ? fill_gap(reached, INFINITY, loss, lambda, next) : next;
    return (int)(next - branches);
}

static int wall_branches(const void *set, double lambda, jp_branch *branches) {
    return list_branches(set, JAMPA_LOSS_SQUARE, lambda, branches);
}

static int hinge_branches(const void *set, double lambda, jp_branch *branches) {
    return list_branches(set, JAMPA_LOSS_HINGE, lambda, branches);
}

static int error_branches(const void *set, double lambda, jp_branch *branches) {
    return list_branches(set, JAMPA_LOSS_ERRORS, lambda, branches);
}

jp_terminal jp_set_terminal(const jampa_set *set, jp_expr lambda) {
    return (jp_terminal){.branches = wall_branches,
                         .most_branches = 5 * (int)set->count,
                         .data = set,
                         .lambda = lambda,
                         .even = jp_set_is_even(set)};
}

jp_terminal jp_loss_terminal(const jampa_set *set, jampa_loss_kind loss, jp_expr chi) {
    if (loss == JAMPA_LOSS_SQUARE) {
        return jp_set_terminal(set, jp_affine(chi, 1, 1));
    }
    jp_terminal terminal = jp_set_terminal(set, chi);
    terminal.branches = loss == JAMPA_LOSS_HINGE ? hinge_branches : error_branches;
    return terminal;
}

/* log Φ(−distance/√variance), with its derivatives in the variance. */
static jp_jet log_tail(double distance, double variance) {
    double z = distance / sqrt(variance);
    double mills = jp_mills(z);
    double slope = z / (2 * variance * mills);
    /* z times the mean excess beyond z. Its series takes over where the difference cancels. */
    double excess = z < 300 ? z * (1 / mills - z) : 1 - 2 / (z * z);
    return (jp_jet){log(JP_INV_SQRT_2PI * mills) - z * z / 2, slope,
                    -slope * (3 + excess) / (2 * variance)};
}

/* The mass is 1 or 0, give or take a tail beyond each wall. Deep in a tail only the logarithms'
 * derivatives keep their digits, so those are what is averaged. */
jp_jet jp_set_log_mass(const jampa_set *set, double h, double variance) {
    const double negligible = 100; /* in the square of a distance, over the variance */
    double nearest = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < set->count; i++) {
        jampa_interval interval = set->intervals[i];
        nearest = fmin(nearest, fmin(fabs(interval.low - h), fabs(interval.high - h)));
        inside = inside || (h >= interval.low && h < interval.high);
    }
    jp_jet tails[2 * JAMPA_MAX_INTERVALS];
    double weight[2 * JAMPA_MAX_INTERVALS];
    double unit = inside ? 0 : -INFINITY;
    int count = 0;
    for (size_t i = 0; i < 2 * set->count; i++) {
        double offset = (i % 2 ? set->intervals[i / 2].high : set->intervals[i / 2].low) - h;
        if (offset * offset - nearest * nearest < negligible * variance) {
            tails[count] = log_tail(fabs(offset), variance);
            unit = fmax(unit, tails[count].value);
            weight[count++] = (offset > 0) == (i % 2 == 0) ? 1 : -1;
        }
    }
    double sum = 0, mean = 0;
    for (int n = 0; n < count; n++) {
        weight[n] *= exp(tails[n].value - unit);
        sum += weight[n];
        mean += weight[n] * tails[n].slope;
    }
    double total = inside + sum;
    mean /= total;
    double curvature = inside * mean * mean;
    for (int n = 0; n < count; n++) {
        double deviation = tails[n].slope - mean;
        curvature += weight[n] * (tails[n].curvature + deviation * deviation);
    }
    return (jp_jet){inside ? log1p(sum) : unit + log(sum), mean, curvature / total};
}

static jp_jet log_mass(const void *set, double h, double variance) {
    return jp_set_log_mass(set, h, variance);
}

jp_terminal jp_volume_terminal(const jampa_set *set, jp_expr variance, double depth) {
    jp_terminal terminal = jp_set_terminal(set, variance);
    terminal.value = log_mass;
    terminal.rounding = sqrt(2 * depth * variance->value);
    terminal.strip = JP_WALL_STRIP * sqrt(variance->value);
    terminal.last_y = 1;
    terminal.inexact = true;
    return terminal;
}
