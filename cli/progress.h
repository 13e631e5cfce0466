/* The progress line and the notes, on standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <jampa/command.h>

/* A request's take_progress. The line shows on a terminal only. */
bool progress_show(const jampa_request *request, const char *line);

/* Call before writing to the terminal. */
void progress_clear(void);

/* A note waits for the first rows or for a second, so that a refusal stays one line. */
void progress_note(const jampa_request *request, const char *line);
void progress_release_notes(bool shows);

#endif
