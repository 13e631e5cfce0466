#include "instance/simulate/chain.h"

#include "instance/simulate/aim.h"
#include "instance/simulate/trial.h"
#include "numerics/task.h"
#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Asking whether to carry on costs as much as a small trial, so it waits for this many normals. */
enum { NORMALS_BETWEEN_REPORTS = 2000 };

struct jp_chain {
    const jp_ensemble *ensemble;
    jp_trial *trial;
    double *start, *chosen; /* instances: a solution, then the constraints */
    size_t *order;          /* of the slots: those held, then those drawn anew at each trial */
    double *total;          /* of the held centres */
    double *direction;      /* that proposals lean along */
    double *next_total, *next_direction, *scratch;
};

jp_chain *jp_chain_new(const jp_ensemble *ensemble) {
    jp_chain *chain = calloc(1, sizeof *chain);
    if (!chain) {
        return NULL;
    }
    size_t n = ensemble->dimension;
    size_t instance_bytes = (n + ensemble->constraints * ensemble->width) * sizeof(double);
    *chain = (jp_chain){.ensemble = ensemble,
                        .trial = jp_trial_new(ensemble),
                        .start = malloc(instance_bytes),
                        .chosen = malloc(instance_bytes),
                        .order = malloc(ensemble->constraints * sizeof(size_t)),
                        .total = malloc((4 + JP_AIM_SCRATCH) * n * sizeof(double))};
    if (!chain->trial || !chain->start || !chain->chosen || !chain->order || !chain->total) {
        jp_chain_free(chain);
        return NULL;
    }
    chain->direction = chain->total + n;
    chain->next_total = chain->direction + n;
    chain->next_direction = chain->next_total + n;
    chain->scratch = chain->next_direction + n;
    return chain;
}

void jp_chain_free(jp_chain *chain) {
    if (chain) {
        jp_trial_free(chain->trial);
        free(chain->start);
        free(chain->chosen);
        free(chain->order);
        free(chain->total);
        free(chain);
    }
}

void jp_chain_promote(jp_chain *chain) {
    double *old = chain->start;
    chain->start = chain->chosen;
    chain->chosen = old;
}

static void aim(jp_chain *chain, const jp_chain_stage *stage, const double *total,
                double *direction) {
    jp_aim(chain->ensemble, jp_trial_constraints(chain->trial), chain->order, stage->held, total,
           direction, chain->scratch);
}

static const double *constraint_at(const jp_chain *chain, size_t place) {
    return jp_trial_constraints(chain->trial) + chain->order[place] * chain->ensemble->width;
}

static void load(jp_chain *chain, const jp_chain_stage *stage) {
    size_t n = chain->ensemble->dimension;
    size_t width = chain->ensemble->width;
    jp_trial_clear(chain->trial, stage->held > 0 ? chain->start : NULL);
    memset(chain->total, 0, n * sizeof(double));
    for (size_t i = 0; i < stage->held; i++) {
        const double *constraint = chain->start + n + i * width;
        memcpy(jp_trial_edit(chain->trial, i), constraint, width * sizeof(double));
        cblas_daxpy((int)n, 1, constraint, 1, chain->total, 1);
    }
    for (size_t i = 0; i < stage->held + stage->added; i++) {
        chain->order[i] = i;
    }
    aim(chain, stage, chain->total, chain->direction);
}

static void choose(jp_chain *chain, const jp_chain_stage *stage) {
    size_t n = chain->ensemble->dimension;
    memcpy(chain->chosen, jp_trial_solution(chain->trial), n * sizeof(double));
    memcpy(chain->chosen + n, jp_trial_constraints(chain->trial),
           (stage->held + stage->added) * chain->ensemble->width * sizeof(double));
}

static void swap_places(jp_chain *chain, size_t one, size_t other) {
    size_t slot = chain->order[one];
    chain->order[one] = chain->order[other];
    chain->order[other] = slot;
}

static void drop_some(jp_chain *chain, const jp_chain_stage *stage, jp_random *random) {
    for (size_t last = stage->held + stage->added; last > stage->held; last--) {
        swap_places(chain, jp_random_below(random, last), last - 1);
    }
}

/* Metropolis–Hastings: the way back would propose the dropped constraint, along the new aim. */
static void drop_one(jp_chain *chain, const jp_chain_stage *stage, double weight,
                     jp_random *random) {
    const jp_ensemble *ensemble = chain->ensemble;
    size_t place = jp_random_below(random, stage->held + 1);
    const double *drawn = constraint_at(chain, stage->held);
    const double *dropped = constraint_at(chain, place);
    for (size_t l = 0; l < ensemble->dimension; l++) {
        chain->next_total[l] = chain->total[l] + (drawn[l] - dropped[l]);
    }
    swap_places(chain, place, stage->held);
    aim(chain, stage, chain->next_total, chain->next_direction);
    if (stage->proposal.tilted &&
        weight < jp_random_uniform(random) *
                     jp_proposal_weight(ensemble, &stage->proposal,
                                        jp_profile_of(ensemble, chain->next_direction, dropped))) {
        swap_places(chain, place, stage->held);
        return;
    }
    memcpy(chain->total, chain->next_total, ensemble->dimension * sizeof(double));
    memcpy(chain->direction, chain->next_direction, ensemble->dimension * sizeof(double));
}

static double weigh_one(const jp_chain *chain, const jp_chain_stage *stage, jp_tally *tally) {
    jp_profile profile =
        jp_profile_of(chain->ensemble, chain->direction, constraint_at(chain, stage->held));
    double weight =
        stage->proposal.tilted ? jp_proposal_weight(chain->ensemble, &stage->proposal, profile) : 1;
    tally->profile.field += weight * profile.field;
    tally->profile.across += weight * profile.across;
    tally->profile.spread += weight * profile.spread;
    return weight;
}

/* Adds a weight, and says whether its instance replaces the one chosen so far. */
static bool wins_draw(jp_tally *tally, double weight, jp_random *random) {
    tally->weight += weight;
    tally->squares += weight * weight;
    return jp_random_uniform(random) * tally->weight < weight;
}

static void choose_and_extend(jp_chain *chain, const jp_chain_stage *stage, double margin,
                              jp_random *random) {
    size_t n = chain->ensemble->dimension;
    memcpy(chain->chosen, jp_trial_solution(chain->trial), n * sizeof(double));
    for (size_t i = 0; i < stage->held + stage->added; i++) {
        double *constraint = chain->chosen + n + i * n;
        if (i < stage->held) {
            memcpy(constraint, constraint_at(chain, i), n * sizeof(double));
        } else {
            jp_draw_clearing(chain->ensemble, chain->chosen, margin, random, constraint,
                             chain->scratch);
        }
    }
}

/* Weighs the held constraints, for as many trials as have passed since the last time. */
static void count_support(jp_chain *chain, const jp_chain_stage *stage, size_t trials,
                          jp_random *random, jp_tally *tally) {
    size_t end = stage->held + stage->added;
    for (size_t i = stage->held; i < end; i++) { /* twice a held point never binds */
        double *spare = jp_trial_edit(chain->trial, chain->order[i]);
        const double *held = constraint_at(chain, 0);
        for (size_t l = 0; l < chain->ensemble->dimension; l++) {
            spare[l] = 2 * held[l];
        }
    }
    jp_optimum best = jp_trial_optimise(chain->trial);
    double chance = jp_clearing_chance(chain->ensemble, jp_trial_solution(chain->trial),
                                       best.margin, chain->scratch);
    double weight = (double)trials;
    for (size_t count = stage->held + 1; count <= end; count++) {
        weight *= chance * (double)count / (double)(count - best.support);
    }
    if (wins_draw(tally, weight, random)) {
        choose_and_extend(chain, stage, best.margin, random);
    }
}

static void tally_success(jp_chain *chain, const jp_chain_stage *stage, jp_random *random,
                          jp_tally *tally) {
    double weight = stage->added == 1 ? weigh_one(chain, stage, tally) : 1;
    if (!stage->by_support && wins_draw(tally, weight, random)) {
        choose(chain, stage);
    }
    if (stage->added == 1) {
        drop_one(chain, stage, weight, random);
    } else if (stage->held > 0) {
        drop_some(chain, stage, random);
    }
}

jampa_status jp_chain_walk(jp_chain *chain, const jp_chain_stage *stage, size_t trials,
                           jp_random *random, jp_tally *tally, jampa_call *call) {
    size_t period = 1 + NORMALS_BETWEEN_REPORTS / (stage->added * chain->ensemble->width);
    *tally = (jp_tally){.trials = (double)trials};
    load(chain, stage);
    for (size_t trial = 0; trial < trials; trial++) {
        if (trial % period == 0 && !jp_carry_on(call, (double)trial / (double)trials)) {
            return JAMPA_CANCELLED;
        }
        if (stage->held == 0) {
            jp_trial_clear(chain->trial, NULL);
        }
        for (size_t i = stage->held; i < stage->held + stage->added; i++) {
            jp_propose(chain->ensemble, &stage->proposal, chain->direction, random,
                       jp_trial_edit(chain->trial, chain->order[i]));
        }
        bool satisfied;
        jampa_status status =
            jp_trial_decide(chain->trial, jp_random_bits(random), &satisfied, call);
        if (status != JAMPA_OK) {
            return status;
        }
        if (satisfied) {
            tally_success(chain, stage, random, tally);
        }
        if (stage->by_support && ((trial + 1) % JP_TRIALS_A_COUNT == 0 || trial + 1 == trials)) {
            count_support(chain, stage, trial % JP_TRIALS_A_COUNT + 1, random, tally);
        }
    }
    return JAMPA_OK;
}

jampa_status jp_chain_capacity(jp_chain *chain, jp_random *random, size_t *capacity,
                               jampa_call *call) {
    const jp_ensemble *ensemble = chain->ensemble;
    jp_trial_clear(chain->trial, NULL);
    for (*capacity = 0; *capacity < ensemble->constraints; ++*capacity) {
        if (!jp_carry_on(call, 0)) {
            return JAMPA_CANCELLED;
        }
        jp_random_normals(random, ensemble->width, jp_trial_edit(chain->trial, *capacity));
        bool satisfied;
        jampa_status status =
            jp_trial_decide(chain->trial, jp_random_bits(random), &satisfied, call);
        if (status != JAMPA_OK || !satisfied) {
            return status;
        }
    }
    return JAMPA_OK;
}
