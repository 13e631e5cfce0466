#include "numerics/legs.h"

jampa_status jp_leg_for_each(jp_legs *legs, double weight, size_t count, jp_item item, void *data) {
    jp_leg leg;
    jampa_call *call = jp_leg_begin(&leg, legs->call, legs->done / legs->total,
                                    (legs->done + weight) / legs->total);
    jampa_status status = jp_for_each(count, item, data, call);
    legs->done += weight;
    if (status > legs->worst) {
        legs->worst = jp_leg_end(&leg, status);
    }
    return status;
}
