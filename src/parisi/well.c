#include "parisi/well.h"

#include "parisi/tuning.h"

static bool is_idle(const jp_model *model, double u) {
    if (!model->clock_only) {
        return false;
    }
    double gathered = model->clock(model->data, -expm1(-u)) - model->clock(model->data, 0);
    return gathered < JP_IDLE_SHARE * model->clock(model->data, 1);
}

/* Where q^p underflows the derivative is 0, and the well is further up. */
static bool is_drawn_up(const jp_problem *problem, jp_steps *steps, int j, double u) {
    steps->u[j] = u;
    jp_evaluation at;
    jp_evaluate(problem, steps, 1, &at);
    return !isnan(at.value) && at.in_q[j] <= 0;
}

/* The last place to which atom j is drawn: the well, the next atom, or where the variance grows. */
static double slide_up(const jp_problem *problem, jp_steps steps, int j) {
    double most = j + 1 < steps.layers ? steps.u[j + 1] : INFINITY;
    double u = steps.u[j];
    double stride = JP_WELL_STRIDE;
    while (u + stride < most && is_idle(&problem->model, u) &&
           is_drawn_up(problem, &steps, j, u + stride)) {
        u += stride;
        stride = fmin(2 * stride, 8 * JP_WELL_STRIDE);
    }
    while ((stride /= 2) >= JP_WELL_STRIDE / 2) {
        u += u + stride < most && is_drawn_up(problem, &steps, j, u + stride) ? stride : 0;
    }
    return u;
}

bool jp_free_stranded_atom(const jp_problem *problem, jp_steps *steps) {
    bool moved = false;
    for (int j = steps->layers - 1; j > 0 && problem->model.has_field; j--) {
        if (is_idle(&problem->model, steps->u[j] + JP_WELL_STRIDE)) {
            double u = slide_up(problem, *steps, j);
            moved = moved || u >= steps->u[j] + JP_WELL_STRIDE;
            steps->u[j] = u;
        }
    }
    return moved;
}

double jp_empty_well(const jp_problem *problem, const jp_steps *steps) {
    const double start = 2 * JP_WELL_STRIDE;
    if (!problem->model.has_field || !is_idle(&problem->model, start) ||
        (steps->layers > 1 && is_idle(&problem->model, steps->u[1]))) {
        return 0;
    }
    jp_steps marked = *steps;
    double room = steps->layers > 1 ? jp_steps_jump(steps, 1) : 1;
    jp_steps_insert(&marked, 1, start, steps->y[0] + JP_MARKER_JUMP * fmin(room, 1));
    double u = slide_up(problem, marked, 1);
    return u > start && is_idle(&problem->model, u) ? u : 0;
}
