/* What refining a band has gained so far, and so what it has left to gain. */
#ifndef JP_HISTORY_H
#define JP_HISTORY_H

#include "numerics/richardson.h"
#include "parisi/survey.h"

enum { JP_HISTORY_POINTS = JP_RICHARDSON_POINTS + 2 }; /* all that a fit and its checks use */

enum { JP_FORGOTTEN = -2 };

typedef struct {
    double from, to; /* its ends in u, by which it is known again after other changes */
    int atoms;       /* or JP_FORGOTTEN, which matches no band */
    int size;        /* its atoms when first seen, plus all added since */
    int points;
    double x[JP_HISTORY_POINTS], gain[JP_HISTORY_POINTS];
    int rung[JP_HISTORY_POINTS]; /* that each refinement led to, from the one just below it */
    jp_estimate rest;
    double elsewhere; /* what the last change gained, if that was not its own refinement */
    bool stuck;
    bool meets_cap; /* its last atom is the last of capped steps */
} jp_history;

typedef struct {
    int count;
    jp_history band[JP_MOST_BANDS];
} jp_histories;

/* Notes a refinement. One that added no atoms changed the band's shape, and ends its history. */
void jp_history_extend(jp_history *history, int rung, int added, double gain);

/* Notes a gain made elsewhere. It ends the history of any band with less than that left. */
void jp_histories_disturb(jp_histories *histories, double gain);

/* Matches the histories to a new survey's bands, and returns all that they have left to gain. */
jp_estimate jp_histories_update(jp_histories *histories, const jp_model *model,
                                const jp_steps *steps, const jp_survey *survey);

#endif
