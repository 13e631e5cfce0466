#include "watch.h"

#include <time.h>

static const double report_seconds = 0.1;

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool report(double fraction, void *user) {
    watch *self = user;
    double time = now();
    if (time < self->next_report) {
        return true;
    }
    bool carry_on =
        self->listener(self, self->offset + self->share * fraction, time - self->started);
    /* A refusal has to hold, however soon the library asks again. */
    self->listener = carry_on ? self->listener : NULL;
    self->next_report = now() + report_seconds;
    return carry_on;
}

static bool report_unless_cancelled(double fraction, void *user) {
    return ((watch *)user)->listener && report(fraction, user);
}

void watch_begin(watch *self, watch_listener listener, int threads, bool quiet) {
    self->call.threads = threads;
    self->call.progress = report_unless_cancelled;
    self->call.user = self;
    self->listener = listener;
    self->started = now();
    self->next_report = self->started + report_seconds;
    self->share = 1;
    self->quiet = quiet;
}
