#include "watch.h"

#include <time.h>

static const double report_seconds = 0.1;

/* Reading the clock is 3% of a closed-form row, so it is spared while reports outrun its ticks. */
enum { SKIPPED_WHEN_RAPID = 7 };

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool report(double fraction, void *user) {
    watch *self = user;
    if (!self->listener) { /* a refusal holds, however often the library asks again */
        return false;
    }
    if (self->reports_to_skip-- > 0) {
        return true;
    }
    double time = now();
    self->reports_to_skip = time == self->last_look ? SKIPPED_WHEN_RAPID : 0;
    self->last_look = time;
    if (time < self->next_report) {
        return true;
    }
    if (!self->listener(self, self->offset + self->share * fraction, time - self->started)) {
        self->listener = NULL;
    }
    self->next_report = now() + report_seconds;
    return self->listener != NULL;
}

void watch_begin(watch *self, watch_listener listener, int threads, bool quiet) {
    self->call.threads = threads;
    self->call.progress = report;
    self->call.user = self;
    self->listener = listener;
    self->started = now();
    self->next_report = self->started + report_seconds;
    self->share = 1;
    self->quiet = quiet;
}
