/* Where the flow has gathered next to no variance, every spin feels the same field. So the least
 * overlap is the square of the magnetisation, which keeps its digits however weak the field. */
#include "models/thermal/first_atom.h"

#include "parisi/idle.h"

double jp_place_first_atom(const jp_problem *problem, jp_estimate magnetisation,
                           jp_answer *answer) {
    const jp_model *model = &problem->model;
    jp_steps *steps = &answer->steps;
    double square = magnetisation.value * magnetisation.value;
    jp_place_idle_atoms(problem, true, answer);
    bool pinned = jp_steps_pinned(steps);
    bool adrift = !pinned && jp_is_idle(model, jp_steps_q(steps, 1)) && jp_is_idle(model, square) &&
                  model->clock(model->data, 0) == 0;
    if (jp_steps_atoms(steps) < 2 || !(adrift || (pinned && square > 0)) ||
        square >= jp_steps_q(steps, 2 - pinned)) {
        return 0;
    }
    jp_answer_move_first_atom(answer, square);
    if (square == 0) {
        return 0;
    }
    /* The variance adds to it, times the square of a susceptibility that is below 1 + y. */
    double spread =
        model->clock ? model->clock(model->data, square) * pow(1 + steps->y[1], 2) : square;
    return 2 * (spread + magnetisation.value * magnetisation.error);
}
