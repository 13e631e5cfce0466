/* Like adaptive quadrature. Pockets get an atom each. A band of n atoms is short of its limit by a
 * series in 1/n that starts at n⁻⁴, and bands hardly affect one another, so each is refined and
 * extrapolated on its own, the least certain first. */
#include "parisi/limit.h"

#include "parisi/grow.h"

#include <float.h>
#include <stdlib.h>

static const double pocket_doubt = 4; /* an open pocket's error, over its promise */
static const double finest_depth = 40;
static const double growth = 1.3;
static const double size_shift = 1.2; /* makes the n⁻⁵ term small */

/* Quadrature errs by about (20 + layers) exp(−depth), and extrapolation triples that. */
static double noise(const jp_ladder *ladder) {
    const jp_solution *top = jp_ladder_top(ladder);
    return top->scale * (3 * (20 + top->steps.layers) * exp(-ladder->first_depth) +
                         3 * ladder->precision + 100 * DBL_EPSILON);
}

static void estimate_rest(jp_history *history, double promise, bool crowded) {
    /* A band's promise is three to eight times what it has left to gain. */
    history->rest = (jp_estimate){promise / 5, 2 * promise};
    jp_estimate fit = jp_richardson(history->points, history->x, history->gain, 4);
    fit.value -= history->gain[history->points - 1];
    /* Where y stays finite, the upper edge makes the series less even. */
    fit.error *= crowded ? 1 : 8;
    /* A rest far from its promise means that the band is still changing shape. */
    fit.error += fmax(0, promise / 25 - fit.value);
    if (fit.error < history->rest.error) {
        history->rest = fit;
    }
}

/* A band keeps its history if it has gained or lost at most an atom at its edge. */
static jp_history *recall(jp_history *known, int count, double from, double to, int atoms) {
    for (int b = 0; b < count; b++) {
        if (known[b].from <= to && from <= known[b].to && abs(known[b].atoms - atoms) <= 1) {
            return &known[b];
        }
    }
    return NULL;
}

static void take_stock(jp_ladder *ladder, bool closely) {
    const jp_solution *top = jp_ladder_top(ladder);
    jp_survey *survey = &ladder->survey;
    int known_bands = survey->bands;
    jp_history known[JP_MOST_BANDS];
    for (int b = 0; b < known_bands; b++) {
        known[b] = ladder->history[b];
    }
    jp_survey_steps(&ladder->problem, top, noise(ladder) / 4, closely, survey);
    ladder->surveyed_closely = closely;
    ladder->limit = (jp_estimate){top->value, noise(ladder) + survey->ignored + top->slack};
    for (int b = 0; b < survey->bands; b++) {
        int atoms = survey->band[b].count;
        double from = top->steps.u[survey->band[b].first];
        double to = top->steps.u[survey->band[b].first + atoms - 1];
        jp_history *history = &ladder->history[b];
        jp_history *old = recall(known, known_bands, from, to, atoms);
        if (old) {
            *history = *old;
            old->atoms = -2;
        } else {
            *history = (jp_history){.size = atoms, .points = 1, .x = {1 / (atoms + size_shift)}};
        }
        history->from = from;
        history->to = to;
        history->atoms = atoms;
        estimate_rest(history, survey->band[b].promise,
                      survey->band[b].reaches_one && ladder->problem.model.crowding > 0);
        ladder->limit.value -= history->rest.value;
        ladder->limit.error += history->rest.error;
    }
    for (int p = 0; p < survey->pockets; p++) {
        ladder->limit.error +=
            survey->pocket[p].beside_band ? 0 : pocket_doubt * survey->pocket[p].promise;
    }
}

/* Takes in the solution that lies just above the top rung. */
static void add_rung(jp_ladder *ladder) {
    jp_solution *rung = &ladder->rung[ladder->rungs++];
    jp_solution freed;
    if (ladder->problem.model.has_field && !jp_is_rate(&ladder->problem) &&
        jp_steps_pinned(&rung->steps) &&
        jp_unpin(&ladder->problem, rung, ladder->precision, &freed)) {
        *rung = freed;
    }
    take_stock(ladder, false);
}

bool jp_ladder_start(jp_ladder *ladder, jp_problem problem, const jp_steps *start,
                     double tolerance) {
    ladder->problem = problem;
    ladder->problem.depth = ladder->first_depth =
        problem.model.closed_form ? finest_depth : fmin(fmax(7 - log(tolerance), 24), finest_depth);
    ladder->precision = fmax(3 * exp(-ladder->problem.depth), 2 * DBL_EPSILON);
    ladder->rungs = ladder->survey.bands = 0;
    ladder->rung[0].steps = *start;
    jp_descend(&ladder->problem, ladder->precision, &ladder->rung[0]);
    if (isinf(ladder->rung[0].value)) {
        return false;
    }
    add_rung(ladder);
    return true;
}

static bool has_room(const jp_ladder *ladder, int most_layers) {
    return ladder->rungs < JP_MOST_RUNGS && jp_ladder_top(ladder)->steps.layers < most_layers &&
           jp_engine_carry_on(ladder->problem.engine);
}

static bool fill_a_pocket(jp_ladder *ladder, double least_promise) {
    for (int p = 0; p < ladder->survey.pockets && has_room(ladder, JP_MOST_ATOMS); p++) {
        jp_pocket *pocket = &ladder->survey.pocket[p];
        if (pocket->beside_band || pocket->promise <= least_promise) {
            continue;
        }
        if (jp_fill_pocket(&ladder->problem, jp_ladder_top(ladder), *pocket, ladder->precision,
                           &ladder->rung[ladder->rungs])) {
            add_rung(ladder);
            return true;
        }
        if (ladder->rung[ladder->rungs].value < jp_ladder_top(ladder)->value + noise(ladder)) {
            /* An atom there gains less than the noise, whatever was promised. */
            ladder->limit.error -= pocket_doubt * pocket->promise;
            pocket->promise = 0;
        }
    }
    return false;
}

static bool refine_band(jp_ladder *ladder, int b, int most_layers) {
    const jp_solution *top = jp_ladder_top(ladder);
    jp_history *history = &ladder->history[b];
    jp_band band = ladder->survey.band[b];
    int added =
        (int)fmin(fmax(1, round(history->size * (growth - 1))), most_layers - top->steps.layers);
    jp_solution *next = &ladder->rung[ladder->rungs];
    /* Finer steps have shallower dips, which the survey must still tell from noise. */
    ladder->problem.depth = fmax(ladder->problem.depth, 12 + 5 * log(band.count + added));
    if (!jp_refine_band(&ladder->problem, top, band, added, ladder->precision, next)) {
        history->stuck = true;
        return false;
    }
    added = jp_steps_atoms(&next->steps) - jp_steps_atoms(&top->steps);
    if (added > 0) {
        history->size += added;
        history->atoms += added;
        history->x[history->points] = 1 / (history->size + size_shift);
        history->gain[history->points] =
            history->gain[history->points - 1] + top->value - next->value;
        history->points++;
    } else {
        history->atoms = -2;
    }
    add_rung(ladder);
    return true;
}

/* Refines the band with the largest error, or else the largest rest, if that is above `least`. */
static bool refine_a_band(jp_ladder *ladder, bool by_error, double least, int most_layers) {
    while (has_room(ladder, most_layers)) {
        int chosen = -1;
        double largest = least;
        for (int b = 0; b < ladder->survey.bands; b++) {
            const jp_history *history = &ladder->history[b];
            double size = by_error ? history->rest.error : history->rest.value;
            if (!history->stuck && size > largest) {
                largest = size;
                chosen = b;
            }
        }
        if (chosen < 0 || refine_band(ladder, chosen, most_layers)) {
            return chosen >= 0;
        }
    }
    return false;
}

void jp_ladder_climb(jp_ladder *ladder, double tolerance, bool final) {
    /* Where it is free, every pocket is filled. */
    bool lavish = ladder->problem.model.closed_form && final;
    while (true) {
        double allowed = tolerance * jp_ladder_top(ladder)->scale;
        double slight = fmax(allowed / 40, noise(ladder) / 2);
        bool too_rough = ladder->limit.error > allowed;
        if ((lavish || too_rough) && fill_a_pocket(ladder, lavish ? 0 : slight)) {
            continue;
        }
        if (too_rough && refine_a_band(ladder, true, slight, JP_MOST_ATOMS)) {
            continue;
        }
        if (ladder->surveyed_closely || !final) {
            return;
        }
        take_stock(ladder, true);
    }
}

bool jp_ladder_refine(jp_ladder *ladder, int most_layers) {
    return has_room(ladder, most_layers) &&
           (fill_a_pocket(ladder, 0) || refine_a_band(ladder, false, 0, most_layers));
}
