/* What the engine is asked, and what it answers. */
#ifndef JP_QUESTION_H
#define JP_QUESTION_H

#include "parisi/ladder.h"

#include <float.h>

typedef struct {
    jp_model model;
    double load; /* θ for a rate; NaN for the threshold */
    jampa_ansatz ansatz;
    int steps;
    double tolerance;
    double s; /* a start for the threshold's s with no steps; 0 if the best is 0 */
    double
        rate_s; /* a start for the rate's; 0 if not known, or if there is no rate with no steps */
    /* Starts that replace the one with no steps, the likeliest first. Capped steps need one. */
    const jp_steps *starts;
    int start_count;
    /* For the limit: shown the ladder once it is climbed, to extrapolate more than the value. */
    void (*inspect)(const jp_ladder *ladder, void *data);
    void *inspected;
    bool detailed;               /* the order parameter is wanted, and not just the value */
    const jp_ladder *warm_start; /* for a threshold in full: a nearby model's, or null */
    const jp_ladder *threshold;  /* for a rate in full: this model's, to go on from; or null */
} jp_question;

typedef struct {
    double value, error;
    double bound;        /* the value of `steps`, which the true one cannot exceed */
    double scale;        /* what the tolerance is relative to */
    bool trivial;        /* a rate of 0, which has no order parameter */
    bool first_order;    /* a threshold whose minimum has s > 0 */
    jp_steps steps;      /* the minimum, or the last of those that lead to the limit */
    jp_survey structure; /* its bands, for the limit only */
    double steps_error;  /* relative, of the numbers in `steps` */
    /* For an atom that stands for a band too faint for more, the most that this is wide; or 0. */
    double faint_width[JP_MOST_LAYERS];
} jp_answer;

void jp_answer_with(jp_answer *answer, const jp_solution *solution, jp_estimate estimate);
void jp_answer_trivially(jp_answer *answer);

/* To a q before the second. That pins it if q is 0, and otherwise unpins it. */
void jp_answer_move_first_atom(jp_answer *answer, double q);

/* The atom after it takes its jump. */
void jp_answer_drop_atom(jp_answer *answer, int j);

/* A rate's curvature in log s stays near 1 however large the rate, so rounding moves s this much.
 */
static inline double jp_rounding_of_s(const jp_answer *answer) {
    return 100 * DBL_EPSILON * answer->scale;
}

/* Rounding can hide the band that crowds towards q = 1. */
static inline bool jp_lacks_last_band(const jp_question *question, const jp_answer *answer) {
    const jp_survey *structure = &answer->structure;
    return question->steps == JAMPA_STEPS_FULL && question->model.crowding > 0 &&
           !answer->trivial && !answer->steps.capped &&
           !(structure->bands && structure->band[structure->bands - 1].reaches_one);
}

/* The start with no steps. */
static inline jp_steps jp_flat_start(const jp_model *model, double s) {
    return (jp_steps){.layers = 1, .spare = model->spare, .y = {s}};
}

#endif
