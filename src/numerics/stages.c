#include "numerics/stages.h"

static bool report_stage(double fraction, void *user) {
    const jp_stages *stages = user;
    return jp_carry_on(stages->call, (stages->done + fraction * stages->weight) / stages->total);
}

jampa_status jp_stage_for_each(jp_stages *stages, double weight, size_t count, jp_item item,
                               void *data) {
    jampa_call own = {.threads = stages->call ? stages->call->threads : 0,
                      .progress = report_stage,
                      .user = stages};
    stages->weight = weight;
    jampa_status status = jp_for_each(count, item, data, &own);
    stages->done += weight;
    if (status > stages->worst) {
        stages->worst = jp_fail(stages->call, status, "%s", own.message);
    }
    return status;
}
