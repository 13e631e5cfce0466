/* A ladder is a sequence of minima, its rungs, each with more steps than the last. Their values are
 * extrapolated to the limit of infinitely many. */
#ifndef JP_LADDER_H
#define JP_LADDER_H

#include "parisi/history.h"

enum {
    JP_MOST_RUNGS = 96,
    JP_MOST_ATOMS = 170 /* leaves room for a survey's probes */
};

typedef struct {
    jp_survey survey;
    jp_solution solution;
} jp_rung;

typedef struct jp_ladder {
    jp_problem problem;
    double precision, first_depth;
    jp_estimate limit;
    jp_histories histories;
    bool surveyed_closely;
    /* In the ladder of a warm start: the rung that matches the top one, or null; and its end. */
    const jp_rung *warm, *warm_end;
    int rungs;
    jp_rung rung[JP_MOST_RUNGS];
} jp_ladder;

static inline const jp_solution *jp_ladder_top(const jp_ladder *ladder) {
    return &ladder->rung[ladder->rungs - 1].solution;
}

static inline const jp_survey *jp_ladder_survey(const jp_ladder *ladder) {
    return &ladder->rung[ladder->rungs - 1].survey;
}

/* Sets the quadrature to suit the tolerance. A nearby problem's ladder, `warm`, if not null, gives
 * better starts than `start` does, and must outlive this one. False if no start can be evaluated.
 */
bool jp_ladder_start(jp_ladder *ladder, jp_problem problem, const jp_steps *start,
                     const jp_ladder *warm, double tolerance);

/* For the `inspect` of a question: `copy` is a jp_ladder. */
void jp_ladder_copy(const jp_ladder *ladder, void *copy);

/* What quadrature and rounding leave in a rung's value. */
double jp_ladder_noise(const jp_ladder *ladder);

/* Climbs until the limit's error is within tolerance × scale, or can fall no further. A `final`
 * climb ends only when a close survey agrees. */
void jp_ladder_climb(jp_ladder *ladder, double tolerance, bool final);

/* Refines the band that has most left to gain, if that is above `least`, to at most this many
 * layers in all. False if there is no such band, or no room. */
bool jp_ladder_refine(jp_ladder *ladder, int most_layers, double least);

#endif
