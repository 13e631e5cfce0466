#include "parisi/solve.h"

#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/idle.h"
#include "parisi/solve_full.h"
#include "parisi/solve_steps.h"
#include "parisi/tuning.h"

#include <stdlib.h>

/* Whether the steps say nothing about the true order parameter. */
static bool is_blurred(const jp_question *question, const jp_answer *answer) {
    if (jp_lacks_last_band(question, answer) &&
        (answer->steps.y[0] == 0 || question->model.floating) && answer->steps.layers == 1) {
        return true;
    }
    return !answer->trivial && answer->steps_error >= 1;
}

/* Whether y(0) > 0. In the Parisi ansatz a pinned atom stands for one at q → 0, but the limit is
 * the same in both. There a field moves the atom off 0, if by too little to show in the value, and
 * a pinned atom may be only the first stair of a curve that rises from 0. */
static bool starts_above_zero(const jp_question *question, const jp_answer *answer) {
    if (answer->trivial || !jp_steps_pinned(&answer->steps)) {
        return false;
    }
    bool from_zero = question->model.rises_from_zero && !answer->structure.flat[0];
    return question->steps == JAMPA_STEPS_FULL ? !question->model.has_field && !from_zero
                                               : question->ansatz == JAMPA_ANSATZ_JAMMED;
}

jampa_status jp_solve(const jp_question *question, jp_answer *answer, jampa_call *call) {
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status == JAMPA_OK) {
        status = jp_solve_on(&engine, question, answer);
        jp_engine_close(&engine);
    }
    return status;
}

jampa_status jp_solve_on(jp_engine *engine, const jp_question *question, jp_answer *answer) {
    jampa_call *call = engine->call;
    bool full = question->steps == JAMPA_STEPS_FULL;
    void *work = malloc(full ? sizeof(jp_ladder) : 2 * sizeof(jp_search));
    jp_problem problem = {.engine = engine, .model = question->model, .load = question->load};
    answer->structure = (jp_survey){0};
    bool solved = work && (full ? jp_solve_in_full(question, problem, work, answer)
                                : jp_solve_with_steps(question, problem, work, answer));
    jampa_status status = !work ? JAMPA_NO_MEMORY : engine->cancelled ? JAMPA_CANCELLED : JAMPA_OK;
    free(work);
    if (status != JAMPA_OK) {
        return jp_fail(call, status, "%s", jampa_status_name(status));
    }
    if (!solved || !isfinite(answer->error)) {
        return jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
    }
    /* Capped steps are their caller's to finish. */
    if (!answer->trivial && !answer->steps.capped) {
        bool has_step_left = full || jp_steps_atoms(&answer->steps) <= question->steps;
        jp_place_idle_atoms(&problem, has_step_left && !jp_needs_pin(&problem), answer);
    }
    if (jp_needs_pin(&problem) && !answer->trivial) {
        answer->steps_error += jp_rounding_of_s(answer);
    }
    answer->first_order = starts_above_zero(question, answer);
    if (question->detailed && is_blurred(question, answer)) {
        return jp_fail(call, JAMPA_INACCURATE,
                       "rounding hides where this order parameter rises, too near q = 1; the "
                       "value itself is not affected");
    }
    return jp_check_tolerance(answer->error, answer->scale, question->tolerance, call);
}

jampa_status jp_make_warm_start(const jp_question *question, jp_ladder *warm, jampa_call *call) {
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    jp_problem problem = {.engine = &engine, .model = question->model, .load = NAN};
    jp_steps start = jp_flat_start(&question->model, question->s);
    if (jp_ladder_start(warm, problem, &start, NULL, JP_WARM_QUADRATURE)) {
        /* It should climb as high as the default does. */
        jp_ladder_climb(warm, 5 * JP_DEFAULT_TOLERANCE, false);
    }
    jp_engine_close(&engine);
    return engine.cancelled ? JAMPA_CANCELLED : JAMPA_OK;
}
