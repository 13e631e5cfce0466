/* A command's one declaration. It drives parsing, the help, the manual, completion, every output
 * format and the plot. cli/commands/threshold.c is a short example. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "frame/figure.h"
#include "frame/option.h"
#include "frame/table.h"

enum { CHART_CURVES = 4 };

#define LARGEST_SEED 999999999999999 /* a double holds and prints every seed up to this */

/* How rows become a plot. Rows that differ in a swept option other than x make separate series.
 * Leave `y` empty to fill invocation.figure by hand instead; or do both. */
typedef struct {
    const char *x; /* a column, whose text would make categories; null: the longest swept option */
    const char *y[CHART_CURVES];
    const char *bars;    /* the column of y[0]'s error bars */
    const char *group;   /* a further column whose values make separate series */
    series_style style;  /* of y[0]; the others are dashed lines */
    axis x_axis, y_axis; /* their labels are by default those of the columns */
} chart;

/* One shape of output. A column with an option's key is filled in from that option, unless the
 * command puts something there. A swept option with no column gets one. */
typedef struct {
    const char *when; /* in the help, as "with --summary"; null for the usual one */
    const column *columns;
    chart chart;
} layout;

typedef struct {
    const char *words; /* what follows "jampa " */
    const char *purpose;
} example;

typedef struct invocation invocation;

typedef struct {
    const char *name;
    const char *summary;     /* one short line */
    const char *description; /* sentences, which the help wraps; "\n" starts a paragraph */
    enum { NO_FILES, ONE_FILE, SOME_FILES } files;
    /* Lists end with null or {0}. The first option varies slowest. --threads and --quiet are added,
     * and so are --format, --output and --plot if there are layouts. */
    const option *const *options;
    const layout *const *layouts;
    const example *examples;
    jampa_status (*run)(invocation *run);
} command;

/* For the lists above: OPTIONS(&margin_option, &(option){…}), COLUMNS({"key", …}, …). */
#define OPTIONS(...) ((const option *const[]){__VA_ARGS__, NULL})
#define LAYOUTS(...) ((const layout *const[]){__VA_ARGS__, NULL})
#define COLUMNS(...) ((const column[]){__VA_ARGS__, {0}})
#define EXAMPLES(...) ((const example[]){__VA_ARGS__, {0}})
#define WORDS(...) ((const word[]){__VA_ARGS__, {0}})

/* The command's own options, then the added ones. Null past the last. */
const option *command_option(const command *declared, size_t index);

extern const option format_option, output_option, plot_option, threads_option, quiet_option,
    help_option;

#endif
