#include "numerics/stages.h"

jampa_status jp_stage_for_each(jp_stages *stages, double weight, size_t count, jp_item item,
                               void *data) {
    jp_stage stage;
    jampa_call *call = jp_stage_begin(&stage, stages->call, stages->done / stages->total,
                                      (stages->done + weight) / stages->total);
    jampa_status status = jp_for_each(count, item, data, call);
    stages->done += weight;
    if (status > stages->worst) {
        stages->worst = jp_stage_end(&stage, status);
    }
    return status;
}
