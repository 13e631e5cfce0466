#include "parisi/solve.h"

#include "numerics/task.h"
#include "parisi/accuracy.h"
#include "parisi/search.h"

#include <float.h>
#include <stdlib.h>

/* The search compares minima to a part in 1e13, and the winner is polished to rounding. */
static const double search_depth = 32;
static const double search_precision = 1e-13;
static const double polish_depth = 40;

static jp_steps flat_start(const jp_model *model, double s) {
    return (jp_steps){.layers = 1, .spare = model->spare, .y = {s}};
}

/* Just past the threshold the rate's minimum is the threshold's, with a small s. */
static jp_steps rate_start(const jp_problem *rate, const jp_solution *threshold) {
    jp_steps steps = threshold->steps;
    if (!jp_steps_pinned(&steps)) {
        jp_problem problem = *rate;
        problem.load = NAN;
        jp_evaluation at;
        jp_evaluate(&problem, &steps, 1, &at);
        double most = steps.layers > 1 ? steps.y[1] / 2 : 1;
        double best = (rate->load - threshold->value) / (2 * at.in_y[0]);
        steps.y[0] = best > 0 && best < most ? best : most;
        /* From a value above 0 the descent would slide to the trivial minimum at s = 0. */
        for (int tries = 0; tries < 20; tries++) {
            jp_evaluate(rate, &steps, 0, &at);
            if (at.value < 0) {
                break;
            }
            steps.y[0] /= 4;
        }
    }
    return steps;
}

static void give(const jp_solution *solution, jp_estimate estimate, jp_answer *answer) {
    answer->value = estimate.value;
    answer->error = estimate.error;
    answer->bound = solution->value + 16 * DBL_EPSILON * solution->scale + solution->slack;
    answer->scale = solution->scale;
    answer->steps = solution->steps;
    answer->steps_error = solution->blur * solution->steps.layers + 64 * DBL_EPSILON;
    answer->trivial = false;
}

static void give_zero(double error, double scale, jp_answer *answer) {
    answer->value = 0;
    answer->error = error;
    answer->scale = scale;
    answer->trivial = true;
}

/* Seeds the rate's search from the threshold's, which goes one atom past its first success. */
static void seed_rates(jp_search *thresholds, jp_search *rates) {
    for (int atoms = 0, seeded = 0; atoms <= rates->steps + 1 && seeded < 2; atoms++) {
        jp_search_grow(thresholds, atoms);
        const jp_pool *pool = &thresholds->pool[atoms];
        for (int i = 0; i < pool->count && pool->member[i].value < rates->problem.load; i++) {
            jp_steps start = rate_start(&rates->problem, &pool->member[i]);
            jp_search_offer(rates, &start);
        }
        seeded += jp_search_best(rates) != NULL;
    }
}

static bool solve_with_steps(const jp_question *question, jp_problem problem, jp_search *searches,
                             jp_answer *answer) {
    jp_search *thresholds = &searches[0];
    jp_search *search = &searches[jp_is_rate(&problem)];
    problem.depth = search_depth;
    jp_search_start(search, problem, search_precision, question->steps,
                    question->ansatz == JAMPA_ANSATZ_JAMMED || jp_is_rate(&problem));
    jp_steps start = flat_start(&problem.model, question->rate_s);
    if (question->rate_s > 0) {
        jp_search_offer(search, &start);
    }
    if (!jp_search_best(search)) {
        jp_problem threshold = problem;
        threshold.load = NAN;
        jp_search_start(thresholds, threshold, search_precision, question->steps, search->free_pin);
        start.y[0] = 0;
        jp_search_offer(thresholds, &start);
        start.y[0] = question->s;
        jp_search_offer(thresholds, &start);
        if (search != thresholds) {
            seed_rates(thresholds, search);
        }
    }
    jp_search_grow(search, question->steps + 2);
    const jp_solution *best = jp_search_best(search);
    if (!best) {
        give_zero(0, 0, answer);
        return search != thresholds && jp_search_best(thresholds);
    }
    jp_solution polished = *best;
    problem.depth = polish_depth;
    jp_descend(&problem, DBL_EPSILON / 100, &polished);
    if (question->detailed) {
        jp_descend(&problem, DBL_EPSILON / 100, &polished);
    }
    /* Minima closer than the search can tell apart count as error, except with no steps. */
    double doubt = question->steps ? 30 * search_precision : 0;
    give(&polished,
         (jp_estimate){polished.value, (doubt + 16 * DBL_EPSILON) * polished.scale +
                                           polished.slack + search->unexplored},
         answer);
    return isfinite(polished.value);
}

static void finish(const jp_question *question, jp_ladder *ladder, jp_answer *answer) {
    jp_ladder_climb(ladder, question->tolerance, true);
    jp_estimate limit = ladder->limit;
    while (question->detailed && jp_ladder_refine(ladder, JAMPA_MAX_STEPS + 1)) {
    }
    /* The finest rung that fits in an order parameter. */
    const jp_solution *shown = jp_ladder_top(ladder);
    while (question->detailed && shown->steps.layers > JAMPA_MAX_STEPS + 1) {
        shown--;
    }
    give(shown, limit, answer);
    answer->structure = ladder->survey;
    if (shown != jp_ladder_top(ladder)) {
        jp_survey_steps(&ladder->problem, shown, 0, false, &answer->structure);
    }
}

/* The rate at one rung of the threshold's ladder, as far past that rung's threshold as given. */
static jp_solution rate_at_rung(const jp_ladder *ladder, const jp_solution *rung, double excess) {
    jp_problem problem = ladder->problem;
    problem.load = rung->value * (1 + excess);
    jp_solution rate = {.steps = rate_start(&problem, rung)};
    jp_descend(&problem, ladder->precision * fmin(1, 1e3 * excess), &rate);
    return rate;
}

/* Very near the threshold a rate with few steps is 0, and gives nothing to extrapolate. But at a
 * fixed relative excess it converges as fast as the threshold does, and is itself small. */
static bool rate_by_excess(const jp_ladder *ladder, double load, jp_answer *answer) {
    double blur = ladder->limit.error / ladder->limit.value;
    double excess = load / ladder->limit.value - 1;
    if (excess <= -blur) {
        give_zero(0, 0, answer);
        return true;
    }
    const jp_solution *top = jp_ladder_top(ladder);
    jp_solution rate = rate_at_rung(ladder, top, fmax(excess, blur));
    double coarser = ladder->rungs > 1 && ladder->survey.bands
                         ? rate_at_rung(ladder, top - 1, fmax(excess, blur)).value
                         : rate.value;
    double share = fmin(fmax(excess / blur, 0), 1);
    double error = 2 * blur * rate.scale + 4 * fabs(rate.value - coarser) + rate.slack;
    give(&rate, (jp_estimate){share > 0 ? fmin(rate.value, 0) * share * share : 0, error}, answer);
    answer->structure = ladder->survey;
    return isfinite(error);
}

static const jp_solution *first_below(const jp_ladder *ladder, double load) {
    for (int r = 0; r < ladder->rungs; r++) {
        if (ladder->rung[r].value < load * (1 - 1e-12)) {
            return &ladder->rung[r];
        }
    }
    return NULL;
}

static bool climb_from(const jp_question *question, jp_problem problem, const jp_steps *start,
                       jp_ladder *ladder, jp_answer *answer) {
    if (!jp_ladder_start(ladder, problem, start, question->tolerance) ||
        (jp_is_rate(&problem) && !(ladder->rung[0].value < 0))) {
        return false;
    }
    finish(question, ladder, answer);
    return true;
}

/* Climbs the threshold's ladder only as far as the load needs. True if that settles the rate. */
static bool settle_by_threshold(jp_ladder *ladder, double load, double tolerance,
                                jp_answer *answer) {
    enum { COARSE_ATOMS = 4 };
    const jp_estimate *limit = &ladder->limit;
    for (int n = 1; pow(0.25, n) > tolerance; n++) {
        const jp_solution *seed = first_below(ladder, load);
        if (seed && jp_steps_atoms(&seed->steps) <= COARSE_ATOMS) {
            return false;
        }
        if (load < limit->value - 10 * limit->error) {
            give_zero(0, 0, answer);
            return true;
        }
        jp_ladder_climb(ladder, pow(0.25, n), false);
    }
    jp_ladder_climb(ladder, tolerance / 4, true);
    /* Where the true y starts from 0 at q = 0, s converges slowly. Only finer rungs help then. */
    while (!(rate_by_excess(ladder, load, answer) && answer->error <= tolerance * answer->scale)) {
        if (first_below(ladder, load)) {
            return false;
        }
        if (limit->error > tolerance * limit->value || !jp_ladder_refine(ladder, JP_MOST_ATOMS)) {
            break;
        }
    }
    return true;
}

static bool rate_from_threshold(const jp_question *question, jp_problem rate, jp_ladder *ladder,
                                jp_answer *answer) {
    jp_problem threshold = rate;
    threshold.load = NAN;
    jp_steps start = flat_start(&rate.model, question->s);
    if (!jp_ladder_start(ladder, threshold, &start, question->tolerance / 4)) {
        return false;
    }
    if (settle_by_threshold(ladder, rate.load, question->tolerance, answer)) {
        return true;
    }
    rate.depth = ladder->problem.depth;
    start = rate_start(&rate, first_below(ladder, rate.load));
    return climb_from(question, rate, &start, ladder, answer);
}

static bool solve_in_full(const jp_question *question, jp_problem problem, jp_ladder *ladder,
                          jp_answer *answer) {
    double s = jp_is_rate(&problem) ? question->rate_s : question->s;
    jp_steps start = flat_start(&problem.model, s);
    if (!jp_is_rate(&problem)) {
        return climb_from(question, problem, &start, ladder, answer);
    }
    return (s > 0 && climb_from(question, problem, &start, ladder, answer)) ||
           rate_from_threshold(question, problem, ladder, answer);
}

jampa_status jp_solve(const jp_question *question, jp_answer *answer, jampa_call *call) {
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    bool full = question->steps == JAMPA_STEPS_FULL;
    void *work = malloc(full ? sizeof(jp_ladder) : 2 * sizeof(jp_search));
    jp_problem problem = {.engine = &engine, .model = question->model, .load = question->load};
    answer->structure.bands = answer->structure.gaps = 0;
    bool solved = work && (full ? solve_in_full(question, problem, work, answer)
                                : solve_with_steps(question, problem, work, answer));
    status = !work ? JAMPA_NO_MEMORY : engine.cancelled ? JAMPA_CANCELLED : JAMPA_OK;
    free(work);
    jp_engine_close(&engine);
    if (status != JAMPA_OK) {
        return jp_fail(call, status, "%s", jampa_status_name(status));
    }
    if (!solved || !isfinite(answer->error)) {
        return jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
    }
    /* In the Parisi ansatz a pinned atom stands for one at q → 0. In the limit a field moves it
     * off 0, if by too little to show in the value. */
    answer->first_order = !answer->trivial && jp_steps_pinned(&answer->steps) &&
                          question->ansatz == JAMPA_ANSATZ_JAMMED &&
                          !(full && question->model.has_field);
    return jp_check_tolerance(answer->error, answer->scale, question->tolerance, call);
}
