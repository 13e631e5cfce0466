#include "parisi/solve_full.h"

#include "parisi/grow.h"
#include "parisi/stability.h"
#include "parisi/tuning.h"

/* The value settles long before the steps do. */
static jp_solution polish(const jp_ladder *ladder, const jp_rung *rung) {
    jp_solution solution = rung->solution;
    for (int pass = 0; pass < 3 && solution.blur > JP_SETTLED_MOVE; pass++) {
        jp_descend(&ladder->problem, ladder->precision, &solution);
    }
    return solution;
}

/* Rounding can split a band in two, so a coarser minimum may have fewer. */
static bool has_coarser_band(const jp_ladder *ladder, const jp_rung *rung) {
    return rung > ladder->rung && rung[-1].survey.bands &&
           rung[-1].survey.bands <= rung->survey.bands;
}

/* That an order parameter holds, less one if a field may yet unpin the first atom. */
static int most_layers(const jp_model *model, const jp_steps *steps) {
    bool may_unpin =
        model->has_field && model->clock_only && model->tells_stability && jp_steps_pinned(steps);
    return JAMPA_MAX_STEPS + 1 - may_unpin;
}

/* The finest rung that fits in an order parameter, and that rounding does not blur. */
static const jp_rung *detail(jp_ladder *ladder, jp_solution *solution) {
    const jp_solution *top = jp_ladder_top(ladder);
    double least = top->steps.capped ? JP_SHOWN_BAND * ladder->precision * top->scale : 0;
    const jp_model *model = &ladder->problem.model;
    while (jp_ladder_refine(ladder, most_layers(model, &jp_ladder_top(ladder)->steps), least)) {
    }
    const jp_rung *rung = &ladder->rung[ladder->rungs - 1];
    while (rung->solution.steps.layers > most_layers(model, &rung->solution.steps)) {
        rung--;
    }
    *solution = polish(ladder, rung);
    while (solution->blur > JP_BLURRED_MOVE && has_coarser_band(ladder, rung)) {
        *solution = polish(ladder, --rung);
    }
    return rung;
}

static int count_plateaus(const jp_answer *answer) {
    int count = 0;
    for (int j = !jp_steps_pinned(&answer->steps); j + 1 < answer->steps.layers; j++) {
        count += answer->structure.flat[j];
    }
    return count;
}

/* The steps bias a density in proportion to their replicon, so a finer rung settles a doubtful
 * sign.
 */
static void find_faint_features(jp_ladder *ladder, jp_answer *answer) {
    int surveyed = count_plateaus(answer);
    jp_sparsest coarse = jp_find_faint_features(&ladder->problem, answer);
    if (!coarse.doubtful || !jp_ladder_refine(ladder, JP_MOST_ATOMS, 0)) {
        return;
    }
    jp_answer finer = {.steps = jp_ladder_top(ladder)->steps,
                       .structure = *jp_ladder_survey(ladder)};
    bool opened = count_plateaus(&finer) > surveyed;
    jp_sparsest fine = jp_find_faint_features(&ladder->problem, &finer);
    double lever = fine.replicon / (coarse.replicon - fine.replicon);
    double limit =
        fine.density + (fine.doubtful && lever > 0 ? lever * (fine.density - coarse.density) : 0);
    answer->structure.flat[coarse.layer] = opened || limit < 0;
}

static void finish(const jp_question *question, jp_ladder *ladder, jp_answer *answer) {
    jp_ladder_climb(ladder, question->tolerance, true);
    if (question->inspect) {
        question->inspect(ladder, question->inspected);
    }
    jp_estimate limit = ladder->limit;
    const jp_rung *shown = &ladder->rung[ladder->rungs - 1];
    jp_solution solution = shown->solution;
    if (question->detailed) {
        shown = detail(ladder, &solution);
    }
    jp_answer_with(answer, &solution, limit);
    answer->structure = shown->survey;
    if (!jp_is_rate(&ladder->problem)) {
        find_faint_features(ladder, answer);
    }
}

/* The rate at one rung of the threshold's ladder, as far past that rung's threshold as given. */
static jp_solution rate_at_rung(const jp_ladder *ladder, const jp_solution *rung, double excess) {
    jp_problem problem = ladder->problem;
    problem.load = rung->value * (1 + excess);
    jp_solution rate = {.steps = jp_rate_start(&problem, rung)};
    /* The rate is about the excess times its scale, and is found to five digits of that. */
    jp_descend(&problem, fmin(ladder->precision, 1e-5 * excess), &rate);
    return rate;
}

/* Very near the threshold a rate with few steps is 0, and gives nothing to extrapolate. But at a
 * fixed relative excess it converges as fast as the threshold does, and is itself small. */
static bool rate_by_excess(const jp_ladder *ladder, double load, jp_answer *answer) {
    double blur = ladder->limit.error / ladder->limit.value;
    double excess = load / ladder->limit.value - 1;
    if (excess <= -blur) {
        jp_answer_trivially(answer);
        return true;
    }
    const jp_solution *top = jp_ladder_top(ladder);
    jp_solution rate = rate_at_rung(ladder, top, fmax(excess, blur));
    double coarser =
        ladder->rungs > 1 && jp_ladder_survey(ladder)->bands
            ? rate_at_rung(ladder, &ladder->rung[ladder->rungs - 2].solution, fmax(excess, blur))
                  .value
            : rate.value;
    double share = fmin(fmax(excess / blur, 0), 1);
    double error = 2 * blur * rate.scale + 4 * fabs(rate.value - coarser) + rate.slack;
    jp_answer_with(answer, &rate,
                   (jp_estimate){share > 0 ? fmin(rate.value, 0) * share * share : 0, error});
    answer->structure = *jp_ladder_survey(ladder);
    return isfinite(error);
}

/* The first rung whose threshold is far enough below the load for its rate to show. */
static const jp_solution *first_below(const jp_ladder *ladder, double load) {
    double clearly_below = load * (1 - JP_LEAST_EXCESS) - 2 * jp_ladder_noise(ladder);
    for (int r = 0; r < ladder->rungs; r++) {
        if (ladder->rung[r].solution.value < clearly_below) {
            return &ladder->rung[r].solution;
        }
    }
    return NULL;
}

static bool climb_from(const jp_question *question, jp_problem problem, const jp_steps *start,
                       jp_ladder *ladder, jp_answer *answer) {
    /* The band that crowds towards q = 1 may be too faint for the value, yet is most of y. */
    bool finest = question->detailed && (problem.model.crowding > 0 || problem.model.floating);
    double quadrature = fmin(question->tolerance, finest ? JP_FAINT_BAND_TOLERANCE : 1);
    if (!jp_ladder_start(ladder, problem, start, question->warm_start, quadrature) ||
        (jp_is_rate(&problem) && !(ladder->rung[0].solution.value < 0))) {
        return false;
    }
    finish(question, ladder, answer);
    return true;
}

/* Climbs the threshold's ladder only as far as the load needs. True if that settles the rate. */
static bool settle_by_threshold(jp_ladder *ladder, double load, double tolerance,
                                jp_answer *answer) {
    const jp_estimate *limit = &ladder->limit;
    for (int n = 1; pow(0.25, n) > tolerance; n++) {
        const jp_solution *seed = first_below(ladder, load);
        if (seed && jp_steps_atoms(&seed->steps) <= JP_COARSE_ATOMS) {
            return false;
        }
        /* A rough survey can miss a narrow dip, which would lower the threshold. */
        if (load < limit->value - JP_CLEARLY_BELOW * limit->error && ladder->problem.model.rugged) {
            jp_ladder_climb(ladder, pow(0.25, n - 1), true);
        }
        if (load < limit->value - JP_CLEARLY_BELOW * limit->error) {
            jp_answer_trivially(answer);
            return true;
        }
        jp_ladder_climb(ladder, pow(0.25, n), false);
    }
    jp_ladder_climb(ladder, tolerance / 4, true);
    /* Where the true y starts from 0 at q = 0, s converges slowly. Only finer rungs help then, and
     * clearly past the threshold only one that is fine enough for the rate itself to show. */
    bool past = load > limit->value * (1 + 2 * tolerance);
    while (!(rate_by_excess(ladder, load, answer) && answer->error <= tolerance * answer->scale)) {
        do {
            if (first_below(ladder, load)) {
                return false;
            }
            if (limit->error > tolerance * limit->value ||
                !jp_ladder_refine(ladder, JP_MOST_ATOMS, 0)) {
                return true;
            }
        } while (past);
    }
    return true;
}

static bool rate_from_threshold(const jp_question *question, jp_problem rate, jp_ladder *ladder,
                                jp_answer *answer) {
    jp_problem threshold = rate;
    threshold.load = NAN;
    jp_steps start = jp_flat_start(&rate.model, question->s);
    if (question->threshold) {
        jp_ladder_copy(question->threshold, ladder);
        ladder->problem.engine = rate.engine;
    } else if (!jp_ladder_start(ladder, threshold, &start, NULL, question->tolerance / 4)) {
        return false;
    }
    if (settle_by_threshold(ladder, rate.load, question->tolerance, answer)) {
        return true;
    }
    rate.depth = ladder->problem.depth;
    start = jp_rate_start(&rate, first_below(ladder, rate.load));
    return climb_from(question, rate, &start, ladder, answer);
}

bool jp_solve_in_full(const jp_question *question, jp_problem problem, jp_ladder *ladder,
                      jp_answer *answer) {
    double s = jp_is_rate(&problem) ? question->rate_s : question->s;
    jp_steps start = question->starts ? *question->starts : jp_flat_start(&problem.model, s);
    if (!jp_is_rate(&problem)) {
        return climb_from(question, problem, &start, ladder, answer);
    }
    return (s > 0 && climb_from(question, problem, &start, ladder, answer)) ||
           rate_from_threshold(question, problem, ladder, answer);
}
