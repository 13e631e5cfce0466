/* Picks the command, runs it, and turns its status into one line and an exit code. */
#include "interrupts.h"
#include "invocation.h"
#include "manual/manual.h"
#include "output/safe_file.h"
#include "output/text.h"
#include "progress.h"
#include "ranks/ranks.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 2 };

static bool is(const char *text, const char *name) {
    return strcmp(text, name) == 0;
}

/* Null, with a complaint, if there is none. */
static const jampa_command *find_command(const char *name) {
    for (size_t i = 0; command_at(i); i++) {
        if (is(command_at(i)->name, name)) {
            return command_at(i);
        }
    }
    (void)complain(JAMPA_BAD_INPUT, "'%s' is not a command; 'jampa --help' lists them", name);
    return NULL;
}

static jampa_status execute(invocation *run) {
    if (run->request.command == &manual_command) {
        write_manual(run);
        return JAMPA_OK;
    }
    jampa_call call = {.progress = carry_on};
    jampa_report *report = NULL;
    run->request.take_note = ranks_is_writer() ? progress_note : NULL;
    run->request.take_progress = ranks_is_writer() ? progress_show : NULL;
    run->request.compute = ranks_compute;
    jampa_status status = prepare_outputs(run);
    status = status ? status : prepare_inputs(run, &call);
    status = status ? status : jampa_run_command(&run->request, &report, &call);
    progress_clear();
    progress_release_notes(has_result(status));
    if (!has_result(status) && status != JAMPA_CANCELLED && call.message[0]) {
        (void)complain(status, "%s", call.message);
    }
    status = finish_outputs(run, report, status);
    jampa_report_free(report);
    return status ? complain(status, "%s", call.message) : status;
}

static jampa_status dispatch(int count, const char **words) {
    if (count == 0) {
        return complain(JAMPA_BAD_INPUT, "no command; 'jampa --help' lists them");
    }
    bool wants_help = is(words[0], "--help") || is(words[0], "-h") || is(words[0], "help");
    if (wants_help && count == 1) {
        write_overview();
        return JAMPA_OK;
    }
    if (is(words[0], "--version")) {
        (void)printf("jampa %s\n", jampa_version());
        return JAMPA_OK;
    }
    static invocation run;
    if (!(run.request.command = find_command(words[wants_help ? 1 : 0]))) {
        return JAMPA_BAD_INPUT;
    }
    jampa_status status = wants_help ? JAMPA_OK : read_arguments(&run, count, words);
    if (status == JAMPA_OK && (wants_help || argument_text(&run, "help"))) {
        write_help(run.request.command);
        return JAMPA_OK;
    }
    return status ? status : execute(&run);
}

static void explain(void) {
    const char *cause = stopping_signal() || !complaint() ? "interrupted" : complaint();
    char *line = legible(cause, true);
    (void)fprintf(stderr, "jampa: %s", line ? line : "out of memory");
    if (kept_partial_file()) {
        (void)fprintf(stderr, "; the rows so far are in %s", kept_partial_file());
    }
    (void)fputc('\n', stderr);
    free(line);
}

int main(int argc, char **argv) {
    ranks_start();
    jampa_status status = dispatch(argc - 1, (const char **)argv + 1);
    if (status == JAMPA_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = complain(JAMPA_FAILED, "cannot write the output: %s", strerror(errno));
    }
    /* A reader that has seen enough, such as head, is no fault to report. */
    if (status && ranks_is_writer() && stopping_signal() != SIGPIPE) {
        explain();
    }
    ranks_finish();
    if (stopping_signal()) {
        obey_signal();
    }
    return status == JAMPA_OK          ? EXIT_SUCCESS
           : status == JAMPA_BAD_INPUT ? EXIT_BAD_INPUT
                                       : EXIT_FAILURE;
}
