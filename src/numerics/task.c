#include "numerics/task.h"

#include "platform/plain_locale.h"

#include "platform/blas.h"
#include "platform/system.h"

#include <gsl/gsl_errno.h>
#include <jampa/threads.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    jampa_status status;
    size_t index;
    jampa_call call;
} outcome;

typedef struct {
    size_t count;
    jp_item item;
    void *data;
    jampa_call *outer;
    int inner_threads;
    bool memory_is_capped;
    atomic_size_t next, done;
    atomic_int busy; /* workers that may hold an item */
    atomic_bool stop, cancelled;
    pthread_mutex_t lock;
    outcome worst;
} loop;

__attribute__((constructor)) static void prepare_libraries(void) {
    /* GSL aborts unless told otherwise. A handler that the program chose stays. */
    gsl_error_handler_t *chosen = gsl_set_error_handler_off();
    if (chosen) {
        gsl_set_error_handler(chosen);
    }
}

jampa_status jp_fail(jampa_call *call, jampa_status status, const char *format, ...) {
    if (call) {
        va_list arguments;
        va_start(arguments, format);
        locale_t before = jp_use_plain_locale();
        (void)vsnprintf(call->message, sizeof call->message, format, arguments);
        (void)uselocale(before);
        va_end(arguments);
    }
    return status;
}

bool jp_carry_on(jampa_call *call, double fraction) {
    return !call || !call->progress || call->progress(fraction, call->user);
}

static bool report_leg(double fraction, void *user) {
    jp_leg *leg = user;
    return jp_carry_on(leg->outer, leg->from + fraction * (leg->to - leg->from));
}

jampa_call *jp_leg_begin(jp_leg *leg, jampa_call *outer, double from, double to) {
    *leg = (jp_leg){
        .call = {.threads = outer ? outer->threads : 0, .progress = report_leg, .user = leg},
        .outer = outer,
        .from = from,
        .to = to};
    return &leg->call;
}

jampa_status jp_leg_end(const jp_leg *leg, jampa_status status) {
    return status == JAMPA_OK ? status : jp_fail(leg->outer, status, "%s", leg->call.message);
}

static int thread_budget(const jampa_call *call) {
    return jampa_thread_count(call ? call->threads : 0);
}

int jp_workers(size_t count, const jampa_call *call) {
    int budget = thread_budget(call);
    return count > (size_t)budget ? budget : count > 0 ? (int)count : 1;
}

static bool still_wanted(double fraction, void *user) {
    (void)fraction;
    return !((loop *)user)->stop;
}

static bool report_to_caller(double fraction, void *user) {
    loop *shared = user;
    if (!shared->stop &&
        !jp_carry_on(shared->outer, ((double)shared->done + fraction) / (double)shared->count)) {
        shared->cancelled = true;
        shared->stop = true;
    }
    return !shared->stop;
}

static outcome work(loop *shared, int worker) {
    outcome worst = {.status = JAMPA_OK};
    jampa_call own = {.threads = shared->inner_threads,
                      .progress = worker == 0 ? report_to_caller : still_wanted,
                      .user = shared};
    int blas_threads = jp_blas_hold_threads();
    for (size_t index; jp_carry_on(&own, 0) && (index = shared->next++) < shared->count;) {
        own.message[0] = '\0';
        jampa_status status = shared->item(index, worker, shared->data, &own);
        shared->done++;
        /* An item that only obeyed the stop must not hide the failure behind it. */
        if (status > worst.status && !(status == JAMPA_CANCELLED && shared->stop)) {
            worst = (outcome){status, index, own};
        }
        if (!jp_has_result(status)) {
            shared->stop = true;
        }
    }
    jp_blas_release_threads(blas_threads);
    return worst;
}

/* Only the calling thread can hear of a cancellation, so it listens until the others finish. It
 * naps only after a wait long enough for a nap not to matter. */
static void listen_while_idle(loop *shared) {
    enum { EAGER_TURNS = 4000, NAP_NANOSECONDS = 100000 };
    for (size_t turn = 0; shared->busy > 0; turn++) {
        if (turn < EAGER_TURNS) {
            (void)sched_yield();
        } else {
            (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        }
        if (!report_to_caller(0, shared)) {
            return;
        }
    }
}

static void run_worker(int worker, void *data) {
    loop *shared = data;
    if (worker > 0 && shared->memory_is_capped && jp_blas_reserve(NULL) != JAMPA_OK) {
        return; /* the others take its share */
    }
    shared->busy++;
    outcome own = work(shared, worker);
    shared->busy--;
    if (worker == 0) {
        listen_while_idle(shared);
    }
    if (own.status != JAMPA_OK) {
        (void)pthread_mutex_lock(&shared->lock);
        if (own.status > shared->worst.status ||
            (own.status == shared->worst.status && own.index < shared->worst.index)) {
            shared->worst = own;
        }
        (void)pthread_mutex_unlock(&shared->lock);
    }
}

jampa_status jp_for_each(size_t count, jp_item item, void *data, jampa_call *call) {
    int workers = jp_workers(count, call);
    bool capped = workers > 1 && jp_memory_is_capped();
    workers = capped ? jp_blas_affordable_threads(workers) : workers;
    loop shared = {.count = count ? count : 1,
                   .item = item,
                   .data = data,
                   .outer = call,
                   .inner_threads = workers == 1 ? thread_budget(call) : 1,
                   .memory_is_capped = capped,
                   .next = count ? 0 : 1,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    jampa_run_threads(workers, run_worker, &shared);
    outcome worst = shared.worst;
    if (shared.cancelled && jp_has_result(worst.status)) {
        worst = (outcome){.status = JAMPA_CANCELLED};
    }
    if (worst.status == JAMPA_OK) {
        return JAMPA_OK;
    }
    return jp_fail(call, worst.status, "%s",
                   worst.call.message[0] ? worst.call.message : jampa_status_name(worst.status));
}
