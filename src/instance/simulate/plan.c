#include "instance/simulate/plan.h"

#include "numerics/legs.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

/* Plain sampling is the cheaper way if at least PLAIN_FROM of the scouts are SAT, or if half that
 * many are in the first batch. */
enum { SCOUTS = 48, PLAIN_FROM = 8, SCOUTS_A_BATCH = 8 };
enum { PILOT_TRIALS = 96, MOST_PILOT_TRIALS = 50000, MAX_ATTEMPTS = 80 };

/* A stage aims to pass this share of its trials. Then the work for a given error is near its least,
 * and the chain moves at every other trial. */
static const double wanted_share = 0.55;
static const double least_share = 0.25;
static const double greatest_share = 0.8;

/* A tilted stage is fitted to at least this many successes, counted by weight. */
static const double enough_successes = 10;

/* A support is remembered for about this many times as many trials as a success. */
static const double support_memory = 6;

typedef struct {
    jp_workshop *shop;
    const jp_ensemble *ensemble;
    jp_random random;

    jp_plan *plan;
} pilot;

typedef struct {
    jp_chain_stage whole;
    size_t done; /* scouts before this one have reported */
} scouting;

static jampa_status try_whole(size_t index, jp_chain *chain, const void *data, jp_random *random,
                              double *value, jampa_call *call) {
    const scouting *own = data;
    jp_tally tally = {0};
    jampa_status status =
        index < own->done ? JAMPA_OK : jp_chain_walk(chain, &own->whole, 1, random, &tally, call);
    *value = tally.weight;
    return status;
}

/* Goes batch by batch, as one run, until enough are SAT for plain sampling. */
static jampa_status scout(jp_workshop *shop, bool *plain, jampa_call *call) {
    scouting own = {.whole = {.added = shop->ensemble->constraints}};
    uint64_t run = shop->run;
    jampa_status status = JAMPA_OK;
    double satisfied = 0;
    for (*plain = false; status == JAMPA_OK && own.done < SCOUTS && !*plain;
         own.done += SCOUTS_A_BATCH) {
        double found[SCOUTS];
        shop->run = run;
        status = jp_run_parts(shop, own.done + SCOUTS_A_BATCH, try_whole, &own, found, call);
        for (size_t k = 0; k < SCOUTS_A_BATCH; k++) {
            satisfied += found[own.done + k];
        }
        *plain = satisfied * (own.done == 0 ? 2 : 1) >= PLAIN_FROM;
    }
    return status;
}

static jampa_status find_capacity(size_t index, jp_chain *chain, const void *data,
                                  jp_random *random, double *value, jampa_call *call) {
    (void)index, (void)data;
    size_t capacity = 0;
    jampa_status status = jp_chain_capacity(chain, random, &capacity, call);
    *value = (double)capacity;
    return status;
}

static double successes(const jp_tally *tally) {
    return tally->weight > 0 ? tally->weight * tally->weight / tally->squares : 0;
}

static size_t better_batch(const pilot *own, const jp_chain_stage *stage, double share) {
    double factor = log(wanted_share) / log(fmin(fmax(share, 0.01), 0.9));
    double left = (double)(own->ensemble->constraints - stage->held);
    return (size_t)fmin(fmax(round((double)stage->added * factor), 1), left);
}

static jp_proposal fitted(const pilot *own, const jp_chain_stage *stage, const jp_tally *tally) {
    jp_profile mean = {tally->profile.field / tally->weight, tally->profile.across / tally->weight,
                       tally->profile.spread / tally->weight};
    return jp_proposal_fit(own->ensemble, mean, stage->held > 0);
}

/* The stage to try after this one, in its place or above it. */
static jp_chain_stage adjusted(const pilot *own, jp_chain_stage stage, const jp_tally *tally) {
    double share = tally->weight / tally->trials;
    if (stage.added > 1 || share >= least_share) {
        return (jp_chain_stage){.held = stage.held, .added = better_batch(own, &stage, share)};
    }
    stage.proposal = tally->weight > 0
                         ? fitted(own, &stage, tally)
                         : jp_proposal_bolder(own->ensemble, stage.proposal, stage.held > 0);
    return stage;
}

static bool is_good(const pilot *own, const jp_chain_stage *stage, const jp_tally *tally) {
    double share = tally->weight / tally->trials;
    if (stage->proposal.tilted) {
        return successes(tally) >= enough_successes;
    }
    bool is_last = stage->held + stage->added == own->ensemble->constraints;
    return share >= least_share && (share <= greatest_share || is_last || stage->held == 0);
}

/* Tries the stage, and changes it until it will do. */
static jampa_status settle(pilot *own, jp_chain *chain, jp_chain_stage *stage, jp_tally *tally,
                           jampa_call *call) {
    size_t trials = PILOT_TRIALS;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        jampa_status status = jp_chain_walk(chain, stage, trials, &own->random, tally, call);
        /* Between one batch size and the next there may be none in the range. */
        bool will_do =
            attempt >= 2 && !stage->proposal.tilted && tally->weight >= least_share * tally->trials;
        if (status != JAMPA_OK || will_do || is_good(own, stage, tally)) {
            return status;
        }
        if (stage->proposal.tilted && tally->weight > 0 && trials < MOST_PILOT_TRIALS) {
            trials *= 2;
        }
        *stage = adjusted(own, *stage, tally);
    }
    return jp_fail(
        call, JAMPA_FAILED,
        "constraint %zu can too seldom be satisfied to simulate; give fewer or looser constraints",
        stage->held + 1);
}

/* Adds a stage to the plan, with the variance of its weights. */
static jampa_status keep_stage(pilot *own, jp_chain *chain, jp_chain_stage stage, jp_tally tally,
                               jampa_call *call) {
    jp_plan *plan = own->plan;
    stage.by_support = jp_can_count_support(own->ensemble, stage.held);
    plan->stages[plan->count++] = stage;
    if (!stage.by_support) {
        plan->variance += tally.trials / successes(&tally) - 1;
        return JAMPA_OK;
    }
    jampa_status status = jp_chain_walk(chain, &stage, PILOT_TRIALS, &own->random, &tally, call);
    plan->variance += support_memory * (tally.trials / JP_TRIALS_A_COUNT / successes(&tally) - 1);
    return status;
}

/* `first` is a number of constraints that about half the instances can take. */
static jampa_status lay_stages(pilot *own, size_t first, jampa_call *call) {
    size_t constraints = own->ensemble->constraints;
    jp_chain *chain = jp_chain_new(own->ensemble);
    jampa_status status = chain ? JAMPA_OK : JAMPA_NO_MEMORY;
    jp_chain_stage stage = {.added = first};
    while (status == JAMPA_OK && stage.held < constraints) {
        jp_tally tally;
        status = settle(own, chain, &stage, &tally, call);
        if (status == JAMPA_OK) {
            /* A tilt is taken as the pilot's successes suggest, unless it would then be dropped. */
            jp_chain_stage next = adjusted(own, stage, &tally);
            jp_chain_stage kept = stage.proposal.tilted && next.proposal.tilted ? next : stage;
            status = keep_stage(own, chain, kept, tally, call);
            jp_chain_promote(chain);
            size_t held = stage.held + stage.added;
            stage = stage.held > 0 ? next : (jp_chain_stage){.added = 1 + held / 16};
            stage.held = held;
            stage.added = stage.added < constraints - held ? stage.added : constraints - held;
        }
    }
    jp_chain_free(chain);
    return status;
}

static jampa_status run_pilot(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker;
    pilot *own = data;
    size_t constraints = own->ensemble->constraints;
    double found[SCOUTS];
    own->plan->stages = malloc(constraints * sizeof(jp_chain_stage));
    if (!own->plan->stages) {
        return JAMPA_NO_MEMORY;
    }
    bool plain = false;
    jampa_status status = scout(own->shop, &plain, call);
    if (status != JAMPA_OK || plain) {
        own->plan->stages[own->plan->count++] = (jp_chain_stage){.added = constraints};
        return status;
    }
    status = jp_run_parts(own->shop, SCOUTS, find_capacity, NULL, found, call);
    gsl_sort(found, 1, SCOUTS);
    return status ? status : lay_stages(own, (size_t)fmax(found[SCOUTS / 2], 1), call);
}

jampa_status jp_make_plan(jp_workshop *shop, jp_plan *plan, jampa_call *call) {
    *plan = (jp_plan){0};
    pilot own = {shop, shop->ensemble, jp_common_stream(shop), plan};
    jp_legs uncounted = {.call = call, .total = 1};
    return jp_team_agree(shop->team, jp_leg_for_each(&uncounted, 0, 1, run_pilot, &own), call);
}
