#include "parisi/idle.h"

#include "parisi/stability.h"
#include "parisi/tuning.h"

bool jp_is_idle(const jp_model *model, double q) {
    if (!model->clock_only) {
        return false;
    }
    double start = model->clock(model->data, 0);
    return model->clock(model->data, q) - start <
           JP_UNFELT_SHARE * q * (model->clock(model->data, 1) - start);
}

static bool is_idle_atom(const jp_model *model, const jp_steps *steps, int j) {
    return j < steps->layers && !jp_is_cap(steps, j) && jp_is_idle(model, jp_steps_q(steps, j));
}

static void merge(const jp_problem *problem, jp_answer *answer) {
    jp_steps *steps = &answer->steps;
    while (is_idle_atom(&problem->model, steps, 2)) {
        jp_answer_drop_atom(answer, 1);
    }
    if (jp_needs_pin(problem) || !is_idle_atom(&problem->model, steps, 1)) {
        return;
    }
    if (jp_steps_pinned(steps)) {
        jp_answer_drop_atom(answer, 0);
    }
    if (!problem->model.has_field) {
        jp_answer_move_first_atom(answer, 0);
    }
}

/* Where the fields at atom 1 put it, if that is clearly elsewhere and before the next; or NaN. */
static double better_place(const jp_problem *problem, const jp_steps *steps) {
    jp_problem fine = *problem;
    fine.depth = JP_FINEST_DEPTH;
    jp_stability at[JP_MOST_LAYERS];
    if (!jp_measure_stability(&fine, steps, at)) {
        return NAN;
    }
    double q = fmax(at[1].overlap, DBL_EPSILON);
    bool apart = fabs(q - jp_steps_q(steps, 1)) > JP_OVERLAP_NOISE;
    return apart && q < jp_steps_q(steps, 2) ? q : NAN;
}

void jp_place_idle_atoms(const jp_problem *problem, bool may_unpin, jp_answer *answer) {
    const jp_model *model = &problem->model;
    jp_steps *steps = &answer->steps;
    merge(problem, answer);
    if (!model->has_field || !model->clock_only || !model->tells_stability) {
        return;
    }
    if (may_unpin && jp_steps_pinned(steps) && !jp_is_cap(steps, 0)) {
        jp_steps trial = *steps;
        jp_steps_insert(&trial, 1, DBL_EPSILON, trial.y[0]);
        trial.y[0] = 0;
        double q = better_place(problem, &trial);
        if (jp_is_idle(model, q)) {
            jp_answer_move_first_atom(answer, q);
        }
    }
    if (!is_idle_atom(model, steps, 1)) {
        return;
    }
    double move = INFINITY;
    for (int n = 0; n < JP_MOST_PLACINGS && move > 0; n++) {
        double q = better_place(problem, steps);
        move = isnan(q) ? 0 : fabs(q - jp_steps_q(steps, 1));
        steps->u[1] = isnan(q) ? steps->u[1] : -log1p(-q);
    }
    answer->steps_error += 2 * (move + JP_OVERLAP_NOISE) * exp(steps->u[1]);
}
