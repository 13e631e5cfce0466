/* A beam search over the number of atoms. Every minimum that beats all those with fewer atoms is
 * grown in each way that its survey suggests. One that stays behind the best with one atom fewer
 * is dropped, since the gain from an atom only falls as they grow in number. */
#include "parisi/search.h"

#include "parisi/grow.h"
#include "parisi/tuning.h"

void jp_search_start(jp_search *search, jp_problem problem, double precision, int steps,
                     bool free_pin) {
    search->problem = problem;
    search->precision = precision;
    search->steps = steps;
    search->free_pin = free_pin;
    search->unexplored = 0;
    for (int atoms = 0; atoms <= steps + 1; atoms++) {
        search->pool[atoms].count = 0;
    }
}

static bool is_allowed(const jp_search *search, int atoms, bool pinned) {
    return atoms - (pinned && search->free_pin) <= search->steps;
}

/* The lowest value with fewer atoms than this. A rate can always be 0. */
static double best_below(const jp_search *search, int atoms) {
    double best = jp_is_rate(&search->problem) ? 0 : INFINITY;
    for (int n = 0; n < atoms; n++) {
        best = search->pool[n].count ? fmin(best, search->pool[n].member[0].value) : best;
    }
    return best;
}

static void admit(jp_search *search, const jp_solution *found) {
    int atoms = jp_steps_atoms(&found->steps);
    bool pinned = jp_steps_pinned(&found->steps);
    double blur = 3 * search->precision * found->scale;
    if (!is_allowed(search, atoms, pinned) || !(found->value < best_below(search, atoms) - blur)) {
        return;
    }
    jp_pool *pool = &search->pool[atoms];
    for (int i = 0; i < pool->count; i++) {
        if (fabs(pool->member[i].value - found->value) < blur &&
            jp_steps_pinned(&pool->member[i].steps) == pinned) {
            return;
        }
    }
    int at = pool->count < JP_BEAM ? pool->count++ : JP_BEAM;
    for (; at > 0 && pool->member[at - 1].value > found->value; at--) {
        if (at < JP_BEAM) {
            pool->member[at] = pool->member[at - 1];
            pool->expanded[at] = pool->expanded[at - 1];
        }
    }
    if (at < JP_BEAM) {
        pool->member[at] = *found;
        pool->expanded[at] = false;
    }
}

void jp_search_offer(jp_search *search, const jp_steps *start) {
    jp_solution found = {.steps = *start};
    jp_descend(&search->problem, search->precision, &found);
    admit(search, &found);
}

/* Whether a child could come anywhere near the best that has as many atoms. */
static bool is_worth_trying(const jp_search *search, const jp_solution *parent, double promise) {
    const jp_pool *next = &search->pool[jp_steps_atoms(&parent->steps) + 1];
    bool wants_pinned = search->free_pin && jp_steps_pinned(&parent->steps) && next->count &&
                        !jp_steps_pinned(&next->member[0].steps);
    return promise > search->precision * parent->scale &&
           (!next->count || wants_pinned ||
            parent->value - JP_HOPED_PROMISE * promise < next->member[0].value);
}

static void expand(jp_search *search, const jp_solution *parent) {
    const jp_problem *problem = &search->problem;
    int atoms = jp_steps_atoms(&parent->steps);
    bool pinned = jp_steps_pinned(&parent->steps);
    bool room = is_allowed(search, atoms + 1, pinned);
    double ignore = 10 * search->precision * parent->scale;
    jp_survey survey;
    jp_survey_steps(problem, parent, ignore, problem->model.rugged, &survey);
    if (survey.bands + survey.pockets == 0) {
        jp_survey_steps(problem, parent, ignore, true, &survey);
        search->unexplored = fmax(search->unexplored, survey.ignored);
    }
    jp_solution child;
    for (int b = 0; room && b < survey.bands; b++) {
        if (is_worth_trying(search, parent, survey.band[b].promise) &&
            jp_refine_band(problem, parent, survey.band[b], 1, search->precision, &child)) {
            admit(search, &child);
        }
    }
    for (int p = 0; room && p < survey.pockets; p++) {
        jp_pocket pocket = survey.pocket[p];
        if (pocket.u > 0 && is_worth_trying(search, parent, pocket.promise) &&
            jp_fill_pocket(problem, parent, pocket, search->precision, &child)) {
            admit(search, &child);
        }
    }
    bool may_pin = atoms <= JP_SHARED_ATOMS || atoms == search->steps || problem->model.rugged;
    if (may_pin && survey.at_zero.promise > ignore &&
        jp_fill_pocket(problem, parent, survey.at_zero, search->precision, &child)) {
        admit(search, &child);
    }
}

/* Each term of a mixture favours its own place for a lone atom. */
static void try_lone_atoms(jp_search *search, const jp_solution *parent) {
    static const double places[] = {JP_LONE_PLACES};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        jp_steps start = parent->steps;
        jp_steps_insert(&start, 1, places[i], start.y[0] + exp(places[i] / 2));
        jp_search_offer(search, &start);
    }
}

/* With its pinned atom set free, a minimum may be lower for the same number of atoms. */
static void try_unpinned(jp_search *search, const jp_solution *parent) {
    int atoms = jp_steps_atoms(&parent->steps);
    const jp_pool *pool = &search->pool[atoms];
    bool wanted = jp_steps_pinned(&parent->steps) && !jp_needs_pin(&search->problem) &&
                  is_allowed(search, atoms, false) &&
                  (atoms <= JP_SHARED_ATOMS || jp_steps_pinned(&pool->member[0].steps));
    jp_solution child;
    if (wanted && jp_unpin(&search->problem, parent, search->precision, &child)) {
        admit(search, &child);
    }
}

/* Copies out the next minimum to grow, since its pool changes meanwhile. */
static bool take_next(jp_search *search, int atoms, jp_solution *parent) {
    for (int n = 0; n < atoms && n <= search->steps + 1; n++) {
        jp_pool *pool = &search->pool[n];
        for (int i = 0; i < pool->count; i++) {
            if (!pool->expanded[i] && pool->member[i].value < best_below(search, n)) {
                pool->expanded[i] = true;
                *parent = pool->member[i];
                return true;
            }
        }
    }
    return false;
}

void jp_search_grow(jp_search *search, int atoms) {
    jp_solution parent;
    while (jp_engine_carry_on(search->problem.engine) && take_next(search, atoms, &parent)) {
        try_unpinned(search, &parent);
        if (search->problem.model.rugged && parent.steps.layers == 1 && search->steps > 0 &&
            !parent.steps.capped) {
            try_lone_atoms(search, &parent);
        }
        if (is_allowed(search, jp_steps_atoms(&parent.steps) + 1, true)) {
            expand(search, &parent);
        }
    }
}

const jp_solution *jp_search_best(const jp_search *search) {
    const jp_solution *best = NULL;
    for (int atoms = 0; atoms <= search->steps + 1; atoms++) {
        const jp_pool *pool = &search->pool[atoms];
        best = pool->count && (!best || pool->member[0].value < best->value) ? pool->member : best;
    }
    return best;
}
