/* A pilot run that lays out the stages of a simulation. Its trials are not used again, so its
 * choices cannot bias the estimate. */
#ifndef JP_PLAN_H
#define JP_PLAN_H

#include "instance/simulate/parts.h"

typedef struct {
    size_t count;
    jp_chain_stage *stages; /* the caller frees them, whatever the status */
    /* The variance of the logarithm of a replica with one trial a stage, if trials were
     * independent. */
    double variance;
} jp_plan;

jampa_status jp_make_plan(jp_workshop *shop, jp_plan *plan, jampa_call *call);

#endif
