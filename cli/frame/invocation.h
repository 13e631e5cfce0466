/* One run of a command: its arguments, and the rows and plot that it makes.
 *
 * A command whose rows come from a *_sweep call needs only run_sweep(). Any other does
 *
 *     status = begin_rows(run, &layout);
 *     for (run->row = 0; run->row < run->rows; run->row++) {   // if it has swept options
 *         … arg_number(run, "margin") … a library call with &run->call …
 *         put_text(run->table, "class", name); put_estimate(run->table, …); end_row(run);
 *     }
 *
 * and returns the worst status. The frame closes the output and draws the plot. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "frame/command.h"
#include "frame/complain.h"

enum { MAX_OPTIONS = 40 };

typedef struct {
    const option *declared;
    bool given;
    char *text; /* as given */
    value_list list;
    size_t stride; /* rows between one value and the next */
} argument;

struct invocation {
    const command *command;
    argument arguments[MAX_OPTIONS];
    size_t argument_count;
    char **files;
    size_t file_count;
    size_t rows; /* combinations of the swept options */
    size_t row;  /* the one that arg_number() and end_row() read */
    /* Threads, progress and Ctrl-C, for every library call. See progress_stage(). */
    jampa_call call;
    const layout *layout;
    table *table;
    figure *figure; /* null without --plot */
};

/* arguments.c */
jampa_status read_arguments(invocation *run, int count, const char **words);
void free_arguments(invocation *run);

/* An option that the command does not declare counts as not given. */
bool arg_given(const invocation *run, const char *name);
/* As given, or the default, or null. */
const char *arg_text(const invocation *run, const char *name);
/* This row's value, or the default, or NaN. A word gives its value. */
double arg_number(const invocation *run, const char *name);
/* The same, with 0 for NaN. */
int arg_int(const invocation *run, const char *name);
/* The place of this row's value in the option's list, and that list. */
size_t arg_index(const invocation *run, const char *name);
const value_list *arg_values(const invocation *run, const char *name);
/* Gives an option this text, as if the user had. Call it before the rows begin. */
jampa_status arg_supply(invocation *run, const char *name, const char *text);
/* A complaint if both are given. */
jampa_status arg_conflict(const invocation *run, const char *one, const char *other);

static inline double argument_value(const argument *swept, size_t row) {
    return swept->list.values[row / swept->stride % swept->list.count];
}

/* rows.c */
/* Refuses files that cannot be written or drawn, before the work starts. */
jampa_status prepare_outputs(invocation *run);
jampa_status begin_rows(invocation *run, const layout *shape);
/* Rows wait, so that a table's columns line up, until flush_rows() or the end. */
void end_row(invocation *run);
/* Stop the work if it fails. */
jampa_status flush_rows(invocation *run);
/* For a loop of calls, each on a copy of run->call: the worse status, whose message it keeps. */
jampa_status keep_worst(invocation *run, jampa_status worst, jampa_status status,
                        const jampa_call *call);
/* Takes the command's status, and returns the run's. */
jampa_status finish_outputs(invocation *run, jampa_status status);

/* chart.c */
jampa_status chart_begin(invocation *run);
void chart_row(invocation *run);
/* For a figure filled by hand: these append to the name of a series. `symbol` may be null, and so
 * may `along`, the one swept option to leave out. */
enum { NAME_SIZE = 256 };
void add_to_name(char name[NAME_SIZE], const char *symbol, const char *value);
void name_swept(const invocation *run, const char *along, char name[NAME_SIZE]);

#endif
