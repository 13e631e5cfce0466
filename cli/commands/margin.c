#include <jampa/margin.h>

#include "commands/commands.h"
#include "commands/data_file.h"
#include "commands/margin_plot.h"
#include "commands/shared.h"
#include "frame/ranks.h"

#include <math.h>
#include <stdlib.h>

static const layout margins = {
    .columns = COLUMNS(
        COMPARISON_COLUMNS,
        {"margin",
         "half the gap between the classes, in the data's units; negative if they overlap", NULL},
        {"lower", "a bound on it, recomputed from the data", NULL},
        {"upper", "the other bound", NULL},
        {"separable", "whether a plane divides the classes; always decided exactly", NULL},
        {"support", "rows that fix the margin, or that prove the overlap", NULL},
        {"method", "exact, or lower-bound for a negative margin in many dimensions", NULL})};

typedef struct {
    const dataset *data;
    size_t count;
    jampa_margin_options *options;
    jampa_margin_result *results;
    jampa_margin_vectors *vectors;
    double *weights, *duals;
} comparisons;

static jampa_status prepare(const invocation *run, comparisons *all) {
    const dataset *data = all->data;
    size_t count = all->count = data->classes.count > 2 ? data->classes.count : 1;
    bool wants_duals = arg_given(run, "support");
    all->options = calloc(count, sizeof *all->options);
    all->results = calloc(count, sizeof *all->results);
    all->vectors = calloc(count, sizeof *all->vectors);
    all->weights = calloc(count * data->columns, sizeof(double));
    all->duals = wants_duals ? calloc(count * data->rows, sizeof(double)) : NULL;
    if (!all->options || !all->results || !all->vectors || !all->weights ||
        (wants_duals && !all->duals)) {
        return out_of_memory();
    }
    for (size_t i = 0; i < count; i++) {
        jampa_margin_options *options = &all->options[i];
        *options = jampa_margin_defaults();
        options->positive = count > 1 ? (int32_t)i : 1;
        options->negative = count > 1 ? JAMPA_REST : 0;
        options->intercept = !arg_given(run, "no-intercept");
        options->effort = arg_number(run, "effort");
        options->seed = seed_or(run, options->seed);
        all->vectors[i] = (jampa_margin_vectors){all->weights + i * data->columns,
                                                 wants_duals ? all->duals + i * data->rows : NULL};
    }
    return JAMPA_OK;
}

static void report(invocation *run, const comparisons *all, size_t index) {
    const jampa_margin_result *found = &all->results[index];
    put_text(run->table, "class", class_name(all->data, all->options[index].positive));
    put_text(run->table, "against", class_name(all->data, all->options[index].negative));
    /* A lower bound is attained, so its own digits are right however far the other one is. */
    double above = found->method == JAMPA_METHOD_EXACT ? found->upper - found->margin : 0;
    put_estimate(run->table, "margin", found->margin, fmax(above, found->margin - found->lower));
    put_exact(run->table, "lower", found->lower);
    put_exact(run->table, "upper", found->upper);
    put_bool(run->table, "separable", found->separable);
    put_integer(run->table, "support", (long long)found->support);
    put_text(run->table, "method", jampa_method_name(found->method));
    end_row(run);
}

static void put_weights(table *rows, const comparisons *all, size_t index) {
    const dataset *data = all->data;
    for (size_t j = 0; j <= data->columns; j++) {
        bool is_intercept = j == data->columns;
        char number[24];
        (void)snprintf(number, sizeof number, "%zu", j + 1);
        put_text(rows, "class", class_name(data, all->options[index].positive));
        put_text(rows, "feature",
                 is_intercept         ? "(intercept)"
                 : data->column_names ? data->column_names[j]
                                      : number);
        put_exact(rows, "weight",
                  is_intercept ? all->results[index].intercept : all->vectors[index].weights[j]);
        table_end_row(rows);
    }
}

static void put_support(table *rows, const comparisons *all, size_t index) {
    const dataset *data = all->data;
    for (size_t row = 0; row < data->rows; row++) {
        if (all->vectors[index].dual[row] > 0) {
            put_text(rows, "class", class_name(data, all->options[index].positive));
            put_integer(rows, "row", (long long)data->file_rows[row]);
            put_text(rows, "label", class_name(data, data->classes.of_row[row]));
            put_exact(rows, "dual", all->vectors[index].dual[row]);
            table_end_row(rows);
        }
    }
}

static jampa_status write_vectors(const char *path, const column *columns, const comparisons *all,
                                  void (*put)(table *, const comparisons *, size_t)) {
    if (!path || !ranks_is_writer()) {
        return JAMPA_OK;
    }
    table *rows = NULL;
    jampa_status status = table_create(&rows, path, FORMAT_BY_ENDING, columns);
    for (size_t i = 0; status == JAMPA_OK && i < all->count; i++) {
        put(rows, all, i);
    }
    return table_finish(rows, status);
}

static jampa_status write_all(invocation *run, const comparisons *all) {
    for (size_t i = 0; i < all->count; i++) {
        report(run, all, i);
    }
    if (run->figure) {
        plot_margin(run->figure, all->data, all->count, all->results, all->weights);
    }
    const column *weights = COLUMNS({.key = "class"}, {.key = "feature"}, {.key = "weight"});
    const column *support =
        COLUMNS({.key = "class"}, {.key = "row"}, {.key = "label"}, {.key = "dual"});
    return worse(write_vectors(arg_text(run, "weights"), weights, all, put_weights),
                 write_vectors(arg_text(run, "support"), support, all, put_support));
}

static jampa_status run_margin(invocation *run) {
    dataset data = {0};
    comparisons all = {.data = &data};
    jampa_status status =
        table_format_for(arg_text(run, "weights"), &(table_format){FORMAT_BY_ENDING});
    status = status ? status
                    : table_format_for(arg_text(run, "support"), &(table_format){FORMAT_BY_ENDING});
    status = status ? status : read_data_file(run, run->files[0], &data);
    status = status ? status : prepare(run, &all);
    status = status ? status : begin_rows(run, &margins);
    if (status == JAMPA_OK) {
        jampa_data view = view_of(&data);
        status =
            jampa_margin_sweep(&view, all.count, all.options, all.results, all.vectors, &run->call);
        status = has_result(status) ? worse(status, write_all(run, &all)) : status;
    }
    free(all.options);
    free(all.results);
    free(all.vectors);
    free(all.weights);
    free(all.duals);
    dataset_free(&data);
    return status;
}

const command margin_command = {
    .name = "margin",
    .summary = "whether a file's classes are separable, and by how much",
    .description = "The plane with the widest gap between two classes, or between each class and "
                   "the rest. The features are taken as they are, with no scaling. Where the "
                   "classes overlap, the margin is minus half the least overlap.\n" DATA_FILE_HELP,
    .files = ONE_FILE,
    .options = OPTIONS(
        DATA_FILE_OPTIONS, &no_intercept_option,
        &(option){.name = "weights",
                  .kind = OPTION_OUTPUT_FILE,
                  .value = "FILE",
                  .help = "write the plane's unit normal and its intercept"},
        &(option){.name = "support",
                  .kind = OPTION_OUTPUT_FILE,
                  .value = "FILE",
                  .help = "write the support vectors' row numbers and dual weights"},
        &(option){.name = "effort",
                  .kind = OPTION_NUMBERS,
                  .single = true,
                  .value = "E",
                  .fallback = "1",
                  .help = "of the search for a negative margin; 0 only decides separability"},
        &one_seed_option),
    .layouts = LAYOUTS(&margins),
    .examples = EXAMPLES({"margin data.csv", "Each class against the rest."},
                         {"margin data.csv --classes cat,dog --weights plane.csv",
                          "Two classes, and the plane between them."},
                         {"margin features.npy --labels labels.npy --no-intercept",
                          "Labels from a file of their own."}),
    .run = run_margin};
