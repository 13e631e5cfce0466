/* Where the flow has gathered next to no variance, every spin feels the same field. So the least
 * overlap is the square of the magnetisation, and all atoms on that stretch stand for it. */
#include "models/thermal/first_atom.h"

static bool is_idle(const jp_model *model, double q) {
    return model->clock_only &&
           model->clock(model->data, q) < 1e-7 * q * model->clock(model->data, 1);
}

double jp_place_first_atom(const jp_model *model, jp_estimate magnetisation, jp_answer *answer) {
    jp_steps *steps = &answer->steps;
    double square = magnetisation.value * magnetisation.value;
    while (jp_steps_atoms(steps) > 2 &&
           is_idle(model, jp_steps_q(steps, 2 - jp_steps_pinned(steps)))) {
        jp_answer_drop_atom(answer, !jp_steps_pinned(steps));
    }
    bool pinned = jp_steps_pinned(steps);
    bool adrift = !pinned && is_idle(model, jp_steps_q(steps, 1)) && is_idle(model, square);
    if (jp_steps_atoms(steps) < 2 || !(adrift || (pinned && square > 0)) ||
        square >= jp_steps_q(steps, 2 - pinned)) {
        return 0;
    }
    if (square == 0) {
        jp_answer_renumber(answer, 1, 0);
        steps->u[0] = 0;
        return 0;
    }
    if (pinned) {
        jp_answer_renumber(answer, 0, 1);
        steps->y[0] = 0;
    }
    steps->u[1] = -log1p(-square);
    /* The variance adds to it, times the square of a susceptibility that is below 1 + y. */
    double spread =
        model->clock ? model->clock(model->data, square) * pow(1 + steps->y[1], 2) : square;
    return 2 * (spread + magnetisation.value * magnetisation.error);
}
