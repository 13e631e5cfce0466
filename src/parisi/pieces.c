#include "parisi/pieces.h"

#include "parisi/tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the steps lack of the limit moves it by about the root of what that would gain. */
double jp_plateau_error(const jp_answer *answer) {
    double gain = fabs(answer->bound - answer->value) + answer->error;
    return JP_PLATEAU_DOUBT * sqrt(gain / fmin(answer->scale, 1));
}

/* A step in a band matches the curve's mean over it to second order in its size. A plateau is as
 * well placed as the nearest such step. */
double jp_step_error(const jp_answer *answer, int j) {
    const jp_steps *steps = &answer->steps;
    double error = 0;
    int nearest = JP_MOST_LAYERS;
    for (int b = 0; b < answer->structure.bands; b++) {
        jp_band band = answer->structure.band[b];
        int last = band.first + band.count - 1;
        int step = j <= band.first ? band.first + 1 : j > last ? last : j;
        if (abs(step - j) < nearest) {
            nearest = abs(step - j);
            double rise = jp_steps_jump(steps, step) / steps->y[step];
            error = (JP_STEP_DOUBT + JP_STEEP_STEP_DOUBT * rise) * rise * rise +
                    JP_COARSE_BAND_DOUBT / (band.count * band.count);
        }
    }
    error += answer->steps_error;
    bool wide =
        j == 0 && steps->y[0] > JP_HIGH_PLATEAU && jp_steps_width(steps, 0) > JP_WIDE_PLATEAU;
    return wide && answer->structure.bands ? fmin(error, jp_plateau_error(answer)) : error;
}

static jampa_piece jump_at(const jp_answer *answer, int j) {
    const jp_steps *steps = &answer->steps;
    double error = jp_step_error(answer, j);
    double q = jp_steps_q(steps, j);
    double room = fmax(j ? jp_steps_width(steps, j - 1) : 0, jp_steps_width(steps, j));
    double faint_width = answer->faint_width[j];
    return (jampa_piece){.kind = faint_width > 0 ? JAMPA_BAND : JAMPA_JUMP,
                         .from = q,
                         .to = q,
                         .one_minus_from = exp(-steps->u[j]),
                         .q_error =
                             (j ? fmin(error, 1) * exp(-steps->u[j]) : 0) + fmin(faint_width, room),
                         .y = steps->y[j],
                         .y_error = error * steps->y[j]};
}

/* The outer atoms of a band lie inside it, by less than their spacing. */
static jampa_piece band_between(const jp_question *question, const jp_answer *answer, int first,
                                int last, bool reaches_one) {
    const jp_steps *steps = &answer->steps;
    jampa_piece piece = jump_at(answer, last);
    piece.kind = JAMPA_BAND;
    piece.from = jp_steps_q(steps, first);
    piece.one_minus_from = exp(-steps->u[first]);
    piece.q_error = first || question->model.has_field ? jp_steps_width(steps, first) : 0;
    if (!reaches_one) {
        piece.q_error = fmax(piece.q_error, jp_steps_width(steps, last - 1));
        return piece;
    }
    piece.to = 1;
    piece.y = question->model.crowding > 0 ? INFINITY : piece.y;
    piece.y_error = isinf(piece.y) ? 0 : piece.y_error + jp_steps_jump(steps, last);
    return piece;
}

void jp_pieces_of(const jp_question *question, const jp_answer *answer, double unit,
                  jampa_pieces *pieces) {
    const jp_steps *steps = &answer->steps;
    bool flat[JP_MOST_LAYERS];
    memcpy(flat, answer->structure.flat, sizeof flat);
    /* In a rate the bound y ≥ s holds the first layer up, however slightly. A loss has none. */
    flat[0] = flat[0] || (!isnan(question->load) && !question->model.soft);
    bool full = question->steps == JAMPA_STEPS_FULL;
    pieces->count = 0;
    if (answer->trivial) {
        return;
    }
    bool crowds = full && question->model.crowding > 0 && !steps->capped;
    bool reaches_one = false;
    int last = -jp_steps_pinned(steps);
    while (++last < steps->layers && pieces->count + 1 < JAMPA_MAX_PIECES) {
        int first = last;
        while (full && last + 1 < steps->layers && !flat[last]) {
            last++;
        }
        reaches_one = full && !steps->capped && !flat[last] && (last > first || crowds);
        jampa_piece piece = last > first || reaches_one
                                ? band_between(question, answer, first, last, reaches_one)
                                : jump_at(answer, last);
        piece.y /= unit;
        piece.y_error /= unit;
        pieces->piece[pieces->count++] = piece;
    }
    /* The band that crowds towards q = 1 is there even where it gains less than rounding. */
    if (crowds && !reaches_one) {
        double reach = pow(answer->error / answer->scale, 1 / 3.);
        pieces->piece[pieces->count++] =
            (jampa_piece){JAMPA_BAND, .from = 1, .to = 1, .q_error = reach, .y = INFINITY};
    }
}

void jp_name_phase(const jampa_pieces *pieces, bool capped, char *phase, size_t size) {
    size_t jumps = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        jumps += pieces->piece[i].kind == JAMPA_JUMP;
    }
    if (jumps < pieces->count) {
        bool full = pieces->count == 1 && (capped || pieces->piece[0].to == 1);
        (void)snprintf(phase, size, "%s", full ? "full" : "mixed");
    } else if (jumps > (size_t)capped) {
        (void)snprintf(phase, size, "%zursb", (jumps - capped) % 1000);
    } else {
        (void)snprintf(phase, size, "rs");
    }
}
