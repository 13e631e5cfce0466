/* Several loops, one after another, that report progress as the legs of one call. */
#ifndef JP_LEGS_H
#define JP_LEGS_H

#include "numerics/task.h"

typedef struct {
    jampa_call *call; /* may be null */
    double total;     /* the sum of the legs' weights */
    double done;
    jampa_status worst; /* its message stays in the call */
} jp_legs;

/* jp_for_each, as the next `weight` of the total. */
jampa_status jp_leg_for_each(jp_legs *legs, double weight, size_t count, jp_item item, void *data);

#endif
