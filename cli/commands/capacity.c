#include <jampa/capacity.h>

#include "commands/capacity_plot.h"
#include "commands/commands.h"
#include "commands/data_file.h"
#include "commands/layers.h"
#include "commands/shared.h"
#include "frame/progress.h"

#include <math.h>
#include <stdlib.h>

#define CLASS_COLUMNS                                                                              \
    {"class", "its name; then shuffled for each control, and last all for the whole set", NULL},   \
        {"points", "rows of the file", NULL},                                                      \
        {"capacity", "classes per feature that a plane can split", "capacity α"},                  \
        {"std_error", "of the capacity; each error is that of the sampling alone", NULL},          \
        {"radius", "of the anchors, over the centre's distance from the mean", "radius R"},        \
        {"radius_error", "its standard error", NULL},                                              \
        {"dimension", "of the anchors", "dimension D"},                                            \
        {"dimension_error", "its standard error", NULL},                                           \
        {"correlation", "mean |cosine| between the centres", "centre correlation"}, {              \
        "correlation_error", "0 unless there are over 2,048 classes", NULL                         \
    }
#define PROJECTION_COLUMNS                                                                         \
    {"projected", "shared directions taken out", NULL}, {                                          \
        "residual_correlation", "the correlation without them", NULL                               \
    }
#define METHOD_COLUMNS                                                                             \
    {"method", "mean-field, correlated or simulated", NULL}, {                                     \
        "estimate", "sampled, exact, or upper-bound", NULL                                         \
    }
#define LAYER_COLUMN                                                                               \
    { "layer", "the file or the array", NULL }

static const layout plain = {.columns = COLUMNS(CLASS_COLUMNS, METHOD_COLUMNS)};
static const layout projected = {.columns =
                                     COLUMNS(CLASS_COLUMNS, PROJECTION_COLUMNS, METHOD_COLUMNS)};
static const layout layered = {.columns = COLUMNS(LAYER_COLUMN, CLASS_COLUMNS, METHOD_COLUMNS)};
static const layout complete = {
    .when = "(layer only for several; projected and residual_correlation only with --project)",
    .columns = COLUMNS(LAYER_COLUMN, CLASS_COLUMNS, PROJECTION_COLUMNS, METHOD_COLUMNS)};

typedef struct {
    invocation *run;
    const char *layer; /* null if there is only one */
    dataset data;
    jampa_manifold *manifolds;
    size_t calls_done, calls;
    bool saturated;
} analysis;

static void put_measure(table *rows, const char *key, double value, const char *error_key,
                        double error) {
    put_sampled(rows, key, value, error);
    put_error(rows, error_key, error);
}

static void put_row(analysis *job, row_kind kind, const char *class, const jampa_manifold *found,
                    jampa_method estimate) {
    table *rows = job->run->table;
    put_text(rows, "layer", job->layer ? job->layer : "");
    put_text(rows, "class", class);
    put_integer(rows, "points", (long long)found->points);
    put_measure(rows, "capacity", found->capacity, "std_error", found->std_error);
    put_measure(rows, "radius", found->radius, "radius_error", found->radius_error);
    put_measure(rows, "dimension", found->dimension, "dimension_error", found->dimension_error);
    put_text(rows, "estimate", jampa_method_name(estimate));
    plot_capacity_row(job->run, kind, job->layer);
    end_row(job->run);
}

static void put_classes(analysis *job, jampa_method estimate) {
    for (size_t c = 0; c < job->data.classes.count; c++) {
        const jampa_manifold *found = &job->manifolds[c];
        bool exact = found->std_error == 0 && estimate == JAMPA_METHOD_SAMPLED;
        put_row(job, ROW_CLASS, job->data.classes.names[c], found,
                exact ? JAMPA_METHOD_EXACT : estimate);
    }
}

static void put_set(analysis *job, row_kind kind, const jampa_capacity_result *found) {
    const double shown = 1e-5; /* a table needs no more of a correlation's digits */
    table *rows = job->run->table;
    double error = fmax(found->correlation_error, shown * found->correlation);
    put_estimate(rows, "correlation", found->correlation, error);
    put_estimate(rows, "residual_correlation", found->residual_correlation, error);
    put_error(rows, "correlation_error", found->correlation_error);
    put_integer(rows, "projected", found->projected);
    jampa_manifold whole = {found->points,         found->capacity,     found->std_error,
                            found->radius,         found->radius_error, found->dimension,
                            found->dimension_error};
    put_row(job, kind, kind == ROW_SET ? "all" : "shuffled", &whole, found->estimate);
    job->saturated |= found->saturated;
}

static jampa_capacity_options describe(const analysis *job, size_t shuffle) {
    const invocation *run = job->run;
    jampa_capacity_options options = jampa_capacity_defaults();
    options.method = (jampa_capacity_method)arg_int(run, "method");
    options.margin = arg_number(run, "margin");
    options.samples = (size_t)arg_int(run, "samples");
    options.project = arg_int(run, "project");
    options.shuffle = shuffle;
    options.seed = seed_or(run, options.seed);
    options.names = (const char *const *)job->data.classes.names;
    return options;
}

static jampa_status measure(analysis *job, size_t shuffle, jampa_capacity_result *result,
                            jampa_status worst) {
    const dataset *data = &job->data;
    jampa_capacity_options options = describe(job, shuffle);
    jampa_manifold *manifolds = shuffle ? NULL : job->manifolds;
    jampa_call call = job->run->call;
    jampa_data view = view_of(data);
    jampa_float_data floats = {view.rows, view.columns, data->floats, view.classes};
    progress_stage(job->calls_done++, 1, job->calls);
    jampa_status status = data->floats
                              ? jampa_capacity_float(&floats, &options, result, manifolds, &call)
                              : jampa_capacity(&view, &options, result, manifolds, &call);
    if (status == JAMPA_BAD_INPUT && (job->layer || shuffle)) {
        return complain(status, "%s%s%s%s", job->layer ? job->layer : "", job->layer ? ": " : "",
                        shuffle ? "with shuffled labels, " : "", call.message);
    }
    return keep_worst(job->run, worst, status, &call);
}

/* The classes, the controls, and last the whole set, which is given even if a control fails. */
static jampa_status report(analysis *job, jampa_status status) {
    invocation *run = job->run;
    jampa_capacity_result whole;
    status = measure(job, 0, &whole, status);
    if (!has_result(status)) {
        return status;
    }
    if (arg_int(run, "method") == JAMPA_CAPACITY_MEAN_FIELD && !arg_given(run, "summary")) {
        put_classes(job, whole.estimate);
    }
    for (int shuffle = 1; shuffle <= arg_int(run, "shuffles") && has_result(status); shuffle++) {
        jampa_capacity_result control;
        status = measure(job, (size_t)shuffle, &control, status);
        if (has_result(status)) {
            put_set(job, ROW_CONTROL, &control);
        }
    }
    put_set(job, ROW_SET, &whole);
    return status;
}

static jampa_status report_layer(analysis *job, const layer *source, jampa_status status) {
    invocation *run = job->run;
    jampa_status read = read_data_array(run, source->path, source->array, true, &job->data);
    if (read != JAMPA_OK) {
        return read;
    }
    job->manifolds = calloc(job->data.classes.count, sizeof *job->manifolds);
    status = job->manifolds ? status : out_of_memory();
    for (run->row = 0; run->row < run->rows && has_result(status); run->row++) {
        status = report(job, status);
    }
    free(job->manifolds);
    dataset_free(&job->data);
    return status;
}

static jampa_status run_capacity(invocation *run) {
    static const layout *const shapes[2][2] = {{&plain, &projected}, {&layered, &complete}};
    layer_list layers;
    jampa_status status = list_layers(run, &layers);
    bool several = layers.count > 1 || arg_given(run, "layers");
    status = status ? status : begin_rows(run, shapes[several][arg_given(run, "project")]);
    analysis job = {.run = run,
                    .calls = layers.count * run->rows * (1 + (size_t)arg_int(run, "shuffles"))};
    for (size_t i = 0; i < layers.count && has_result(status); i++) {
        job.layer = several ? layers.all[i].name : NULL;
        status = report_layer(&job, &layers.all[i], status);
    }
    if (job.saturated) {
        print_notes(run, "about half of the dichotomies or more cannot be separated even with "
                         "every feature, so that capacity is only an upper bound: use more "
                         "features, fewer points, or --method mean-field\n");
    }
    free_layers(&layers);
    return status;
}

const command capacity_command = {
    .name = "capacity",
    .summary = "the capacity, radius and dimension of a file's classes as manifolds",
    .description =
        "How many classes like these, per feature, a plane can split at random, in the convention "
        "of Chung, Lee and Sompolinsky. Every method first takes off the mean of all points. Only "
        "mean-field gives a row a class, with its radius and dimension.\n" DATA_FILE_HELP
        " Several files, such as a network's layers, are taken in turn.",
    .files = SOME_FILES,
    .options = OPTIONS(
        DATA_FILE_OPTIONS, &layers_option,
        &(option){.name = "method",
                  .kind = OPTION_WORDS,
                  .words = WORDS({"mean-field", JAMPA_CAPACITY_MEAN_FIELD},
                                 {"correlated", JAMPA_CAPACITY_CORRELATED},
                                 {"simulated", JAMPA_CAPACITY_SIMULATED}),
                  .fallback = "mean-field",
                  .help = "each class alone, all at once, or by random projections"},
        &(option){.name = "margin",
                  .kind = OPTION_NUMBERS,
                  .value = "SIGMA",
                  .symbol = "σ",
                  .fallback = "0",
                  .help = "in units of each centre's distance from the mean"},
        &(option){.name = "samples",
                  .kind = OPTION_INTEGERS,
                  .least = 2,
                  .value = "COUNT",
                  .help = "by default 200, or 25 dichotomies in a simulation"},
        &(option){.name = "project",
                  .kind = OPTION_INTEGERS,
                  .words = WORDS({"auto", JAMPA_PROJECT_AUTO}),
                  .value = "K",
                  .symbol = "K",
                  .fallback = "0",
                  .help = "directions that the centres share, to take out first"},
        &(option){.name = "shuffles",
                  .kind = OPTION_INTEGERS,
                  .single = true,
                  .most = MAX_ROWS,
                  .value = "COUNT",
                  .fallback = "0",
                  .help = "controls, each with the labels dealt out at random"},
        &(option){.name = "summary", .kind = OPTION_FLAG, .help = "leave out the rows of classes"},
        &show_option, &seed_option),
    .layouts = LAYOUTS(&complete),
    .examples =
        EXAMPLES({"capacity recording.npz", "Each class, and the whole set."},
                 {"capacity network.npz --layers all --shuffles 1 --summary --plot layers.png",
                  "Every layer of a network, beside a control."},
                 {"capacity recording.npz --method mean-field,correlated,simulated --summary",
                  "Whether correlations between the classes matter."}),
    .run = run_capacity};
