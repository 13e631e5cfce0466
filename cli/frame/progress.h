/* The progress line, and the signals that end a run early. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <jampa/common.h>

/* Progress shows on a terminal only, once the work passes a second. */
void progress_start(const char *title, bool quiet);

/* The next library call is `count` of `total` equal parts of the work, after `done` of them. */
void progress_stage(size_t done, size_t count, size_t total);

/* A jampa_progress. False after Ctrl-C. */
bool progress_report(double fraction, void *unused);

/* Call before writing to the terminal. */
void progress_clear(void);

/* From here on a signal to stop only cancels the work, so that finished rows can be saved. */
void catch_interrupts(void);
void note_closed_pipe(void);

/* The signal that stopped the run, or 0. */
int stopping_signal(void);

/* Ends the process by that signal, so that a shell loop stops too. */
void obey_signal(void);

#endif
