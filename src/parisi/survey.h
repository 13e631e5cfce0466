/* Where a minimum with k steps would gain from more.
 *
 * The potential V has a double zero at every atom of a local minimum, and the true minimum has
 * V ≥ 0 everywhere. So a layer that is one dip from end to end lies in a band, where y should rise
 * smoothly. A dip that joins no band is a pocket, which wants an atom of its own. */
#ifndef JP_SURVEY_H
#define JP_SURVEY_H

#include "parisi/descent.h"
#include "parisi/tuning.h"

enum { JP_MOST_BANDS = 16, JP_MOST_POCKETS = 16 };

typedef struct {
    int layer;
    double u; /* 0 for a new pinned atom */
    double weight, promise;
    bool beside_band; /* its dip joins a band of only two atoms */
} jp_pocket;

typedef struct {
    int first, count; /* its atoms */
    bool reaches_one; /* its dips go on to q = 1 */
    double promise;   /* of all its dips */
    jp_pocket deepest;
} jp_band;

/* Once a band has its final shape, its dips are all alike. A deeper one is a plateau or a jump that
 * has yet to open, which the gains so far do not foretell. */
static inline double jp_uneven_promise(jp_band band) {
    return fmax(0, band.deepest.promise - JP_EVEN_DIP * band.promise / band.count);
}

/* Whether its steps crowd towards q = 1 without end. */
static inline bool jp_is_crowded(const jp_model *model, jp_band band) {
    return band.reaches_one && model->crowding > 0;
}

typedef struct {
    int bands, pockets;
    jp_band band[JP_MOST_BANDS];
    jp_pocket pocket[JP_MOST_POCKETS]; /* the most promising first */
    jp_pocket at_zero; /* for a new pinned atom, dip or not; its promise is 0 if there is one */
    jp_pocket
        well; /* under a cap, the lowest minimum of V, dip or not; its u is 0 if there is none */
    double ignored;     /* the promise of all that was left out; infinite if the survey failed */
    double too_shallow; /* that of the pockets in which an atom gained nothing that shows */
    bool flat[JP_MOST_LAYERS]; /* V rises above 0 in this layer, so the true y is constant there */
} jp_survey;

static inline bool jp_ends_in_band(const jp_survey *survey, const jp_steps *steps) {
    const jp_band *band = survey->bands ? &survey->band[survey->bands - 1] : NULL;
    return band && band->first + band->count == steps->layers;
}

/* Pockets that promise less than `ignore` are left out. */
void jp_survey_steps(const jp_problem *problem, const jp_solution *solution, double ignore,
                     bool closely, jp_survey *survey);

#endif
