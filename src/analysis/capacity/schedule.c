#include "analysis/capacity/schedule.h"

#include "analysis/capacity/correlated.h"
#include "analysis/capacity/mean_field.h"
#include "numerics/legs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_CLASSES = 20,    /* all their pairs are measured, from one pool */
    PARTNERS = 9,        /* of each class, among more */
    SAMPLES_A_PANEL = 4, /* of the plan's; further rounds are not worth their Gram matrices */
    MANY_ROUNDS = 8,     /* enough for their scatter to give an error */
    PROBED_PANELS = 16,
    PROBES = 2,     /* dichotomies of each */
    FREE_PANELS = 2 /* that settle the matter */
};

/* A pair, or one class against the rest of its panel. */
typedef struct {
    size_t classes[2];
    jp_reading reading;
} contest;

typedef struct {
    const jp_manifolds *set;
    const jp_capacity_plan *plan;
    size_t *everyone;
    jp_pool pool; /* of all the classes, if they are few */

    size_t rounds, panels; /* the latter in each round */
    size_t *members;       /* of every panel */
    jp_reading *of_panel;

    size_t all_pairs;              /* their number, or 0 if they are not measured */
    size_t hosts, contests_a_host; /* the first panels hold contests of their own classes */
    contest *contests;             /* those, and then all the pairs */
    size_t panel_samples, contest_samples, pair_samples;
    atomic_size_t binding, samples; /* of the set's panels */
} schedule;

static size_t at_least(size_t least, size_t count) {
    return count > least ? count : least;
}

static int compare_classes(const void *a, const void *b) {
    size_t first = *(const size_t *)a;
    size_t second = *(const size_t *)b;
    return (first > second) - (first < second);
}

/* The last panel of a round is filled up from the first. */
static void deal_round(size_t classes, size_t at_once, jp_random random, size_t *order,
                       size_t *members) {
    jp_random_shuffle(&random, classes, sizeof *order, order);
    for (size_t from = 0; from < classes; from += at_once) {
        for (size_t k = from; k < from + at_once; k++) {
            members[k] = order[k % classes];
        }
        qsort(members + from, at_once, sizeof *members, compare_classes);
    }
}

static bool is_one_vs_rest(const jp_capacity_plan *plan) {
    return plan->dichotomies == JAMPA_DICHOTOMIES_ONE_VS_REST && plan->at_once > 2;
}

static void count_work(schedule *own) {
    const jp_capacity_plan *plan = own->plan;
    size_t classes = own->set->count;
    size_t at_once = plan->at_once;
    bool few = classes <= FEW_CLASSES || plan->pairs;
    bool lone = is_one_vs_rest(plan);
    if (few && (at_once == 2 || plan->pairs || (plan->classes && !lone))) {
        own->all_pairs = jp_pair_count(classes);
        /* Fewer would leave too few batches for the geometry's errors, unless draws give those. */
        size_t least = plan->draws > 1 ? JP_PANEL_SAMPLES : 2 * JP_PANEL_SAMPLES;
        own->pair_samples = plan->pairs || classes == 2
                                ? plan->samples
                                : at_least(least, jp_share_of(plan->samples, classes - 1));
    }
    if (own->all_pairs && at_once == 2) {
        return;
    }
    size_t partnered = few ? 1 : jp_share_of(PARTNERS, at_once - 1);
    own->panels = jp_share_of(classes, at_once);
    own->rounds = 1;
    own->panel_samples = plan->samples;
    if (at_once < classes) {
        size_t wanted = jp_share_of(plan->samples, JP_PANEL_SAMPLES);
        size_t affordable =
            jp_share_of(plan->samples, SAMPLES_A_PANEL * own->panels * (few ? 1 : 2));
        own->rounds = at_least(partnered, wanted < affordable ? wanted : affordable);
        own->panel_samples = JP_PANEL_SAMPLES;
    }
    if (plan->classes && (lone || !own->all_pairs)) {
        size_t rounds = lone ? own->rounds : partnered;
        own->hosts = rounds * own->panels;
        own->contests_a_host = lone ? at_once : jp_pair_count(at_once);
        if (!lone && at_once > FEW_CLASSES) {
            own->contests_a_host = at_once * (PARTNERS + 1) / 2;
        }
        size_t each = lone ? rounds : 2 * rounds * own->contests_a_host / at_once;
        own->contest_samples = at_least(JP_PANEL_SAMPLES, jp_share_of(plan->samples, each));
    }
}

static jp_sampling sampling_for(const schedule *own, uint64_t family, size_t index,
                                size_t samples) {
    return (jp_sampling){.dichotomies = own->plan->dichotomies,
                         .margin = own->plan->margin,
                         .samples = samples,
                         .seed = jp_inner_seed(own->plan->seed, family, index)};
}

static jampa_status measure_pair(const schedule *own, const jp_pool *pool, size_t index,
                                 size_t samples, size_t *binding, jampa_call *call) {
    contest *pair = own->contests + index;
    jp_sampling sampling = sampling_for(own, JP_PAIRING_STREAMS, index, samples);
    jp_panel panel;
    jampa_status status = jp_panel_open(&panel, own->set, pool, pair->classes, 2, call);
    if (status == JAMPA_OK) {
        status = jp_sample_panel(&panel, &sampling, &pair->reading, binding, call);
    }
    jp_panel_close(&panel);
    return status;
}

static jampa_status measure_listed_pair(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    schedule *own = data;
    jp_pair pair = jp_pair_at(own->set->count, index);
    index += own->hosts * own->contests_a_host;
    own->contests[index] = (contest){.classes = {(size_t)pair.first, (size_t)pair.second}};
    size_t binding = 0;
    jampa_status status = measure_pair(own, &own->pool, index, own->pair_samples, &binding, call);
    if (own->panels == 0) {
        own->binding += binding;
        own->samples += own->pair_samples;
    }
    return status;
}

typedef struct {
    const schedule *own;
    size_t index;
    const size_t *members;
    const jp_pool *pool;
    jp_panel panel;
} host;

/* In a large panel each class in turn meets a random other. */
static jp_pair pair_within(const host *place, size_t index) {
    size_t size = place->own->plan->at_once;
    if (size <= FEW_CLASSES) {
        return jp_pair_at(size, index);
    }
    size_t one = index % size;
    jp_random random = jp_random_stream(place->own->plan->seed, JP_PAIR_STREAMS, index);
    size_t other = (one + 1 + jp_random_below(&random, size - 1)) % size;
    return (jp_pair){(int32_t)(one < other ? one : other), (int32_t)(one < other ? other : one)};
}

static jampa_status hold_contest(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const host *place = data;
    const schedule *own = place->own;
    size_t at = place->index * own->contests_a_host + index;
    contest *held = own->contests + at;
    size_t binding = 0;
    if (is_one_vs_rest(own->plan)) {
        *held = (contest){.classes = {place->members[index], place->members[index]}};
        jp_sampling sampling = sampling_for(own, JP_PAIRING_STREAMS, at, own->contest_samples);
        sampling.lone = &index;
        return jp_sample_panel(&place->panel, &sampling, &held->reading, &binding, call);
    }
    jp_pair pair = pair_within(place, index);
    *held = (contest){.classes = {place->members[pair.first], place->members[pair.second]}};
    return measure_pair(own, place->pool, at, own->contest_samples, &binding, call);
}

static jampa_status measure_panel(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    schedule *own = data;
    size_t at_once = own->plan->at_once;
    host place = {own, index, own->members + index * at_once, &own->pool, {0}};
    bool hosts = index < own->hosts;
    jp_pool pool = {0};
    jampa_status status = JAMPA_OK;
    if (hosts && !own->pool.products.gram && !is_one_vs_rest(own->plan)) {
        place.pool = &pool;
        status = jp_pool_open(&pool, own->set, place.members, at_once, 2, call);
    }
    if (status == JAMPA_OK) {
        status = jp_panel_open(&place.panel, own->set, place.pool, place.members, at_once, call);
    }
    if (status == JAMPA_OK) {
        jp_sampling sampling = sampling_for(own, JP_PANEL_STREAMS, index, own->panel_samples);
        size_t binding = 0;
        jp_leg leg;
        status = jp_sample_panel(&place.panel, &sampling, own->of_panel + index, &binding,
                                 jp_leg_begin(&leg, call, 0, hosts ? 0.5 : 1));
        status = jp_leg_end(&leg, status);
        own->binding += binding;
        own->samples += sampling.samples;
    }
    if (status == JAMPA_OK && hosts) {
        jp_legs legs = {.call = call, .total = 2, .done = 1};
        status = jp_leg_for_each(&legs, 1, own->contests_a_host, hold_contest, &place);
    }
    jp_panel_close(&place.panel);
    jp_pool_close(&pool);
    return status;
}

/* Every round has every class, so what is particular to a class cancels between rounds. Where they
 * are too few, the panels' own scatter gives an error on the safe side. */
static jp_reading average_panels(const schedule *own) {
    if (own->rounds < MANY_ROUNDS) {
        return jp_mean_of(own->of_panel, own->rounds * own->panels, 1, JP_RANDOM_SAMPLE);
    }
    jp_mean mean = {0};
    for (size_t round = 0; round < own->rounds; round++) {
        jp_reading one =
            jp_mean_of(own->of_panel + round * own->panels, own->panels, 1, JP_ALL_THERE_ARE);
        jp_mean_add(&mean, &one);
    }
    return jp_mean_finish(&mean, JP_RANDOM_SAMPLE);
}

static jampa_status fill_rows(const schedule *own, jp_reading *rows) {
    size_t classes = own->set->count;
    size_t hosted = own->hosts * own->contests_a_host;
    jp_mean of_pairs = {0};
    for (size_t k = 0; k < own->all_pairs; k++) {
        jp_mean_add(&of_pairs, &own->contests[hosted + k].reading);
        if (own->plan->pairs) {
            rows[1 + classes + k] = own->contests[hosted + k].reading;
        }
    }
    rows[0] = own->panels ? average_panels(own) : jp_mean_finish(&of_pairs, JP_ALL_THERE_ARE);
    if (!own->plan->classes) {
        return JAMPA_OK;
    }
    jp_mean *means = calloc(classes, sizeof *means);
    if (!means) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t k = 0; k < (hosted ? hosted : own->all_pairs); k++) {
        const contest *held = own->contests + k;
        jp_mean_add(means + held->classes[0], &held->reading);
        if (held->classes[1] != held->classes[0]) {
            jp_mean_add(means + held->classes[1], &held->reading);
        }
    }
    for (size_t c = 0; c < classes; c++) {
        rows[1 + c] = jp_mean_finish(means + c, hosted ? JP_RANDOM_SAMPLE : JP_ALL_THERE_ARE);
    }
    free(means);
    return JAMPA_OK;
}

static jampa_status run(schedule *own, jp_reading *rows, jampa_call *call) {
    size_t classes = own->set->count;
    size_t at_once = own->plan->at_once;
    size_t *order = jp_count_up(classes);
    if (!order) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t round = 0; round < own->rounds; round++) {
        deal_round(classes, at_once, jp_random_stream(own->plan->seed, JP_ROUND_STREAMS, round),
                   order, own->members + round * own->panels * at_once);
    }
    free(order);
    size_t panels = own->rounds * own->panels;
    /* A pool is worth its cost if the panels and pairs would use most of it. */
    if (own->all_pairs || panels * at_once * at_once > classes * classes) {
        jampa_status status = jp_pool_open(&own->pool, own->set, own->everyone, classes,
                                           own->all_pairs ? 2 : at_once, call);
        if (status != JAMPA_OK) {
            return status;
        }
    }
    double panel_work = (double)(panels * own->panel_samples * at_once * at_once);
    double pair_work = (double)(own->all_pairs * own->pair_samples * 4);
    jp_legs legs = {.call = call, .total = panel_work + pair_work};
    jampa_status status = jp_leg_for_each(&legs, panel_work, panels, measure_panel, own);
    if (status == JAMPA_OK) {
        status = jp_leg_for_each(&legs, pair_work, own->all_pairs, measure_listed_pair, own);
    }
    if (status == JAMPA_OK) {
        status = fill_rows(own, rows);
    }
    return status == JAMPA_OK
               ? jp_check_binding(own->plan->margin, own->binding, own->samples, call)
               : status;
}

jampa_status jp_correlated_capacity(const jp_manifolds *set, const jp_capacity_plan *plan,
                                    jp_reading *rows, jampa_call *call) {
    schedule own = {.set = set, .plan = plan, .everyone = jp_count_up(set->count)};
    count_work(&own);
    size_t panels = own.rounds * own.panels;
    own.members = calloc(panels * plan->at_once + 1, sizeof *own.members);
    own.of_panel = calloc(panels + 1, sizeof *own.of_panel);
    own.contests = calloc(own.hosts * own.contests_a_host + own.all_pairs + 1, sizeof(contest));
    jampa_status status = own.everyone && own.members && own.of_panel && own.contests
                              ? run(&own, rows, call)
                              : JAMPA_NO_MEMORY;
    jp_pool_close(&own.pool);
    free(own.everyone);
    free(own.members);
    free(own.of_panel);
    free(own.contests);
    return status;
}

/* `members` has room for twice the classes. */
static jampa_status probe(const jp_manifolds *set, const jp_capacity_plan *plan, size_t *order,
                          size_t *members, bool *separable, jampa_call *call) {
    jp_panel panel = {0};
    jampa_status status = JAMPA_OK;
    double share = 0;
    size_t free_panels = 0;
    for (size_t k = 0; k < PROBED_PANELS && status == JAMPA_OK; k++) {
        if (k == 0 || plan->at_once < set->count) {
            deal_round(set->count, plan->at_once, jp_random_stream(0, JP_ROUND_STREAMS, k), order,
                       members);
            jp_panel_close(&panel);
            status = jp_panel_open(&panel, set, NULL, members, plan->at_once, call);
        }
        jp_sampling sampling = {.dichotomies = plan->dichotomies, .samples = PROBES, .seed = k};
        jp_reading reading = {0};
        size_t binding = 0;
        if (status == JAMPA_OK && jp_panel_is_free(&panel)) {
            free_panels++;
        } else if (status == JAMPA_OK) {
            status = jp_sample_panel(&panel, &sampling, &reading, &binding, call);
        }
        share += reading.inseparable / PROBED_PANELS;
        if (share > JP_TOLERATED_SHARE || (free_panels == FREE_PANELS && k + 1 == FREE_PANELS)) {
            break;
        }
    }
    jp_panel_close(&panel);
    *separable = share <= JP_TOLERATED_SHARE;
    return status;
}

/* It goes down by even numbers, since an odd one has no balanced dichotomy. */
jampa_status jp_limit_at_once(const jp_manifolds *set, jp_capacity_plan *plan, jampa_call *call) {
    size_t *order = jp_count_up(set->count);
    size_t *members = calloc(2 * set->count, sizeof *members);
    jampa_status status = order && members ? JAMPA_OK : JAMPA_NO_MEMORY;
    jp_leg idle;
    jampa_call *inner = jp_leg_begin(&idle, call, 0, 0);
    for (bool separable = false; status == JAMPA_OK && !separable && plan->at_once > 2;) {
        status = jp_leg_end(&idle, probe(set, plan, order, members, &separable, inner));
        plan->at_once = separable ? plan->at_once : (plan->at_once - 1) / 2 * 2;
    }
    free(order);
    free(members);
    return status;
}
