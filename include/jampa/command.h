/* Lists the commands, and runs any of them. The program jampa and the Python package are both
 * built on this, so an option, a column or a figure is declared in one place.
 *
 * This serves programs that wrap all of jampa, and may change with any release. For one kind of
 * result, the typed calls of the other headers are simpler. */
#ifndef JAMPA_COMMAND_H
#define JAMPA_COMMAND_H

#include <jampa/dataset.h>
#include <jampa/figure.h>
#include <jampa/team.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Declarations. Every list ends with null or with {0}. ---- */

enum { JAMPA_MAX_OPTIONS = 48, JAMPA_MAX_COLUMNS = 64, JAMPA_MAX_CURVES = 5 };

/* A million rows are a few hundred megabytes of JSON; more is a slip in a range. */
enum { JAMPA_MAX_ROWS = 1000000 };

#define JAMPA_MAX_SEED 999999999999999 /* a double holds and prints every seed up to this */

typedef enum jampa_option_kind {
    JAMPA_OPTION_FLAG,
    JAMPA_OPTION_TEXT,     /* one value, commas and all */
    JAMPA_OPTION_FUNCTION, /* the same, or a function of the caller's */
    JAMPA_OPTION_DATA,   /* text that picks from the data, where Python may give the data itself */
    JAMPA_OPTION_FILE,   /* where to write the sheet of the same name */
    JAMPA_OPTION_FOLDER, /* where to write every further sheet, and every figure */
    JAMPA_OPTION_LIST,   /* numbers that are one value together, such as a grid */
    /* The rest take a value, a list or a range, and each combination is one row. */
    JAMPA_OPTION_NUMBERS,
    JAMPA_OPTION_INTEGERS, /* from `least` to `most` */
    JAMPA_OPTION_WORDS
} jampa_option_kind;

typedef struct jampa_word {
    const char *text;
    int value;
} jampa_word;

typedef struct jampa_option {
    const char *name; /* without the dashes */
    jampa_option_kind kind;
    const char *value; /* stands for the value in the help, as "FILE"; made up for words */
    const char *help;
    const double *usual;     /* the default of a number or a word; null if it has none */
    const char *fallback;    /* the default of any other option, as a user would type it */
    const jampa_word *words; /* numeric options may have them too, as "full" */
    double least, most;      /* integers only; `most` 0 stands for INT_MAX */
    bool required;
    bool single;        /* takes no list or range */
    bool sweeps;        /* a text, of which a program may give several, one a row */
    bool reads_file;    /* its text may name a file, which no output may then replace */
    bool files_only;    /* means nothing for data in memory */
    const char *key;    /* its column, if that is not `name` */
    const char *symbol; /* in figures, as "σ"; "" for the bare value. Without one, not in titles. */
} jampa_option;

typedef enum jampa_content {
    JAMPA_HOLDS_REALS,
    JAMPA_HOLDS_INTEGERS,
    JAMPA_HOLDS_BOOLS,
    JAMPA_HOLDS_WORDS,
    JAMPA_HOLDS_LABELS, /* the user's names, as of classes */
    JAMPA_HOLDS_ANY
} jampa_content;

typedef struct jampa_column {
    const char *key; /* a plain word, which no format needs to quote */
    const char *help;
    const char *label; /* on an axis, as "α_{c}"; the key if null */
    jampa_content holds;
    bool unshown;  /* left out of the table for people, as an error that follows its value's ± */
    bool constant; /* in a listing, the same in all rows of one combination */
    const char *with; /* null, or the option without which it is left out */
} jampa_column;

/* How rows become a figure. Rows that differ in a swept option other than x make separate series.
 */
typedef struct jampa_plot {
    const char *x; /* a column, whose text would make categories; null: the longest swept option */
    const char *y[JAMPA_MAX_CURVES];
    const char *group; /* a further column whose values make separate series */
    /* Of y[0], with error bars if it is sampled. The others are lines, but intervals end at y[1].
     */
    jampa_style style;
    jampa_axis x_axis, y_axis; /* their labels are by default those of the columns */
} jampa_plot;

/* One shape of output. A column with an option's key is filled in from that option, unless the
 * command puts something there. A swept option with no column gets one. */
typedef struct jampa_layout {
    const char *name;   /* of its class in Python */
    const char *option; /* the one that selects it; null for the usual layout */
    const jampa_column *columns;
    bool listing;               /* a combination of the options has any number of rows */
    const jampa_column *parts;  /* the kinds of row that come beside the answer, such as controls */
    const jampa_column *extras; /* its further sheets and blocks, for programs */
    const char *remarks;        /* the name under which programs find the report's remarks */
    jampa_plot plot;
} jampa_layout;

typedef struct jampa_example {
    const char *words; /* what follows "jampa " */
    const char *purpose;
} jampa_example;

typedef enum jampa_inputs { JAMPA_NO_DATA, JAMPA_ONE_DATASET, JAMPA_SOME_DATASETS } jampa_inputs;

struct jampa_run;

typedef struct jampa_command {
    const char *name;
    const char *summary;     /* one short line */
    const char *description; /* sentences; "\n" starts a paragraph */
    const char *subject;     /* starts the title of its figures */
    jampa_inputs inputs;
    const jampa_option *const *options; /* the first varies slowest */
    const char *positional;             /* those that Python takes by position, as "margin alpha" */
    const jampa_layout *const *layouts;
    const jampa_example *examples;
    jampa_status (*run)(struct jampa_run *run); /* private */
} jampa_command;

/* Each is null past the last. A command's own options come after those of its data, if it has
 * any, and before `threads` and `quiet`. */
JAMPA_API const jampa_command *jampa_command_at(size_t index);
JAMPA_API const jampa_option *jampa_option_at(const jampa_command *command, size_t index);

/* The numbers that a value, a list or a range stands for. Free them whatever the status. */
JAMPA_API jampa_status jampa_read_values(const jampa_option *option, const char *text,
                                         double **values, size_t *count, jampa_call *call);

/* ---- What a run gives ---- */

typedef enum jampa_cell_kind {
    JAMPA_CELL_UNSET,
    JAMPA_CELL_UNKNOWN,
    JAMPA_CELL_EXACT,    /* has no error, as an input */
    JAMPA_CELL_ESTIMATE, /* with an absolute error */
    JAMPA_CELL_SAMPLED,  /* with a standard error */
    JAMPA_CELL_ERROR,    /* is itself an error */
    JAMPA_CELL_INTEGER,
    JAMPA_CELL_BOOL,
    JAMPA_CELL_TEXT
} jampa_cell_kind;

typedef struct jampa_cell {
    jampa_cell_kind kind;
    double number; /* NaN if it has none */
    union {
        double error;
        const char *text; /* any bytes */
    };
} jampa_cell;

typedef struct jampa_row {
    size_t combination; /* of the swept options */
    const char *part;   /* one of the layout's; null for a row of the answer */
} jampa_row;

typedef struct jampa_sheet {
    struct jampa_sheet *next;
    const char *name; /* "brief" for the table that people see in place of the rows */
    size_t width, count;
    const jampa_column **columns;
    jampa_row *rows;
    jampa_cell *cells; /* count × width */
} jampa_sheet;

/* Numbers that do not fit rows, such as a function on a grid. The last axis varies fastest. */
typedef struct jampa_block {
    struct jampa_block *next;
    const char *name;
    size_t rank, shape[JAMPA_MAX_AXES];
    double *values;
} jampa_block;

typedef struct jampa_report {
    const jampa_layout *layout; /* null if the run failed before its rows began */
    jampa_sheet *sheets;        /* the first has the rows */
    jampa_block *blocks;
    jampa_figure *figures; /* those drawn by hand; see jampa_report_figure() */
    const char *remarks;   /* paragraphs to go under the table, each ending in "\n"; may be null */
    const char *notes;     /* lines about the run, likewise */
} jampa_report;

/* An unset cell if no column has that key. */
JAMPA_API jampa_cell jampa_cell_at(const jampa_sheet *sheet, size_t row, const char *key);

typedef struct jampa_numeral {
    char text[72];
} jampa_numeral;

/* The fewest digits that read back as the same double. The point is a point in every locale. */
JAMPA_API jampa_numeral jampa_exact_numeral(double value);

/* An option's default as a user would type it, or empty. */
JAMPA_API jampa_numeral jampa_option_default(const jampa_option *option);

/* A cell that is not text, as a table shows it: with right digits only. */
JAMPA_API jampa_numeral jampa_cell_numeral(const jampa_cell *cell);

/* ---- Running one ---- */

/* One option's value. All zeros means that it was not given. */
typedef struct jampa_argument {
    const char *text; /* as typed; anything for a flag */
    /* In place of the text: `count` values or texts. One value may stand in `value`. */
    size_t count;
    double value;
    const double *values;
    const char *const *texts;
    const size_t *places; /* in a request with `rows`: each row's value; null for their own order */
    double (*function)(double x, void *user);
    void *user;
} jampa_argument;

/* Rows for one *_sweep call. */
typedef struct jampa_batch {
    size_t count, options_size, result_size;
    char *options, *results;
    jampa_status (*compute)(size_t count, const void *options, void *results, jampa_call *call);
    /* Null, or a way for a whole team to work on one row. */
    jampa_status (*compute_in_team)(const void *options, const jampa_team *team, void *result,
                                    jampa_call *call);
} jampa_batch;

typedef enum jampa_drawing { JAMPA_DRAWS_NOT, JAMPA_MAY_DRAW, JAMPA_WILL_DRAW } jampa_drawing;

typedef struct jampa_request jampa_request;
struct jampa_request {
    const jampa_command *command;
    jampa_argument arguments[JAMPA_MAX_OPTIONS]; /* in the order of jampa_option_at() */
    bool is_broadcast; /* the arguments' values are paired into `rows`, and not combined */
    size_t rows;
    jampa_drawing drawing;
    bool only_brief;  /* if there is a "brief" sheet, nobody will see the rows */
    const char *show; /* the column that will be drawn, so that a wrong one is refused early */

    size_t input_count;
    const char *const *input_names; /* null for a lone data set */
    jampa_status (*load)(const jampa_request *request, size_t input,
                         const jampa_dataset_options *options, jampa_dataset *data,
                         jampa_call *call);
    void (*unload)(jampa_dataset *data);

    /* The rest may be null. `take_rows` is handed the rows from `first` on as they are finished,
     * and they are then dropped unless a figure needs them. */
    jampa_status (*take_rows)(const jampa_request *request, const jampa_sheet *sheet, size_t first,
                              bool more_to_come);
    void (*take_note)(const jampa_request *request, const char *line); /* unless it is quiet */
    /* Called some ten times a second; false cancels the run. The line is a progress bar once the
     * run has passed a second, unless it is quiet, and is otherwise empty. */
    bool (*take_progress)(const jampa_request *request, const char *line);
    jampa_status (*compute)(const jampa_batch *batch, jampa_call *call);
    void *user;
};

/* A run that stops early still reports the rows that it finished. Free the report whatever the
 * status; it is null only if memory ran out. */
JAMPA_API jampa_status jampa_run_command(const jampa_request *request, jampa_report **report,
                                         jampa_call *call);
JAMPA_API void jampa_report_free(jampa_report *report);

/* The figure of that name or column, or with null, the usual one. It belongs to the report. */
JAMPA_API jampa_status jampa_report_figure(jampa_report *report, const char *show,
                                           const jampa_figure **figure, jampa_call *call);

#ifdef __cplusplus
}
#endif
#endif
