#include "models/constraints/coloured_stepped.h"

#include "models/constraints/coloured_functional.h"
#include "models/constraints/shell_search.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/order.h"

#include <float.h>
#include <jampa/perceptron.h>

typedef struct {
    const jp_spectrum *spectrum;
    double margin; /* over the least standard deviation */
    jp_excess_law law;
    jp_question question;
    jp_coloured_shell shell;
    jp_engine engine;
    jampa_status status;
    jp_answer *best;
    double best_place;
} shells;

bool jp_colour_takes_steps(const jp_spectrum *spectrum, double margin) {
    return spectrum->rank == spectrum->count && margin < 0 &&
           margin >= JAMPA_MIN_MARGIN * sqrt(spectrum->least);
}

static jp_flat_shell flat_at(const shells *all, double place, double alpha) {
    return jp_coloured_flat_shell(
        all->spectrum, all->margin * sqrt(all->spectrum->least), exp(place), alpha,
        all->question.ansatz == JAMPA_ANSATZ_JAMMED || all->question.steps != 0);
}

static jampa_status solve_shell(shells *all, double place, jp_answer *answer) {
    jp_question *question = &all->question;
    all->shell = jp_shell_at(&all->law, all->margin, place);
    question->model = jp_coloured_model(&all->shell);
    question->s = flat_at(all, place, NAN).best.s;
    question->rate_s = isnan(question->load) ? 0 : flat_at(all, place, question->load).best.s;
    return jp_solve(question, answer, all->engine.call);
}

static jp_flat_shell bound_shell(void *data, double place) {
    return flat_at(data, place, ((const shells *)data)->question.load);
}

/* Solves a shell, and keeps it if it is the best. No other can beat a rate of 0. */
static bool try_shell(void *data, double place, jp_solved_shell *solved) {
    const double slope_depth = 34;
    shells *all = data;
    jp_answer answer;
    if (!jp_has_result(all->status = solve_shell(all, place, &answer))) {
        return false;
    }
    if (answer.value > all->best->value) {
        *all->best = answer;
        all->best_place = place;
    }
    jp_problem problem = {&all->engine, all->question.model, all->question.load, slope_depth};
    *solved = (jp_solved_shell){
        .value = answer.value,
        .error = answer.error,
        .rounding = 4 * DBL_EPSILON * answer.scale,
        .slope = answer.trivial || isinf(place)
                     ? 0
                     : jp_shell_slope(&problem, &answer.steps, &all->shell, all->margin),
        /* The slope is that of the last steps, which fall short of the limit. */
        .slope_doubt =
            fabs(answer.bound - answer.value) * (1 + all->margin * all->margin) * all->shell.excess,
        /* Near the threshold it is the root of a rate that peaks like a parabola. */
        .unit = answer.value < 0 ? sqrt(-answer.value) : 1};
    return !(all->best->trivial && all->best->value == 0);
}

jampa_status jp_coloured_solve(const jp_spectrum *spectrum, double margin, jp_question question,
                               jp_answer *answer, jampa_order_parameter *order, jampa_call *call) {
    shells all = {.spectrum = spectrum,
                  .margin = margin / sqrt(spectrum->least),
                  .question = question,
                  .best = answer};
    /* The rest of the tolerance is for the peak's place. */
    all.question.tolerance *= 0.7;
    jp_excess_law_of(spectrum, false, &all.law);
    all.status = jp_engine_open(&all.engine, call);
    if (all.status != JAMPA_OK) {
        return all.status;
    }
    *answer = (jp_answer){.value = -INFINITY};
    if (all.law.mean > 0) {
        /* From the shell that is best at margin 0. */
        double top = log(all.law.mean / (1 - all.law.mean));
        double last = fmin(jp_last_shell(spectrum, all.margin), top - 2);
        double highest =
            jp_search_shells(&(jp_shell_search){bound_shell, try_shell, &all, top, last}).highest;
        answer->error = fmax(answer->error, answer->trivial ? 0 : highest - answer->value);
    } else {
        try_shell(&all, -INFINITY, &(jp_solved_shell){0});
    }
    if (order && jp_has_result(all.status)) {
        jp_answer fine;
        all.question.detailed = true;
        all.status = solve_shell(&all, all.best_place, &fine);
        /* The value is stationary in the shell, and the steps are not. */
        fine.steps_error += answer->trivial ? 0 : 10 * sqrt(answer->error / answer->scale);
        if (jp_has_result(all.status)) {
            jp_order_export(&all.question, &fine, 1, order);
        }
    }
    jp_engine_close(&all.engine);
    if (!jp_has_result(all.status) || (order && all.status != JAMPA_OK)) {
        return all.status;
    }
    return jp_check_tolerance(answer->error, answer->scale, question.tolerance, call);
}
