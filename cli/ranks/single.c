/* One process does everything. */
#include "frame/ranks.h"
#include "frame/sweep.h"

void ranks_start(void) {
}

void ranks_finish(void) {
}

bool ranks_is_writer(void) {
    return true;
}

jampa_status ranks_agree(jampa_status status) {
    return status;
}

jampa_status ranks_compute(const sweep *job, size_t count, const void *options, void *results,
                           jampa_call *call) {
    return job->compute(count, options, results, call);
}
