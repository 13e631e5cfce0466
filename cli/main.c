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

static jampa_status find_command(const char *name, const jampa_command **found) {
    for (size_t i = 0; (*found = command_at(i)); i++) {
        if (is((*found)->name, name)) {
            return JAMPA_OK;
        }
    }
    (void)complain(JAMPA_BAD_INPUT, "'%s' is not a command; 'jampa --help' lists them", name);
    return JAMPA_BAD_INPUT;
}

static jampa_status describe(const char *name) {
    const jampa_command *found = NULL;
    jampa_status status = name ? find_command(name, &found) : JAMPA_OK;
    if (found) {
        write_help(found);
    } else if (!name) {
        write_overview();
    }
    return status;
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
    if (is(words[0], "--help") || is(words[0], "-h") || is(words[0], "help")) {
        return describe(words[1]);
    }
    if (is(words[0], "--version")) {
        (void)printf("jampa %s\n", jampa_version());
        return JAMPA_OK;
    }
    static invocation run;
    jampa_status status = find_command(words[0], &run.request.command);
    status = status ? status : read_arguments(&run, count, words);
    return status ? status : argument_text(&run, "help") ? describe(words[0]) : execute(&run);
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
