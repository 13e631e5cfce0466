/* Like adaptive quadrature. Pockets get an atom each. Bands hardly affect one another, so each is
 * refined and extrapolated on its own, the least certain first. */
#include "parisi/ladder.h"

#include "parisi/grow.h"
#include "parisi/tuning.h"

#include <float.h>
#include <string.h>

/* Quadrature errs by about (20 + layers) exp(−depth), and extrapolation triples that. */
double jp_ladder_noise(const jp_ladder *ladder) {
    const jp_solution *top = jp_ladder_top(ladder);
    return top->scale * (3 * (20 + top->steps.layers) * exp(-ladder->first_depth) +
                         3 * ladder->precision + 100 * DBL_EPSILON);
}

static void estimate_limit(jp_ladder *ladder) {
    const jp_solution *top = jp_ladder_top(ladder);
    const jp_survey *survey = jp_ladder_survey(ladder);
    jp_estimate rest =
        jp_histories_update(&ladder->histories, &ladder->problem.model, &top->steps, survey);
    ladder->limit = (jp_estimate){top->value - rest.value, rest.error + jp_ladder_noise(ladder) +
                                                               survey->ignored + top->slack};
    for (int p = 0; p < survey->pockets; p++) {
        ladder->limit.error +=
            survey->pocket[p].beside_band ? 0 : JP_POCKET_DOUBT * survey->pocket[p].promise;
    }
}

static void survey_top(jp_ladder *ladder, bool closely) {
    jp_rung *top = &ladder->rung[ladder->rungs - 1];
    jp_survey_steps(&ladder->problem, &top->solution, jp_ladder_noise(ladder) / 4, closely,
                    &top->survey);
    ladder->surveyed_closely = closely;
    estimate_limit(ladder);
}

/* Takes in the solution that lies just above the top rung. With no `expected` survey it makes one.
 */
static void add_rung(jp_ladder *ladder, const jp_survey *expected) {
    jp_rung *rung = &ladder->rung[ladder->rungs++];
    if (expected) {
        rung->survey = *expected;
        ladder->surveyed_closely = false;
        estimate_limit(ladder);
        return;
    }
    ladder->warm = NULL;
    const jp_problem *problem = &ladder->problem;
    if (problem->model.has_field && !jp_needs_pin(problem) &&
        jp_steps_pinned(&rung->solution.steps)) {
        jp_solution freed;
        if (jp_unpin(problem, &rung->solution, ladder->precision, &freed)) {
            rung->solution = freed;
        }
    }
    survey_top(ladder, false);
}

static bool is_like(const jp_steps *a, const jp_steps *b) {
    return a->layers == b->layers && jp_steps_pinned(a) == jp_steps_pinned(b);
}

/* Descends from the next rung's steps, and says whether the minimum has the shape of this rung of
 * the warm start, which can then be followed further.
 */
static bool reach_warm_rung(jp_ladder *ladder, const jp_rung *rung) {
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    jp_descend(&ladder->problem, ladder->precision, next);
    bool reached = isfinite(next->value) && is_like(&next->steps, &rung->solution.steps);
    ladder->warm = reached ? rung : NULL;
    return reached;
}

static double precision_at(double depth) {
    return fmax(3 * exp(-depth), 2 * DBL_EPSILON);
}

bool jp_ladder_start(jp_ladder *ladder, jp_problem problem, const jp_steps *start,
                     const jp_ladder *warm, double tolerance) {
    ladder->problem = problem;
    ladder->problem.depth = ladder->first_depth =
        fmin(fmax(JP_DEPTH_MARGIN - log(tolerance), JP_COARSEST_DEPTH), JP_FINEST_DEPTH);
    ladder->precision = precision_at(ladder->problem.depth);
    ladder->rungs = ladder->histories.count = 0;
    jp_solution *first = &ladder->rung[0].solution;
    int banded = 0;
    while (warm && banded < warm->rungs && warm->rung[banded].survey.bands == 0) {
        banded++;
    }
    if (warm && banded < warm->rungs) {
        ladder->warm_end = warm->rung + warm->rungs;
        first->steps = warm->rung[banded].solution.steps;
        if (reach_warm_rung(ladder, &warm->rung[banded])) {
            add_rung(ladder, &ladder->warm->survey);
            return true;
        }
    }
    first->steps = *start;
    jp_descend(&ladder->problem, ladder->precision, first);
    if (isinf(first->value)) {
        return false;
    }
    /* Where the best s is 0 and the minimum is flat, the descent leaves a trace of it. */
    jp_solution *bare = &ladder->rung[1].solution;
    if (!jp_needs_pin(&problem) && first->steps.layers == 1 && first->steps.y[0] < JP_FAINT_S) {
        bare->steps = first->steps;
        bare->steps.y[0] = 0;
        jp_descend(&ladder->problem, ladder->precision, bare);
        *first = bare->value < first->value + 8 * ladder->precision * first->scale ? *bare : *first;
    }
    add_rung(ladder, NULL);
    return true;
}

void jp_ladder_copy(const jp_ladder *ladder, void *copy) {
    memcpy(copy, ladder, offsetof(jp_ladder, rung) + (size_t)ladder->rungs * sizeof(jp_rung));
}

static bool has_room(const jp_ladder *ladder, int most_layers) {
    return ladder->rungs < JP_MOST_RUNGS && jp_ladder_top(ladder)->steps.layers < most_layers &&
           jp_engine_carry_on(ladder->problem.engine);
}

static bool fill_a_pocket(jp_ladder *ladder, double least_promise) {
    jp_rung *top = &ladder->rung[ladder->rungs - 1];
    for (int p = 0; p < top->survey.pockets && has_room(ladder, JP_MOST_ATOMS); p++) {
        jp_pocket *pocket = &top->survey.pocket[p];
        if (pocket->beside_band || pocket->promise <= least_promise) {
            continue;
        }
        jp_solution *next = &top[1].solution;
        if (jp_fill_pocket(&ladder->problem, &top->solution, *pocket, ladder->precision, next)) {
            jp_histories_disturb(&ladder->histories, top->solution.value - next->value);
            add_rung(ladder, NULL);
            return true;
        }
        /* A new state under a cap gains about the square of its promise, and is the caller's. */
        bool is_well = jp_is_cap(&top->solution.steps, pocket->layer);
        double gain = pocket->promise * (is_well ? pocket->promise / top->solution.scale : 1);
        if (next->value < top->solution.value + jp_ladder_noise(ladder) &&
            gain < JP_SHALLOW_DIP * jp_ladder_noise(ladder)) {
            ladder->limit.error -= JP_POCKET_DOUBT * pocket->promise - (is_well ? gain : 0);
            top->survey.too_shallow += gain;
            pocket->promise = 0;
        }
    }
    return false;
}

/* Resampling a band misses the finer minimum by nearly the same in a nearby problem, so the warm
 * start's next rung supplies the correction. */
static bool follow_warm_start(jp_ladder *ladder, jp_band band, int added) {
    const jp_rung *warm = ladder->warm;
    if (!warm || warm + 1 == ladder->warm_end ||
        warm[1].solution.steps.layers != warm->solution.steps.layers + added) {
        return false;
    }
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    next->steps = jp_ladder_top(ladder)->steps;
    jp_resample_like(&ladder->problem.model, &next->steps, band, &warm->solution.steps,
                     &warm[1].solution.steps);
    return reach_warm_rung(ladder, warm + 1) && next->value < jp_ladder_top(ladder)->value;
}

/* A lone band that crowds or meets the cap, and that took its atoms without trouble, needs no new
 * survey until the last. */
static bool foresee_survey(const jp_ladder *ladder, int added, jp_survey *survey) {
    const jp_solution *next = &ladder->rung[ladder->rungs].solution;
    *survey = *jp_ladder_survey(ladder);
    jp_band *band = &survey->band[0];
    bool meets_cap = next->steps.capped && band->count > 2 && !ladder->problem.model.rugged;
    if (survey->bands > 1 || survey->pockets > 0 || jp_uneven_promise(*band) > 0 ||
        !(meets_cap || jp_is_crowded(&ladder->problem.model, *band)) ||
        next->moves > JP_EASY_MOVES + meets_cap ||
        next->steps.layers != band->first + band->count + added) {
        return false;
    }
    double shift = meets_cap ? 0 : 1;
    double fall = pow((band->count + shift) / (band->count + added + shift), 4);
    fall *= ladder->problem.model.logarithmic ? next->scale / jp_ladder_top(ladder)->scale : 1;
    band->promise *= fall;
    band->deepest.promise *= fall * band->count / (band->count + added);
    band->count += added;
    const double *u = next->steps.u + band->first;
    bool opens_gap = u[1] - u[0] > JP_OPENING_GAP * (u[2] - u[1]);
    return !opens_gap;
}

/* Where the density is low, a band's third atom can gain a hundred times less than its dip
 * promises, and so less than quadrature shows. */
static bool refine_at_more_depth(jp_ladder *ladder, jp_band band, int added) {
    jp_rung *top = &ladder->rung[ladder->rungs - 1];
    jp_problem deeper = ladder->problem;
    deeper.depth = fmin(deeper.depth + JP_DEPTH_MARGIN, JP_FINEST_DEPTH);
    double precision = precision_at(deeper.depth);
    if (band.count > 2 || deeper.depth == ladder->problem.depth) {
        return false;
    }
    jp_solution parent = top->solution;
    jp_descend_further(&deeper, precision, &parent);
    if (!is_like(&parent.steps, &top->solution.steps) ||
        !jp_refine_band(&deeper, &parent, band, added, precision, &top[1].solution)) {
        return false;
    }
    top->solution = parent;
    ladder->problem = deeper;
    ladder->precision = precision;
    return true;
}

static bool refine_band(jp_ladder *ladder, int b, int most_layers) {
    const jp_solution *top = jp_ladder_top(ladder);
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    jp_history *history = &ladder->histories.band[b];
    jp_band band = jp_ladder_survey(ladder)->band[b];
    /* At a cap the fit is good with few atoms, but needs more points to show it. */
    bool singly = history->meets_cap && history->size < JP_SINGLY_AT_CAP;
    int added = (int)fmin(fmax(1, singly ? 1 : round(history->size * (JP_BAND_GROWTH - 1))),
                          most_layers - top->steps.layers);
    /* The dips of n atoms are n⁻⁵ deep, and the survey must still tell them from noise. */
    ladder->problem.depth = fmax(ladder->problem.depth, JP_DIP_DEPTH + 5 * log(band.count + added));
    jp_survey foreseen;
    const jp_survey *expected = NULL;
    if (follow_warm_start(ladder, band, added)) {
        expected = &ladder->warm->survey;
    } else if (jp_refine_band(&ladder->problem, top, band, added, ladder->precision, next) ||
               refine_at_more_depth(ladder, band, added)) {
        ladder->warm = NULL;
        expected = foresee_survey(ladder, added, &foreseen) ? &foreseen : NULL;
    } else {
        history->stuck = true;
        return false;
    }
    for (int other = 0; other < ladder->histories.count; other++) {
        ladder->histories.band[other].elsewhere = other == b ? 0 : top->value - next->value;
    }
    jp_history_extend(history, ladder->rungs,
                      jp_steps_atoms(&next->steps) - jp_steps_atoms(&top->steps),
                      top->value - next->value);
    add_rung(ladder, expected);
    return true;
}

/* Resampling only slides atoms along their curve, so it cannot reach a deep dip at a band's end. */
static bool fill_stubborn_dip(jp_ladder *ladder, int b) {
    const jp_history *history = &ladder->histories.band[b];
    const jp_solution *top = jp_ladder_top(ladder);
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    jp_band band = jp_ladder_survey(ladder)->band[b];
    const double *gain = history->gain + history->points - 1;
    if (history->points < 3 || JP_STUBBORN_DIP * (gain[0] - gain[-1]) > jp_uneven_promise(band) ||
        !jp_fill_pocket(&ladder->problem, top, band.deepest, ladder->precision, next)) {
        return false;
    }
    jp_histories_disturb(&ladder->histories, top->value - next->value);
    ladder->histories.band[b].atoms = JP_FORGOTTEN;
    add_rung(ladder, NULL);
    return true;
}

/* Refines the band with the largest error, or else the largest rest, if that is above `least`. */
static bool refine_a_band(jp_ladder *ladder, bool by_error, double least, int most_layers) {
    while (has_room(ladder, most_layers)) {
        int chosen = -1;
        double largest = least;
        for (int b = 0; b < ladder->histories.count; b++) {
            const jp_history *history = &ladder->histories.band[b];
            double size = by_error ? history->rest.error : history->rest.value;
            if (!history->stuck && size > largest) {
                largest = size;
                chosen = b;
            }
        }
        if (chosen < 0 || fill_stubborn_dip(ladder, chosen) ||
            refine_band(ladder, chosen, most_layers)) {
            return chosen >= 0;
        }
    }
    return false;
}

/* What is measured under a cap feels a band long before the value does, and only a refinement says
 * how much. */
static bool refine_an_untried_band(jp_ladder *ladder) {
    for (int b = 0; b < ladder->histories.count && has_room(ladder, JP_MOST_ATOMS); b++) {
        const jp_history *history = &ladder->histories.band[b];
        if (history->points == 1 && !history->stuck &&
            history->rest.value > JP_SLIGHTEST_BAND * jp_ladder_top(ladder)->scale &&
            refine_band(ladder, b, JP_MOST_ATOMS)) {
            return true;
        }
    }
    return false;
}

static bool spread_last_lambda(jp_ladder *ladder) {
    const jp_model *model = &ladder->problem.model;
    const jp_solution *top = jp_ladder_top(ladder);
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    int last = top->steps.layers - 1;
    double area = top->steps.y[last] * jp_steps_width(&top->steps, last);
    if (!model->floating || model->crowding < 1 || last == 0 ||
        area > JP_FADING_AREA * jp_last_lambda(model, &top->steps) ||
        !has_room(ladder, JP_MOST_ATOMS) ||
        !jp_spread_last_lambda(&ladder->problem, top, jp_ladder_noise(ladder) / top->scale / 10,
                               next)) {
        return false;
    }
    jp_histories_disturb(&ladder->histories, top->value - next->value);
    /* The atom may have joined the last band, whose fit would then count its gain again. */
    ladder->histories.count -= ladder->histories.count > 0;
    add_rung(ladder, NULL);
    return true;
}

/* A jump that has all but vanished can keep the descent from its minimum, and the potential then
 * shows dips that no atom can fill. Takes the faintest away if that costs nothing. */
static bool drop_faint_atom(jp_ladder *ladder) {
    const jp_solution *top = jp_ladder_top(ladder);
    int faintest = 0;
    double least = JP_FAINT_JUMP;
    for (int j = 1; j < top->steps.layers; j++) {
        double share = jp_steps_jump(&top->steps, j) / top->steps.y[j];
        faintest = share < least ? j : faintest;
        least = fmin(least, share);
    }
    if (faintest == 0 || !has_room(ladder, JP_MOST_LAYERS)) {
        return false;
    }
    jp_solution *next = &ladder->rung[ladder->rungs].solution;
    next->steps = top->steps;
    jp_steps_drop_atom(&next->steps, faintest);
    jp_descend(&ladder->problem, ladder->precision, next);
    if (!(next->value < top->value + ladder->precision * top->scale)) {
        return false;
    }
    add_rung(ladder, NULL);
    return true;
}

void jp_ladder_climb(jp_ladder *ladder, double tolerance, bool final) {
    int tries = final && jp_ladder_top(ladder)->steps.capped ? JP_MOST_UNTRIED_BANDS : 0;
    while (true) {
        double allowed = tolerance * jp_ladder_top(ladder)->scale;
        double slight = fmax(JP_SLIGHT_SHARE * allowed, jp_ladder_noise(ladder) / 2);
        bool too_rough = ladder->limit.error > allowed;
        /* In the end every pocket is filled, or a few steps could come out below the limit. */
        if ((final || too_rough) && fill_a_pocket(ladder, final ? 0 : slight)) {
            continue;
        }
        if (too_rough &&
            (refine_a_band(ladder, true, slight, JP_MOST_ATOMS) || drop_faint_atom(ladder))) {
            continue;
        }
        if (tries > 0 && refine_an_untried_band(ladder)) {
            tries--;
            continue;
        }
        if (final && spread_last_lambda(ladder)) {
            continue;
        }
        if (ladder->surveyed_closely || !final) {
            return;
        }
        survey_top(ladder, true);
    }
}

bool jp_ladder_refine(jp_ladder *ladder, int most_layers, double least) {
    return has_room(ladder, most_layers) &&
           (fill_a_pocket(ladder, 0) || refine_a_band(ladder, false, least, most_layers));
}
