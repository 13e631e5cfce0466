/* The best shell of coloured patterns at a negative margin, where several can be locally best.
 *
 * Shells are placed by log(r²/least − 1). With no steps each has a value that is cheap, and bounds
 * it from above. So a scan of those rules out most shells, and peaks are sought among the rest. */
#ifndef JP_SHELL_SEARCH_H
#define JP_SHELL_SEARCH_H

#include "models/constraints/coloured.h"

#include <math.h>

typedef struct {
    double value, error; /* the value may be −∞; the error then says how far it is from finite */
    double rounding;
    double slope, slope_doubt; /* in the place */
    double unit;               /* the slope over this is nearly straight */
} jp_solved_shell;

typedef struct {
    jp_flat_shell (*bound)(void *data, double place);
    /* False ends the search. The caller keeps the best answer. */
    bool (*solve)(void *data, double place, jp_solved_shell *solved);
    void *data;
    double top;  /* a narrower shell than this does better */
    double last; /* no peak lies below this, once a wider shell does better */
} jp_shell_search;

/* The place below which one eigenvalue's weight stops mattering, for a margin over √least. */
static inline double jp_last_shell(const jp_spectrum *spectrum, double margin) {
    return -log((double)spectrum->count) - 2 * log(2 - margin);
}

typedef struct {
    double highest;     /* that the true value may be */
    double place_error; /* of the best shell that was solved */
} jp_shell_peak;

jp_shell_peak jp_search_shells(const jp_shell_search *search);

#endif
