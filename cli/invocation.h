/* One command line: the request that it makes of the library, and where the report goes. It lasts
 * as long as the process, so nothing in it is freed. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "complain.h"
#include "output/table.h"
#include "plot/gnuplot.h"

typedef struct {
    const jampa_option *at[JAMPA_MAX_OPTIONS + 1]; /* ends with null */
} option_list;

typedef struct {
    const char *path;
    const char *array; /* null for what --features says */
} input;

typedef struct {
    jampa_request request; /* first, so that a callback can find the rest */
    option_list options;   /* in the order of the request's arguments */
    const char *rows_path, *plot_path;
    table_format format;
    const char **files;
    size_t file_count;
    input *inputs;
    jampa_loader loader;
    table table;
    gnuplot drawer;
} invocation;

/* arguments.c */

/* The command's own options, then those that the program adds. Idle ones are in no help. */
option_list options_of(const jampa_command *command, bool with_idle);
/* The library's commands, then `manual`. Null past the last. */
const jampa_command *command_at(size_t index);

jampa_status read_arguments(invocation *run, int count, const char **words);
/* As given, or the default, or null. */
const char *argument_text(const invocation *run, const char *name);
/* Of an option that takes a single number or word. */
double argument_number(const invocation *run, const char *name, double otherwise);

/* inputs.c: the data files, or the arrays that --layers names, and lists of numbers in files. */
jampa_status prepare_inputs(invocation *run, jampa_call *call);

/* outputs.c */

/* Refuses files that cannot be written or drawn, before the work starts. */
jampa_status prepare_outputs(invocation *run);
/* Takes the command's status, and returns the run's. `report` may be null. */
jampa_status finish_outputs(invocation *run, jampa_report *report, jampa_status status);

#endif
