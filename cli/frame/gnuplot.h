/* A gnuplot process, with no shell. It reads commands from a pipe and draws into memory, so it
 * never sees a path, and a failed write of the picture is ours to notice. */
#ifndef CLI_GNUPLOT_H
#define CLI_GNUPLOT_H

#include <jampa/common.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t process;
    FILE *commands, *picture, *messages;
} gnuplot;

/* Call before the work: a missing gnuplot is then found early, and it loads meanwhile. */
jampa_status gnuplot_start(gnuplot *drawer);

/* Ends the commands, and writes the picture. */
jampa_status gnuplot_save(gnuplot *drawer, const char *path);

/* Frees it, in any state. */
void gnuplot_stop(gnuplot *drawer);

#endif
