/* A trend along the rows that the classes follow. */
#include "analysis/units/inquiry.h"
#include "platform/blas.h"

#include <math.h>

static const double drift_evidence = 1.65, bend_evidence = 2.3;

/* A slope explains no difference between classes that would need one twice as steep, and steeper by
 * this many standard errors. */
static const double shortfall_evidence = 4;

/* A bend with no slope is only told from slow noise by recurring in several strata. */
enum { HIGHEST_DEGREE = 3, STRATA_FOR_BENDS = 3 };

/* A trend's part `between` the classes gives a direction in the features. If there is drift, its
 * part `within` them has a rising slope along that direction. The evidence is NaN if the trend
 * cannot be what sets the classes apart. `room` holds a point and a column. */
static bool weigh_trend(const jp_inquiry *own, int view, const double *between,
                        const double *within, double *room, double *evidence) {
    const jp_probe *probe = &own->views[view];
    int points = (int)own->points, columns = (int)probe->columns;
    double *along = room + columns;
    cblas_dgemv(CblasRowMajor, CblasTrans, points, columns, 1, probe->values, columns, between, 1,
                0, room, 1);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, points, columns, 1, probe->values, columns, room, 1, 0,
                along, 1);
    double before = cblas_ddot(points, along, 1, along, 1);
    if (!jp_model_remove(&own->full, 1, along)) {
        return false;
    }
    double slope = cblas_ddot(points, along, 1, within, 1) / cblas_dnrm2(points, within, 1);
    double freedom = (double)points - (double)(own->full.groups.categories +
                                               own->full.classes.categories + own->full.covariates);
    double noise =
        (cblas_ddot(points, along, 1, along, 1) - slope * slope + 1e-12 * before) / freedom;
    /* One column says too little of how slow its noise is. */
    const jp_spectrum_of_residuals *spectrum = &own->spectra[view == JP_COLUMN ? JP_ALL : view];
    double slowness = fmax(jp_power_ratio(jp_fast_power(spectrum), spectrum->within), 1);
    double error = sqrt(noise * slowness);
    double by_chance =
        slowness * cblas_ddot(points * columns, probe->values, 1, probe->values, 1) / points;
    double needed =
        (cblas_ddot(columns, room, 1, room, 1) / cblas_ddot(points, between, 1, between, 1) -
         by_chance) *
        cblas_dnrm2(points, within, 1);
    bool falls_short = 2 * slope < needed && needed - slope > shortfall_evidence * error;
    *evidence = freedom > 2 && noise > 0 && !falls_short ? slope / error : NAN;
    return true;
}

static bool recurs(const jp_inquiry *own) {
    return own->sequence->points->strata >= STRATA_FOR_BENDS;
}

/* A drift is seldom straight. Unless its bends recur, they set three classes or more apart long
 * before they show within them, so they need no evidence of their own. */
static bool is_presumed(const jp_inquiry *own, int degree, const jp_dependence *found) {
    return !recurs(own) && found->drift > 0 && (size_t)degree < own->full.classes.categories;
}

static bool try_trend(jp_inquiry *own, int degree, double *room, jp_dependence *found) {
    int points = (int)own->points;
    double *trend = room, *between = trend + points, *within = between + points;
    for (int i = 0; i < points; i++) {
        trend[i] = between[i] = within[i] = pow(own->sequence->places[i], degree);
    }
    bool made = jp_model_remove(own->sequence->nuisance, 1, between) &&
                jp_model_remove(&own->full, 1, within);
    double total = cblas_ddot(points, between, 1, between, 1);
    cblas_daxpy(points, -1, within, 1, between, 1);
    double share = total > 1e-9 ? cblas_ddot(points, between, 1, between, 1) / total : 0;
    /* Shuffles allow for a trend that the classes follow no more than by chance. */
    if (share * points < 3.0 * (double)(own->full.classes.categories - 1) || share > 1 - 1e-9) {
        return made;
    }
    bool drifts = false;
    int views = jp_is_plain(own, 1, within + points) ? JP_QUIET : JP_VIEWS;
    for (int view = 0; made && view < views; view++) {
        double evidence = 0;
        made = !own->views[view].values ||
               weigh_trend(own, view, between, within, within + points, &evidence);
        drifts |=
            evidence > fmax(degree > 1 ? bend_evidence : drift_evidence, jp_least_evidence(view));
        drifts |= view == JP_ALL && !isnan(evidence) && is_presumed(own, degree, found);
        found->clear |= evidence > JP_CLEAR_EVIDENCE && share > 0.5;
    }
    if (!made || !drifts) {
        return made;
    }
    for (int lower = found->drift + 1; made && lower <= degree; lower++) {
        for (int i = 0; i < points; i++) {
            trend[i] = pow(own->sequence->places[i], lower);
        }
        made = jp_model_add(own->sequence->nuisance, trend, 1);
    }
    found->drift = degree;
    found->drift_share = fmax(found->drift_share, share);
    return made && jp_inquiry_refit(own);
}

bool jp_find_drift(jp_inquiry *own, double *room, jp_dependence *found) {
    bool made = try_trend(own, 1, room, found);
    for (int degree = 2; made && degree <= HIGHEST_DEGREE; degree++) {
        if (recurs(own) || is_presumed(own, degree, found)) {
            made = try_trend(own, degree, room, found);
        }
    }
    return made;
}
