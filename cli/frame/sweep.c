#include "frame/sweep.h"

#include "frame/numeral.h"
#include "frame/progress.h"
#include "frame/ranks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    invocation *run;
    const sweep *job;
    const void *context;
    size_t capacity;
    char *options, *results;
} batch;

static jampa_status *row_status(const batch *rows, size_t index) {
    return (jampa_status *)(rows->results + index * rows->job->result_size +
                            rows->job->status_offset);
}

/* Returns how many rows the batch that starts at `first` has. */
static size_t describe(batch *rows, size_t first) {
    size_t left = rows->run->rows - first, count = left < rows->capacity ? left : rows->capacity;
    for (size_t i = 0; i < count; i++) {
        rows->run->row = first + i;
        rows->job->describe(rows->run, rows->context, rows->options + i * rows->job->options_size);
        *row_status(rows, i) = JAMPA_CANCELLED;
    }
    return count;
}

static bool cancel_at_once(double fraction, void *user) {
    (void)fraction;
    (void)user;
    return false;
}

/* The library checks a call's rows before it starts, so a cancelled call is a check alone. */
static jampa_status check_batches(batch *rows) {
    jampa_call check = {.threads = 1, .progress = cancel_at_once};
    for (size_t first = 0; first < rows->run->rows; first += rows->capacity) {
        size_t count = describe(rows, first);
        if (rows->job->compute(count, rows->options, rows->results, &check) == JAMPA_BAD_INPUT) {
            return complain(JAMPA_BAD_INPUT, "%s", check.message);
        }
    }
    return JAMPA_OK;
}

/* Starts the message with the swept values of run->row. */
static void name_row(const invocation *run, jampa_call *call) {
    char place[JAMPA_MESSAGE_SIZE] = "";
    for (const argument *each = run->arguments; each < run->arguments + run->argument_count;
         each++) {
        if (each->list.count > 1) {
            double value = argument_value(each, run->row);
            const char *name = option_word(each->declared, value);
            numeral number = exact_numeral(value);
            size_t used = strlen(place);
            (void)snprintf(place + used, sizeof place - used, " --%s %s", each->declared->name,
                           name ? name : number.text);
        }
    }
    char *message = NULL;
    if (place[0] && asprintf(&message, "at%s: %s", place, call->message) > 0) {
        (void)snprintf(call->message, sizeof call->message, "%s", message);
        free(message);
    }
}

static jampa_status run_batch(batch *rows, size_t first, jampa_call *call) {
    invocation *run = rows->run;
    size_t count = describe(rows, first);
    progress_stage(first, count, run->rows);
    jampa_status status = ranks_compute(rows->job, count, rows->options, rows->results, call);
    bool named = status == JAMPA_OK || status == JAMPA_CANCELLED;
    for (size_t i = 0; i < count && status != JAMPA_BAD_INPUT; i++) {
        run->row = first + i;
        if (!named && *row_status(rows, i) == status) {
            name_row(run, call);
            named = true;
        }
        if (has_result(*row_status(rows, i))) {
            rows->job->report(run, rows->options + i * rows->job->options_size,
                              rows->results + i * rows->job->result_size);
        }
    }
    return worse(status, flush_rows(run));
}

static jampa_status run_batches(batch *rows) {
    invocation *run = rows->run;
    jampa_status worst = JAMPA_OK;
    for (size_t first = 0; first < run->rows && has_result(worst); first += rows->capacity) {
        jampa_call call = run->call;
        jampa_status status = run_batch(rows, first, &call);
        worst = ranks_agree(keep_worst(run, worst, status, &call));
    }
    return worst;
}

static jampa_status with_batch(invocation *run, const sweep *job, const void *context,
                               jampa_status (*use)(batch *rows)) {
    size_t most = job->batch ? job->batch : USUAL_BATCH;
    batch rows = {run, job, context, .capacity = run->rows < most ? run->rows : most};
    rows.options = calloc(rows.capacity, job->options_size);
    rows.results = calloc(rows.capacity, job->result_size);
    bool ready = rows.options && rows.results;
    jampa_status status = ranks_agree(ready ? JAMPA_OK : out_of_memory());
    status = status || !ready ? status : use(&rows);
    free(rows.options);
    free(rows.results);
    return status;
}

jampa_status check_sweep(invocation *run, const sweep *job, const void *context) {
    return with_batch(run, job, context, check_batches);
}

jampa_status run_sweep(invocation *run, const layout *shape, const sweep *job,
                       const void *context) {
    jampa_status status = check_sweep(run, job, context);
    status = status ? status : begin_rows(run, shape);
    return status ? status : with_batch(run, job, context, run_batches);
}
