#include "models/constraints/shell_search.h"

#include "numerics/root.h"

#include <math.h>

enum { MOST_PLACES = 400 }; /* enough for a spectrum with zeros, down to JP_SPECTRUM_FLOOR */

static const double scan_step = 0.7; /* as with no steps */

typedef struct {
    const jp_shell_search *search;
    bool ended;
    double best, best_place;
    double last_place, last_slope; /* of the shell solved last; the slope is over its unit */
    double reach;                  /* how far from it the peak may lie */
    double unseen;                 /* and how high */
    int count;
    double place[MOST_PLACES]; /* falling */
    double bound[MOST_PLACES]; /* on the shells from there to the next place */
    double slope[MOST_PLACES]; /* with steps; NaN until it is needed */
} scan;

/* The slope counts as 0 once the peak is so near that it adds little to the error. */
static jp_tangent climb(double place, void *data) {
    scan *own = data;
    jp_solved_shell shell;
    own->ended = own->ended || !own->search->solve(own->search->data, place, &shell);
    if (own->ended) {
        return (jp_tangent){0, NAN};
    }
    if (shell.value > own->best) {
        own->best = shell.value;
        own->best_place = place;
    }
    double bend = (own->last_slope * shell.unit - shell.slope) / (place - own->last_place);
    double reach = bend > 0 ? fmin(fabs(shell.slope) / bend, scan_step) : scan_step;
    double blur = bend > 0 ? fmin(shell.slope_doubt / bend, 1) : 1;
    double rise = fabs(shell.slope) * reach;
    own->reach = reach + blur;
    own->unseen = shell.value + shell.error + rise + shell.slope_doubt * blur;
    own->last_place = place;
    own->last_slope = shell.slope / shell.unit;
    return (jp_tangent){rise <= fmax(shell.error / 4, shell.rounding) ? 0 : own->last_slope, NAN};
}

static void scan_bounds(scan *own) {
    const jp_shell_search *search = own->search;
    jp_flat_shell wider = {.widens = false};
    for (own->count = 0; own->count < MOST_PLACES;) {
        int i = own->count++;
        own->place[i] = search->top - i * scan_step;
        own->slope[i] = i ? NAN : -1;
        jp_flat_shell here = search->bound(search->data, own->place[i]);
        if (i > 0) {
            bool has_peak = here.widens && (i == 1 || !wider.widens);
            own->bound[i - 1] = has_peak ? INFINITY : fmax(here.best.value, wider.best.value);
        }
        if (i > 0 && own->place[i] < search->last && here.widens) {
            break;
        }
        wider = here;
    }
}

static double scanned_slope(scan *own, int i) {
    if (isnan(own->slope[i])) {
        climb(own->place[i], own);
        own->slope[i] = own->last_slope;
    }
    return own->slope[i];
}

jp_shell_peak jp_search_shells(const jp_shell_search *search) {
    scan own = {.search = search, .best = -INFINITY};
    scan_bounds(&own);
    jp_shell_peak peak = {-INFINITY, scan_step};
    while (!own.ended) {
        int i = 0;
        for (int n = 1; n + 1 < own.count; n++) {
            i = own.bound[n] > own.bound[i] ? n : i;
        }
        if (!(own.bound[i] > own.best)) {
            break;
        }
        own.bound[i] = -INFINITY;
        double low = scanned_slope(&own, i + 1);
        double high = low < 0 ? 0 : scanned_slope(&own, i);
        if (low >= 0 && high <= 0) {
            double share = i ? fmin(fmax(low / (low - high), 0.01), 0.99) : 0.5;
            own.last_place = own.place[i + 1];
            own.last_slope = low;
            jp_falling_root(climb, &own,
                            (jp_root_search){own.place[i + 1], own.place[i],
                                             own.place[i + 1] + share * scan_step, 1e-13, 1});
            if (own.unseen > peak.highest) {
                peak =
                    (jp_shell_peak){own.unseen, own.reach + fabs(own.last_place - own.best_place)};
            }
        }
    }
    return peak;
}
