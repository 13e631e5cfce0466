/* The progress line. */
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

#endif
