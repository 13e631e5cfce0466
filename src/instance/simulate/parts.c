#include "instance/simulate/parts.h"

#include "numerics/task.h"

#include <string.h>

typedef struct {
    const jp_ensemble *ensemble;
    size_t first, stride;
    uint64_t family;
    jp_part part;
    const void *data;
    double *values;
} share;

/* Rows of a sweep differ in size or in constraints, and so are independent experiments. Rows that
 * differ only in margin share their random numbers. */
static uint64_t next_family(jp_workshop *shop) {
    return (shop->ensemble->constraints << 12 | shop->ensemble->dimension) << 8 | shop->run++;
}

jp_random jp_common_stream(jp_workshop *shop) {
    return jp_random_stream(shop->ensemble->seed, next_family(shop), 0);
}

static jampa_status run_part(size_t turn, int worker, void *data, jampa_call *call) {
    (void)worker;
    const share *own = data;
    size_t index = own->first + turn * own->stride;
    jp_random random = jp_random_stream(own->ensemble->seed, own->family, index);
    jp_chain *chain = jp_chain_new(own->ensemble);
    jampa_status status =
        chain ? own->part(index, chain, own->data, &random, &own->values[index], call)
              : JAMPA_NO_MEMORY;
    jp_chain_free(chain);
    return status;
}

jampa_status jp_team_agree(jp_team *team, jampa_status status, jampa_call *call) {
    double votes[JAMPA_FAILED + 1] = {0};
    votes[status] = 1;
    if (team->members && !team->stopped) {
        team->members->sum(votes, sizeof votes / sizeof *votes, team->members->user);
    }
    jampa_status worst = JAMPA_FAILED;
    while (worst > status && votes[worst] == 0) {
        worst--;
    }
    team->stopped = team->stopped || !jp_has_result(worst);
    return worst == status
               ? status
               : jp_fail(call, worst, "another process stopped: %s", jampa_status_name(worst));
}

jampa_status jp_run_parts(jp_workshop *shop, size_t count, jp_part part, const void *data,
                          double *values, jampa_call *call) {
    const jampa_team *team = shop->team->members;
    share own = {shop->ensemble,
                 team ? (size_t)team->rank : 0,
                 team ? (size_t)team->size : 1,
                 next_family(shop),
                 part,
                 data,
                 values};
    memset(values, 0, count * sizeof *values);
    size_t turns = (count + own.stride - 1 - own.first) / own.stride;
    jampa_status status = jp_team_agree(shop->team, jp_for_each(turns, run_part, &own, call), call);
    if (team && status == JAMPA_OK) {
        team->sum(values, count, team->user); /* all but one of the terms are 0, so it is exact */
    }
    return status;
}
