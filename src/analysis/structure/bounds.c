#include "analysis/structure/bounds.h"

#include "models/constraints/cover.h"
#include "numerics/root.h"
#include "numerics/twofold_math.h"

#include <math.h>

/* Any tilt gives a true bound, so it need not be found closely. */
static const double tilt_tolerance = 1e-6;

/* The least v with E exp(a(z − p)) ≤ exp(v a²/2) for a coin z of mean p. */
static double coin_proxy(double p) {
    return fabs(p - 0.5) < 1e-4 ? 0.25 : (1 - 2 * p) / (2 * log((1 - p) / p));
}

typedef struct {
    size_t rank;
    const double *gains;
    double target; /* the fit over the proxy */
} tail;

static jp_tangent room_to_tilt(double tilt, void *data) {
    const tail *own = data;
    jp_tangent at = {own->target, 0};
    for (size_t k = 0; k < own->rank; k++) {
        double term = own->gains[k] / (1 - tilt * own->gains[k]);
        at.value -= term;
        at.slope -= term * term;
    }
    return at;
}

/* A shuffle is a row of independent coins, given that each stratum has the right count. For such
 * coins and a standard normal g,
 *
 *     E exp(λ|Uᵀz|²/2) = E exp(√λ z·Ug) ≤ E exp(λv|Ug|²/2) = Π (1 − λv·gain)^(−1/2).
 *
 * Markov's inequality gives the tail, and dividing by the chance of the counts gives the shuffles'.
 */
double jp_fit_bound(const jp_partition *parts, size_t rank, const double *gains, int32_t positive,
                    double fit) {
    double proxy = 0;
    double log_counts = 0;
    for (size_t stratum = 0; stratum < parts->strata; stratum++) {
        double size = (double)(parts->starts[stratum + 1] - parts->starts[stratum]);
        double members = (double)jp_partition_members(parts, stratum, positive);
        double p = members / size;
        if (p > 0 && p < 1) {
            proxy = fmax(proxy, coin_proxy(p));
            log_counts +=
                tf_log_choose(size, members).high + members * log(p) + (size - members) * log1p(-p);
        }
    }
    tail own = {rank, gains, fit / proxy};
    if (rank == 0 || proxy == 0 || !(gains[rank - 1] > 0) || room_to_tilt(0, &own).value <= 0) {
        return 0;
    }
    /* Here the largest gain alone uses up the target, so the best tilt lies below. */
    double limit = 1 / gains[rank - 1] - 1 / own.target;
    double tilt =
        jp_falling_root(room_to_tilt, &own, (jp_root_search){0, limit, limit, tilt_tolerance, 0});
    double bound = -tilt * own.target / 2 - log_counts;
    for (size_t k = 0; k < rank; k++) {
        bound -= log1p(-tilt * gains[k]) / 2;
    }
    return fmin(bound, 0);
}

/* Directions that are empty but for rounding may be left out of the count only if the hyperplane
 * does not need them. */
static bool survives_projection(const jp_ridge *ridge, const jp_separator *found) {
    double reach = 0;
    for (size_t j = 0; j < ridge->cloud.columns; j++) {
        reach = hypot(reach, found->weights[j] * ridge->cloud.spreads[j]);
    }
    return found->margin > reach * ridge->residue;
}

/* Points in general position have the most separable labellings. Each stratum's mean was taken
 * off, so each adds a dimension; and whole groups are separable only if their means are. */
double jp_cover_bound(const jp_units *units, const jp_ridge *ridge, int32_t positive,
                      const jp_separator *found) {
    const jp_partition *parts = &units->parts;
    size_t dimension = (survives_projection(ridge, found) ? ridge->rank : ridge->cloud.varying) +
                       units->nuisance.groups.categories;
    dimension = dimension <= ridge->cloud.columns ? dimension : ridge->cloud.columns + 1;
    size_t points = parts->count == parts->rows ? units->distinct_rows : parts->count;
    jp_log_probability share = jp_cover((int64_t)dimension, (int64_t)points).sat;
    jp_twofold labellings = tf_add(tf_scale((double)points, TF_LN2), tf(share.value));
    return fmin(tf_gap(labellings, tf(jp_partition_log_placings(parts, positive))) + share.error,
                0);
}
