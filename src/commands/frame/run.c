/* Running a command, and the memory, words and progress of a run. */
#include "commands/frame/run.h"
#include "platform/plain_locale.h"

#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct jp_allocation {
    struct jp_allocation *next;
    alignas(max_align_t) char bytes[];
} allocation;

void *jp_allocate(jp_run *run, size_t count, size_t size) {
    bool fits = size == 0 || count < SIZE_MAX / 2 / size;
    allocation *made = fits ? calloc(1, sizeof *made + count * size) : NULL;
    if (!made) {
        run->out_of_memory = true;
        return NULL;
    }
    made->next = run->allocations;
    run->allocations = made;
    return made->bytes;
}

const char *jp_format(jp_run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = jp_allocate(run, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, text ? size : 0, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

/* A line break inside it would pass for its end, so it is spelled out. */
static void append_line(jp_run *run, const char **lines, const char *line) {
    size_t used = *lines ? strlen(*lines) : 0;
    char *longer = realloc((char *)*lines, used + 2 * strlen(line) + sizeof "\n");
    if (!longer) {
        run->out_of_memory = true;
        return;
    }
    for (; *line; line++) {
        if (*line == '\n') {
            longer[used++] = '\\';
        }
        longer[used++] = *line == '\n' ? 'n' : *line;
    }
    memcpy(longer + used, "\n", sizeof "\n");
    *lines = longer;
}

void jp_note(jp_run *run, const char *line) {
    const char *notes = run->report.notes;
    for (const char *at = notes; at && (at = strstr(at, line)) && *at; at++) {
        if ((at == notes || at[-1] == '\n') && at[strlen(line)] == '\n') {
            return;
        }
    }
    append_line(run, &run->report.notes, line);
    if (run->request->take_note && !jp_arg_given(run, "quiet")) {
        run->request->take_note(run->request, line);
    }
}

void jp_remark(jp_run *run, const char *paragraph) {
    append_line(run, &run->report.remarks, paragraph);
}

void jp_progress_part(jp_run *run, size_t done, size_t count, size_t total) {
    run->progress_from = (double)done / (double)total;
    run->progress_share = (double)count / (double)total;
}

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The library reports very often, and a front that heard every report would cost more than the
 * work. Even the clock is 3% of a closed-form row, so it is spared while reports come fast. */
static bool is_time_to_tell(jp_run *run) {
    enum { SKIPPED_WHEN_RAPID = 15 };
    const double rapid_seconds = 1e-3, report_seconds = 0.1;
    if (run->reports_to_skip-- > 0) {
        return false;
    }
    double time = now();
    run->reports_to_skip = time < run->last_look + rapid_seconds ? SKIPPED_WHEN_RAPID : 0;
    run->last_look = time;
    return time >= run->last_told + report_seconds;
}

static bool tell_progress(jp_run *run, double done) {
    static const char filled[] = "==============================";
    const int length = sizeof filled - 1;
    const double first_bar_seconds = 1, enough_to_forecast = 0.02;
    double seconds = run->last_look - run->started;
    char line[128] = "";
    if (seconds >= first_bar_seconds && !jp_arg_given(run, "quiet")) {
        (void)snprintf(line, sizeof line,
                       done > enough_to_forecast ? "[%-*.*s] %3.0f%%  %.0f s, about %.0f s left"
                                                 : "[%-*.*s] %3.0f%%  %.0f s",
                       length, (int)(done * length), filled, floor(100 * done), seconds,
                       ceil(seconds * (1 - done) / done));
    }
    bool carries_on = run->request->take_progress(run->request, line);
    run->last_told = now();
    return carries_on;
}

/* A front's refusal holds, however often the library asks again. */
static bool report_progress(double fraction, void *user) {
    jp_run *run = user;
    double done = run->progress_from + run->progress_share * fraction;
    if (run->request->take_progress && !run->is_cancelled && is_time_to_tell(run)) {
        run->is_cancelled = !tell_progress(run, fmin(1, fmax(0, done)));
    }
    return !run->is_cancelled && jp_carry_on(run->outer, done);
}

jampa_status jp_keep_worst(jp_run *run, jampa_status worst, jampa_status status,
                           const jampa_call *call) {
    if (status > worst) {
        memcpy(run->call.message, call->message, sizeof call->message);
    }
    return jp_worse(worst, status);
}

static jampa_status execute(jp_run *run) {
    jampa_status status = jp_read_arguments(run);
    if (status) {
        return status;
    }
    if (jp_arg_given(run, "threads")) {
        run->call.threads = jp_arg_int(run, "threads");
    }
    status = run->command->run(run);
    run->row = run->rows;
    return run->sheet ? jp_worse(status, jp_flush_rows(run)) : status;
}

jampa_status jampa_run_command(const jampa_request *request, jampa_report **report,
                               jampa_call *call) {
    jp_run *run = calloc(1, sizeof *run);
    *report = (jampa_report *)run;
    if (!run) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    run->command = request->command;
    run->subject = request->command->subject;
    run->request = request;
    run->outer = call;
    run->progress_share = 1;
    run->started = run->last_told = now();
    run->call.threads = call ? call->threads : 0;
    run->call.progress = report_progress;
    run->call.user = run;
    locale_t before = jp_use_plain_locale();
    jampa_status status = execute(run);
    (void)uselocale(before);
    run->request = NULL;
    status = run->is_cancelled ? jp_worse(status, JAMPA_CANCELLED) : status;
    if (run->out_of_memory) {
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    const char *cause = run->call.message[0] ? run->call.message : jampa_status_name(status);
    return status ? jp_fail(call, status, "%s", cause) : status;
}

void jampa_report_free(jampa_report *report) {
    jp_run *run = (jp_run *)report;
    if (!run) {
        return;
    }
    for (jampa_sheet *sheet = report->sheets; sheet; sheet = sheet->next) {
        free(sheet->cells);
        free(sheet->rows);
    }
    for (jampa_figure *figure = report->figures; figure; figure = figure->next) {
        for (jampa_series *series = figure->series; series; series = series->next) {
            free(series->points);
        }
        free((void *)figure->x.categories);
        free((void *)figure->y.categories);
    }
    free((char *)report->notes);
    free((char *)report->remarks);
    for (allocation *each = run->allocations, *next = NULL; each; each = next) {
        next = each->next;
        free(each);
    }
    free(run);
}
