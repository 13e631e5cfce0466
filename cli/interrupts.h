/* The signals that end a run early. */
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

#include <stdbool.h>

/* From here on a signal to stop only cancels the work, so that finished rows can be saved. */
void catch_interrupts(void);
/* A jampa_progress. False after Ctrl-C. */
bool carry_on(double fraction, void *unused);
void note_closed_pipe(void);

/* The signal that stopped the run, or 0. */
int stopping_signal(void);

/* Ends the process by that signal, so that a shell loop stops too. */
void obey_signal(void);

#endif
