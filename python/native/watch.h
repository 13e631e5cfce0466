/* The controls of one call from Python. The library reports progress very often, and taking the
 * GIL each time would cost more than the work, so only a few reports a second get through. */
#ifndef PYTHON_WATCH_H
#define PYTHON_WATCH_H

#include <jampa/common.h>

typedef struct watch watch;

/* Returns false to cancel. */
typedef bool (*watch_listener)(watch *self, double fraction, double seconds);

struct watch {
    jampa_call call;
    watch_listener listener;
    double started, last_look, next_report;
    int reports_to_skip;
    double offset, share; /* of the whole job, where it takes several calls */
    bool quiet, on_screen;
};

/* `self` comes in as zeros. */
void watch_begin(watch *self, watch_listener listener, int threads, bool quiet);

#endif
