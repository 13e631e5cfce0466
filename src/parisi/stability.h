/* What the fields at each atom say of the order parameter there.
 *
 * A gap narrower than the steps, or a band that gains less than rounding, shows in no value. But
 * the conditions here change in proportion to the distance from such a phase boundary. */
#ifndef JP_STABILITY_H
#define JP_STABILITY_H

#include "parisi/flow_levels.h"
#include "parisi/question.h"

typedef struct jp_stability {
    double replicon; /* 1 for free spins, 0 all along a band; negative if the atom would split */
    /* In a layer of height y the replicon grows with q at the rate restoring · (y − breakpoint). So
     * a band has y = breakpoint. */
    double breakpoint, restoring;
    double density; /* the breakpoint's slope in q. No band can lie where it is negative */
    double overlap; /* ⟨φ′²⟩, which is where the atom belongs */
} jp_stability;

/* Means over the fields at one level, of products of φ's derivatives: `d2d3d3` is ⟨φ″ φ‴²⟩. */
typedef struct {
    double slack; /* ⟨1 − φ′²⟩, to which a straight far field adds nothing */
    double d1d1, d2d2, d3d3, d4d4, d2d2d2, d2d3d3, d2d2d2d2;
} jp_field_means;

/* `d` holds φ′ to φ⁗. */
void jp_add_field(jp_field_means *sum, double weight, const double d[4]);

/* At a level below the last, of a flow with derivatives whose far fields are straight. The means
 * are NaN if the layer above is too thin to tell them. */
jp_field_means jp_level_means(const jp_flow *flow, int j);

/* The first two derivatives of ⟨φ″²⟩ in the variance, along a layer of height y. */
static inline double jp_response_slope(const jp_field_means *means, double y) {
    return means->d3d3 - 2 * y * means->d2d2d2;
}

static inline double jp_response_curvature(const jp_field_means *means, double y) {
    return means->d4d4 - 12 * y * means->d2d3d3 + 6 * y * y * means->d2d2d2d2;
}

/* At each atom, for a model that `tells_stability`. False if the steps cannot be evaluated. */
bool jp_measure_stability(const jp_problem *problem, const jp_steps *steps, jp_stability *at);

/* The layer of a band whose least density is nearest to 0, for what the steps may bias it by. */
typedef struct {
    int layer;
    double density, replicon;
    bool doubtful; /* finer steps might change its sign */
} jp_sparsest;

/* For a limit in steps, of a model that `tells_stability`. Marks the gaps and the faint bands that
 * its survey could not see. */
jp_sparsest jp_find_faint_features(const jp_problem *problem, jp_answer *answer);

/* The relative error of each y of capped steps, as the mean of the true curve over its layer. */
void jp_height_errors(const jp_problem *problem, const jp_answer *answer, double *errors);

#endif
