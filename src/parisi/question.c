#include "parisi/question.h"

#include <string.h>

void jp_answer_with(jp_answer *answer, const jp_solution *solution, jp_estimate estimate) {
    answer->value = estimate.value;
    answer->error = estimate.error;
    answer->bound = solution->value + 16 * DBL_EPSILON * solution->scale + solution->slack;
    answer->scale = solution->scale;
    answer->steps = solution->steps;
    answer->steps_error = solution->blur * solution->steps.layers + 64 * DBL_EPSILON;
    answer->trivial = false;
    memset(answer->faint_width, 0, sizeof answer->faint_width);
}

void jp_answer_trivially(jp_answer *answer) {
    answer->value = answer->error = answer->bound = answer->scale = 0;
    answer->trivial = true;
}

/* Gives the layers from `from` on new numbers, from `to` on, with all that is known of them. */
static void renumber(jp_answer *answer, int from, int to) {
    jp_steps *steps = &answer->steps;
    jp_survey *structure = &answer->structure;
    size_t count = (size_t)(steps->layers - from);
    memmove(steps->u + to, steps->u + from, count * sizeof *steps->u);
    memmove(steps->y + to, steps->y + from, count * sizeof *steps->y);
    memmove(structure->flat + to, structure->flat + from, count * sizeof *structure->flat);
    memmove(answer->faint_width + to, answer->faint_width + from, count * sizeof(double));
    steps->layers += to - from;
    for (int b = 0; b < structure->bands; b++) {
        structure->band[b].first += structure->band[b].first >= from ? to - from : 0;
    }
}

void jp_answer_move_first_atom(jp_answer *answer, double q) {
    jp_steps *steps = &answer->steps;
    int first = q > 0;
    renumber(answer, !jp_steps_pinned(steps), first);
    steps->u[0] = 0;
    if (first) {
        steps->y[0] = 0;
        steps->u[1] = -log1p(-q);
    }
}

void jp_answer_drop_atom(jp_answer *answer, int j) {
    jp_survey *structure = &answer->structure;
    int kept = 0;
    for (int b = 0; b < structure->bands; b++) {
        jp_band band = structure->band[b];
        band.count -= band.first <= j && j < band.first + band.count;
        band.first += band.first == j;
        structure->band[kept] = band;
        kept += band.count > 1;
    }
    structure->bands = kept;
    if (j == 0) {
        answer->steps.y[0] = 0;
    } else {
        renumber(answer, j + 1, j);
    }
}
