/* With ε = 1 − α/α_c and z contacts a variable, the entropy goes as ½ (1 + z) log ε, and x below
 * the self-overlap as ε. As ε falls, z settles or moves towards 1. */
#include "models/thermal/brink.h"

#include "numerics/defaults.h"
#include "numerics/task.h"
#include "parisi/pieces.h"

#include <stdlib.h>

static const double tolerable_error = 0.1;
static const double nearest_anchor = 1e-6, furthest_anchor = 2e-3; /* in ε */
static const double stride = 10;
static const double least_slope_doubt = 0.05;

/* The steps keep their shape, and none of them is trusted. */
static void shrink_state(const jp_gibbs *gibbs, int steps_asked, double ratio,
                         jp_solutions *solutions) {
    jp_equilibrium *found = &solutions->equilibrium;
    jp_steps *steps = &found->answer.steps;
    int last = steps->layers - 1;
    double rest = exp(-steps->u[last]);
    for (int j = 0; j < last; j++) {
        steps->y[j] *= ratio;
        found->height_error[j] = 1;
    }
    steps->u[last] -= last > 0 ? log(ratio) : 0;
    solutions->unit *= ratio;
    found->answer.steps_error = 1;
    found->observables.of[JP_OVERLAP] = (jp_estimate){1 - ratio * rest, fmin(2 * rest, 1)};
    jp_question asked = {.model = jp_gibbs_model(gibbs), .load = NAN, .steps = steps_asked};
    jp_pieces_of(&asked, &found->answer, 1, &found->pieces);
}

/* From the nearest two loads that can be solved, a stride apart. */
static jampa_status extrapolate(const jp_gibbs *gibbs, jp_accuracy accuracy, jp_end_finder find_end,
                                void *data, jp_solutions *anchor, jampa_call *call) {
    jp_estimate end;
    jampa_status status = find_end(data, accuracy.steps, 1e-12, &end, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double excess = 1 - gibbs->load / end.value;
    double least_excess = 1 - gibbs->load / (end.value - end.error);
    accuracy.tolerance = JP_DEFAULT_TOLERANCE;
    jp_gibbs lighter = *gibbs;
    jp_solutions *further = anchor + 1;
    jp_answer *near = &anchor->equilibrium.answer;
    const jp_answer *far = &further->equilibrium.answer;
    bool anchored = false;
    double distance = fmax(nearest_anchor, 3 * excess);
    while (least_excess > 0 && distance < furthest_anchor * stride) {
        lighter.load = end.value * (1 - distance);
        jp_solutions *next = anchored ? further : anchor;
        status = jp_find_solutions(&lighter, accuracy, find_end, data, next, call);
        if (!jp_has_result(status) && status != JAMPA_FAILED) {
            return status;
        }
        bool solved = jp_has_result(status) && !next->unsat &&
                      next->equilibrium.answer.error < tolerable_error / stride;
        if (solved && anchored) {
            double slope = (far->value - near->value) / log(stride);
            double doubt =
                fabs(1 - slope) + least_slope_doubt + (far->error + near->error) / log(stride);
            double ratio = excess * stride / distance;
            near->value += slope * log(ratio);
            near->error += (1 + doubt) * log(excess / least_excess) - doubt * log(ratio);
            shrink_state(gibbs, accuracy.steps, ratio, anchor);
            return JAMPA_OK;
        }
        anchored = solved;
        distance *= stride;
    }
    return JAMPA_FAILED;
}

jampa_status jp_find_solutions_to_brink(const jp_gibbs *gibbs, jp_accuracy accuracy,
                                        jp_end_finder find_end, void *data, jp_solutions *solutions,
                                        jampa_call *call) {
    jampa_status status = jp_find_solutions(gibbs, accuracy, find_end, data, solutions, call);
    double error = status == JAMPA_FAILED       ? INFINITY
                   : status == JAMPA_INACCURATE ? solutions->equilibrium.answer.error
                                                : 0;
    if (error < tolerable_error) {
        return status;
    }
    jp_solutions *anchors = malloc(2 * sizeof *anchors);
    if (!anchors) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    jampa_call aside = call ? *call : (jampa_call){0}; /* leaves the first message as it is */
    jampa_status carried = extrapolate(gibbs, accuracy, find_end, data, anchors, &aside);
    if (carried == JAMPA_OK && anchors->equilibrium.answer.error < error) {
        *solutions = *anchors;
        status = jp_fail(call, JAMPA_INACCURATE,
                         "so near the threshold the entropy is only extrapolated from lighter "
                         "loads; give a smaller α");
    } else if (carried != JAMPA_OK && carried != JAMPA_FAILED) {
        status = jp_fail(call, carried, "%s", jampa_status_name(carried));
    }
    free(anchors);
    return status;
}
