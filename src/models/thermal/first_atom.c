/* Where the flow has gathered next to no variance, every spin feels the same field. So the least
 * overlap is the square of the magnetisation, and all atoms on that stretch stand for it. */
#include "models/thermal/first_atom.h"

#include <string.h>

static bool is_idle(const jp_model *model, double q) {
    return model->clock_only &&
           model->clock(model->data, q) < 1e-7 * q * model->clock(model->data, 1);
}

/* Gives the layers from `from` on new numbers, from `to` on. */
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
        structure->band[b].first += to - from;
    }
}

/* Only the last height on an idle stretch matters. */
static void drop_first_atom(jp_answer *answer) {
    jp_survey *structure = &answer->structure;
    jp_band *band = structure->band;
    int first = !jp_steps_pinned(&answer->steps);
    if (structure->bands && band->first == first) {
        band->first++;
        if (--band->count < 2) {
            memmove(band, band + 1, (size_t)--structure->bands * sizeof *band);
        }
    }
    renumber(answer, first + 1, 1);
    answer->steps.y[0] = 0;
}

double jp_place_first_atom(const jp_model *model, jp_estimate magnetisation, jp_answer *answer) {
    jp_steps *steps = &answer->steps;
    double square = magnetisation.value * magnetisation.value;
    while (jp_steps_atoms(steps) > 2 &&
           is_idle(model, jp_steps_q(steps, 2 - jp_steps_pinned(steps)))) {
        drop_first_atom(answer);
    }
    bool pinned = jp_steps_pinned(steps);
    bool adrift = !pinned && is_idle(model, jp_steps_q(steps, 1)) && is_idle(model, square);
    if (jp_steps_atoms(steps) < 2 || !(adrift || (pinned && square > 0)) ||
        square >= jp_steps_q(steps, 2 - pinned)) {
        return 0;
    }
    if (square == 0) {
        renumber(answer, 1, 0);
        steps->u[0] = 0;
        return 0;
    }
    if (pinned) {
        renumber(answer, 0, 1);
        steps->y[0] = 0;
    }
    steps->u[1] = -log1p(-square);
    /* The variance adds to it, times the square of a susceptibility that is below 1 + y. */
    double spread =
        model->clock ? model->clock(model->data, square) * pow(1 + steps->y[1], 2) : square;
    return 2 * (spread + magnetisation.value * magnetisation.error);
}
