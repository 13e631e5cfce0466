/* Running a call: its messages, its threads, progress and cancellation. */
#ifndef JP_TASK_H
#define JP_TASK_H

#include <jampa/common.h>

/* Writes the cause into the call, which may be null, and returns `status`. */
jampa_status jp_fail(jampa_call *call, jampa_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether a status leaves a result to read. */
static inline bool jp_has_result(jampa_status status) {
    return status <= JAMPA_INACCURATE;
}

static inline jampa_status jp_worse(jampa_status a, jampa_status b) {
    return a > b ? a : b;
}

/* Reports progress. False means stop, and return JAMPA_CANCELLED. */
bool jp_carry_on(jampa_call *call, double fraction);

/* A part of a call that covers the fractions [from, to] of its progress. */
typedef struct {
    jampa_call call; /* pass this one on */
    jampa_call *outer;
    double from, to;
} jp_leg;

jampa_call *jp_leg_begin(jp_leg *leg, jampa_call *outer, double from, double to);

/* Hands the leg's message to the outer call, and returns `status`. */
jampa_status jp_leg_end(const jp_leg *leg, jampa_status status);

/* One item of a loop. Its `call` is its own, for messages, progress and inner loops. `worker` is
 * below jp_workers(), and no two items hold the same one at once, so it can index scratch space. */
typedef jampa_status (*jp_item)(size_t index, int worker, void *data, jampa_call *call);

int jp_workers(size_t count, const jampa_call *call);

/* Runs the items on the call's threads, and stops at the first with no result. Returns the worst
 * status, with the message of its first item. A lone item keeps the threads for its inner loops.
 * BLAS stays on one thread inside, since its threads would change the last bits. */
jampa_status jp_for_each(size_t count, jp_item item, void *data, jampa_call *call);

#endif
