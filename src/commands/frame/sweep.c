#include "commands/frame/sweep.h"

#include <stdlib.h>

/* Enough rows for many threads, and few enough to see them arrive. No result depends on it. */
enum { WATCHED_BATCH = 256, UNWATCHED_BATCH = 4096, LISTINGS_A_BATCH = 32 };

static void *result_at(const jp_sweep *job, size_t index) {
    return job->batch.results + index * job->batch.result_size;
}

static jampa_status *row_status(const jp_sweep *job, size_t index) {
    return (jampa_status *)((char *)result_at(job, index) + job->status_offset);
}

static void describe(jp_run *run, jp_sweep *job, size_t first) {
    size_t left = run->rows - first;
    job->batch.count = left < job->rows_a_call ? left : job->rows_a_call;
    for (size_t i = 0; i < job->batch.count; i++) {
        run->row = first + i;
        job->describe(run, job->batch.options + i * job->batch.options_size);
        *row_status(job, i) = JAMPA_CANCELLED;
    }
}

static jampa_status compute_here(const jampa_batch *batch, jampa_call *call) {
    return batch->compute(batch->count, batch->options, batch->results, call);
}

static bool cancel_at_once(double fraction, void *user) {
    (void)fraction;
    (void)user;
    return false;
}

/* The library checks a call's rows before it starts, so a cancelled call is a check alone. */
static jampa_status check_batches(jp_run *run, jp_sweep *job) {
    jampa_call check = {.threads = 1, .progress = cancel_at_once};
    for (size_t first = 0; first < run->rows; first += job->rows_a_call) {
        describe(run, job, first);
        if (compute_here(&job->batch, &check) == JAMPA_BAD_INPUT) {
            return JP_REFUSE(run, "%s", check.message);
        }
    }
    return JAMPA_OK;
}

/* Starts the message with the swept values of run->row. */
static void name_row(jp_run *run, jampa_call *call) {
    const char *place = "";
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        if (jp_is_swept(each)) {
            place = jp_format(run, "%s --%s %s", place, each->declared->name,
                              jp_cell_text(run, jp_argument_cell(run, each)));
        }
    }
    if (*place) {
        (void)jp_fail(call, JAMPA_OK, "%s", jp_format(run, "at%s: %s", place, call->message));
    }
}

static jampa_status run_batch(jp_run *run, jp_sweep *jobs, size_t count, size_t first,
                              jampa_call *call) {
    jampa_status status = JAMPA_OK;
    for (jp_sweep *job = jobs; job < jobs + count; job++) {
        describe(run, job, first);
        jp_progress_part(run, first, job->batch.count, run->rows);
        if (jp_has_result(status)) {
            status = jp_worse(status, (run->request->compute ? run->request->compute
                                                             : compute_here)(&job->batch, call));
        }
    }
    bool named = status == JAMPA_OK || status == JAMPA_CANCELLED;
    for (size_t i = 0; i < jobs->batch.count && status != JAMPA_BAD_INPUT; i++) {
        run->row = first + i;
        jampa_status own = JAMPA_OK;
        for (const jp_sweep *job = jobs; job < jobs + count; job++) {
            own = jp_worse(own, *row_status(job, i));
        }
        if (!named && own == status) {
            name_row(run, call);
            named = true;
        }
        for (const jp_sweep *job = jobs; job < jobs + count && jp_has_result(own); job++) {
            job->report(run, result_at(job, i));
        }
        if (jp_has_result(own) && !run->report.layout->listing) {
            jp_end_row(run);
        }
    }
    return jp_worse(status, jp_flush_rows(run));
}

jampa_status jp_list_rows(jp_run *run, jp_lister *list) {
    jampa_status worst = JAMPA_OK;
    for (run->row = 0; run->row < run->rows && jp_has_result(worst); run->row++) {
        jampa_call call = run->call;
        jp_progress_part(run, run->row, 1, run->rows);
        worst = jp_keep_worst(run, worst, list(run, &call), &call);
        /* Rows that are written together line up. */
        worst = (run->row + 1) % LISTINGS_A_BATCH ? worst : jp_worse(worst, jp_flush_rows(run));
    }
    return worst;
}

/* Two listings cannot be had at once. */
static jampa_status begin_chosen_rows(jp_run *run) {
    const jampa_layout *chosen = *run->command->layouts;
    for (const jampa_layout *const *each = run->command->layouts + 1; *each; each++) {
        if (chosen->listing && chosen->option &&
            jp_arg_conflict(run, chosen->option, (*each)->option)) {
            return JAMPA_BAD_INPUT;
        }
        chosen = jp_arg_given(run, (*each)->option) ? *each : chosen;
    }
    return jp_begin_rows(run, chosen);
}

/* A lone batch needs no check beforehand, since its call is one. */
static jampa_status prepare(jp_run *run, jp_sweep *job, bool lists) {
    size_t usual = run->request->take_rows ? WATCHED_BATCH : UNWATCHED_BATCH;
    size_t most = job->rows_a_call ? job->rows_a_call : usual;
    job->rows_a_call = run->rows < most ? run->rows : most;
    job->batch.options = calloc(job->rows_a_call + 1, job->batch.options_size);
    job->batch.results = calloc(job->rows_a_call + 1, job->batch.result_size);
    if (!job->batch.options || !job->batch.results) {
        return JAMPA_NO_MEMORY;
    }
    return lists || run->rows > most ? check_batches(run, job) : JAMPA_OK;
}

jampa_status jp_run_sweeps(jp_run *run, jp_sweep *jobs, size_t count) {
    jampa_status worst = begin_chosen_rows(run);
    bool lists = worst == JAMPA_OK && jobs->list && run->report.layout->listing;
    for (jp_sweep *job = jobs; job < jobs + count && worst == JAMPA_OK; job++) {
        worst = prepare(run, job, lists);
    }
    for (size_t first = 0; !lists && first < run->rows && jp_has_result(worst);
         first += jobs->rows_a_call) {
        jampa_call call = run->call;
        worst = jp_keep_worst(run, worst, run_batch(run, jobs, count, first, &call), &call);
    }
    for (jp_sweep *job = jobs; job < jobs + count; job++) {
        free(job->batch.options);
        free(job->batch.results);
    }
    return lists && worst == JAMPA_OK ? jp_list_rows(run, jobs->list) : worst;
}
