/* A gnuplot process, with no shell. It reads commands from a pipe and draws into a nameless file,
 * so it never sees a path, and a failed write of the picture is ours to notice. */
#ifndef CLI_GNUPLOT_H
#define CLI_GNUPLOT_H

#include <jampa/figure.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t process;
    FILE *commands, *picture, *messages;
} gnuplot;

/* Call before the work: a wrong ending or a missing gnuplot is then found early, and it loads
 * meanwhile. */
jampa_status gnuplot_start(gnuplot *drawer, const char *path);

jampa_status gnuplot_save(gnuplot *drawer, const jampa_figure *figure, const char *path);

/* Frees it, in any state. */
void gnuplot_stop(gnuplot *drawer);

/* script.c: the gnuplot commands that draw a figure in the format of `path`. */
void write_script(FILE *stream, const jampa_figure *figure, const char *path);
const char *terminal_for(const char *path); /* null if it names no picture */

/* fonts.c, for a code beyond ASCII. Also true where fontconfig's fc-list cannot be asked. Not for
 * several threads at once. */
bool some_font_has(int32_t code);

#endif
