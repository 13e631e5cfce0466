/* The limit of infinitely many steps. */
#ifndef JP_LIMIT_H
#define JP_LIMIT_H

#include "numerics/richardson.h"
#include "parisi/survey.h"

enum {
    JP_MOST_RUNGS = 96,
    JP_MOST_ATOMS = 170 /* leaves room for a survey's probes */
};

/* What refining one band has gained so far. */
typedef struct {
    double from, to; /* its ends in u, by which it is known again after other changes */
    int atoms;       /* as the last survey saw it */
    int size;        /* its atoms when first seen, plus all added since */
    int points;
    double x[JP_MOST_RUNGS], gain[JP_MOST_RUNGS];
    jp_estimate rest; /* what it has yet to gain */
    bool stuck;
} jp_history;

/* Minima with more and more steps, and their limit. */
typedef struct {
    jp_problem problem;
    double precision, first_depth;
    int rungs;
    jp_survey survey; /* of the last rung */
    bool surveyed_closely;
    jp_estimate limit;
    jp_history history[JP_MOST_BANDS];
    jp_solution rung[JP_MOST_RUNGS];
} jp_ladder;

static inline const jp_solution *jp_ladder_top(const jp_ladder *ladder) {
    return &ladder->rung[ladder->rungs - 1];
}

/* Sets the quadrature to suit the tolerance. False if the start cannot be evaluated. */
bool jp_ladder_start(jp_ladder *ladder, jp_problem problem, const jp_steps *start,
                     double tolerance);

/* Climbs until the limit's error is within tolerance × scale, or can fall no further. A `final`
 * climb ends only when a close survey agrees. */
void jp_ladder_climb(jp_ladder *ladder, double tolerance, bool final);

/* Refines the band that has most left to gain, whatever the error, to at most this many layers in
 * all. False if there is no such band, or no room. */
bool jp_ladder_refine(jp_ladder *ladder, int most_layers);

#endif
