/* One run of a command: its arguments, and the rows that it makes.
 *
 * A command whose rows come from a *_sweep call needs only jp_run_sweep(). Any other does
 *
 *     status = jp_begin_rows(run, &layout);
 *     for (run->row = 0; run->row < run->rows; run->row++) {
 *         … jp_arg_number(run, "margin") … a library call with &run->call …
 *         jp_put_estimate(run->sheet, "alpha_c", value, error); … jp_end_row(run);
 *     }
 *
 * and returns the worst status. If memory runs out in a call that returns no status, the run
 * fails at its end. */
#ifndef JP_RUN_H
#define JP_RUN_H

#include "numerics/defaults.h"
#include "numerics/task.h"

#include <jampa/jampa.h>

/* For declarations: OPTIONS(&jp_seed_option, &(jampa_option){…}), COLUMNS({"key", …}, …). */
#define OPTIONS(...) ((const jampa_option *const[]){__VA_ARGS__, NULL})
#define LAYOUTS(...) ((const jampa_layout *const[]){__VA_ARGS__, NULL})
#define COLUMNS(...) ((const jampa_column[]){__VA_ARGS__, {0}})
#define EXAMPLES(...) ((const jampa_example[]){__VA_ARGS__, {0}})
#define WORDS(...) ((const jampa_word[]){__VA_ARGS__, {0}})

/* A default. One that the typed call has too is named in numerics/defaults.h. */
#define USUAL(value) (&(const double){value})
/* Such a name's number, for a help. */
#define TEXT_OF(name) QUOTED(name)
#define QUOTED(text) #text

typedef struct {
    const jampa_option *declared;
    bool given;
    jampa_argument is; /* with the values that its text or its default stands for */
    size_t stride;     /* rows between one value and the next */
    int column;        /* in the rows, or -1 */
    jampa_cell cell;   /* for that column, if it is the same in every row */
} jp_argument;

typedef struct jampa_run {
    jampa_report report;
    const jampa_command *command;
    const jampa_request *request; /* only until the command returns */
    size_t rows;                  /* combinations of the swept options */
    size_t row;                   /* the one that jp_arg_number() and jp_end_row() read */
    jampa_call call;              /* for every library call, and for jp_fail() */
    jampa_sheet *sheet;           /* the rows, once they have begun */
    const char *subject;          /* starts a figure's title; the command's by default */

    /* The models of all the rows, as read by options/glass.h and options/constraint.h. */
    jampa_mixture *mixtures;
    jampa_kernel *kernels;
    jampa_set *allowed;
    jampa_patterns patterns;

    /* The frame's own. */
    jp_argument *arguments;
    size_t argument_count, omitted_count, rows_taken;
    jampa_call *outer;
    double progress_from, progress_share, started, last_look, last_told;
    int reports_to_skip;
    struct jp_allocation *allocations;
    const char *omitted[JAMPA_MAX_COLUMNS];
    bool out_of_memory, is_cancelled;
} jp_run;

/* ---- run.c ---- */

#define JP_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

/* Zeros that last as long as the report, so that a command need free nothing. May be null. */
void *jp_allocate(jp_run *run, size_t count, size_t size);
/* Text that lasts as long. Empty if memory ran out. */
const char *jp_format(jp_run *run, const char *format, ...) JP_PRINTF(2);

/* Bad input: name the cause, then the fix. Python shows "--some-option" as "some_option". */
#define JP_REFUSE(run, ...) (jp_fail(&(run)->call, JAMPA_BAD_INPUT, __VA_ARGS__), JAMPA_BAD_INPUT)

/* One line about the run, such as what was left out. It is not said twice. */
void jp_note(jp_run *run, const char *line);
/* A paragraph under the table. CSV and JSON leave it out. */
void jp_remark(jp_run *run, const char *paragraph);

/* The next library call is `count` of `total` equal parts of the work, after `done` of them. */
void jp_progress_part(jp_run *run, size_t done, size_t count, size_t total);
/* For a loop of calls, each on a copy of run->call: the worse status, whose message it keeps. */
jampa_status jp_keep_worst(jp_run *run, jampa_status worst, jampa_status status,
                           const jampa_call *call);

/* ---- arguments.c. An option that the command does not declare counts as not given. ---- */

jampa_status jp_read_arguments(jp_run *run);

/* All its values, or its function. */
const jampa_argument *jp_arg(const jp_run *run, const char *name);
bool jp_arg_given(const jp_run *run, const char *name);
/* This row's text, or the default, or null. */
const char *jp_arg_text(const jp_run *run, const char *name);
/* This row's value, or the default, or NaN. A word gives its value. */
double jp_arg_number(const jp_run *run, const char *name);
/* The same, with 0 for NaN. */
int jp_arg_int(const jp_run *run, const char *name);
/* How many of its values are this one. */
size_t jp_arg_matches(const jp_run *run, const char *name, double value);
/* The place of this row's value in the option's list. */
size_t jp_arg_index(const jp_run *run, const char *name);
/* Gives an option this text, as if the user had. Call it before the rows begin. */
jampa_status jp_arg_supply(jp_run *run, const char *name, const char *text);
/* Refuses the two together. */
jampa_status jp_arg_conflict(jp_run *run, const char *one, const char *other);

/* This row's value as a cell, which is unset if the option has none. */
jampa_cell jp_argument_cell(const jp_run *run, const jp_argument *argument);

static inline bool jp_is_swept(const jp_argument *argument) {
    return argument->is.count > 1 && argument->declared->kind != JAMPA_OPTION_LIST;
}

static inline const char *jp_option_key(const jampa_option *option) {
    return option->key ? option->key : option->name;
}

/* ---- values.c ---- */

/* The word for a value, or null. */
const char *jp_option_word(const jampa_option *option, double value);
jampa_status jp_check_value(const jampa_option *option, double value, jampa_call *call);

/* ---- sheet.c. A cell left unset, or set to NaN, is unknown. A key with no column is passed over,
 * and so is a null sheet. ---- */

/* Drops a column from the rows and the sheets that are yet to begin. */
void jp_leave_out(jp_run *run, const char *key);
jampa_status jp_begin_rows(jp_run *run, const jampa_layout *layout);
/* Ends a row of the answer, or of one of the layout's parts. */
void jp_end_row(jp_run *run);
void jp_end_part(jp_run *run, const char *part);
/* Hands over the rows so far. Stop the work if it fails. */
jampa_status jp_flush_rows(jp_run *run);

/* After the rows have begun: a further sheet. `columns` must last as long as the report. */
jampa_sheet *jp_add_sheet(jp_run *run, const char *name, const jampa_column *columns);
void jp_end_sheet_row(jampa_sheet *sheet);
/* Room for an array, which is zeros, or null. With a rank of 0 it is one number. */
double *jp_add_block(jp_run *run, const char *name, size_t rank, const size_t *shape);

/* A number with no error, such as an input. A table shows all of it. */
void jp_put_exact(jampa_sheet *sheet, const char *key, double value);
/* A table shows the digits that an absolute error leaves sure; two after a ~ if that is NaN. */
void jp_put_estimate(jampa_sheet *sheet, const char *key, double value, double error);
/* The same, and the error in a column of its own. */
void jp_put_with_error(jampa_sheet *sheet, const char *key, const char *error_key, double value,
                       double error);
/* A mean of samples. A table shows it as 24.17 ± 0.13, and a figure with an error bar. */
void jp_put_sampled(jampa_sheet *sheet, const char *key, const char *error_key, double value,
                    double std_error);
/* The error itself. A table shows two digits. */
void jp_put_error(jampa_sheet *sheet, const char *key, double error);
void jp_put_integer(jampa_sheet *sheet, const char *key, long long value);
void jp_put_bool(jampa_sheet *sheet, const char *key, bool value);
/* Any bytes: they are copied, and stay text in a terminal, a spreadsheet and a figure. */
void jp_put_text(jampa_sheet *sheet, const char *key, const char *text);
/* One of the library's own words, which needs no copy. */
void jp_put_word(jampa_sheet *sheet, const char *key, const char *word);

/* As a table shows it, but empty if it is unknown. */
const char *jp_cell_text(jp_run *run, jampa_cell cell);
/* A column's place, or -1. */
int jp_column_index(const jampa_sheet *sheet, const char *key);

#endif
