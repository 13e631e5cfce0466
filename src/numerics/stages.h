/* Several loops, one after another, that report progress as one piece of work. */
#ifndef JP_STAGES_H
#define JP_STAGES_H

#include "numerics/task.h"

typedef struct {
    jampa_call *call; /* may be null */
    double total;     /* the sum of the stages' weights */
    double done;
    jampa_status worst; /* its message stays in the call */
} jp_stages;

/* jp_for_each, as the next `weight` of the total. */
jampa_status jp_stage_for_each(jp_stages *stages, double weight, size_t count, jp_item item,
                               void *data);

#endif
