#include "commands/options/data.h"
#include "commands/options/shared.h"
#include "instance/data.h"

#include <math.h>
#include <stdio.h>

static const jampa_layout margins = {
    .name = "Margin",
    .columns = COLUMNS(
        SLICE_COLUMNS, COMPARISON_COLUMNS,
        {"margin",
         "half the gap between the classes, in the data's units; negative if they overlap", NULL},
        {"lower", "a bound on it, recomputed from the data", NULL},
        {"upper", "the other bound", NULL},
        {"separable", "whether a plane divides the classes; always decided exactly",
         .holds = JAMPA_HOLDS_BOOLS},
        {"support", "rows that fix the margin, or that prove the overlap",
         .holds = JAMPA_HOLDS_INTEGERS},
        {"method", "exact, or lower-bound for a negative margin in many dimensions",
         .holds = JAMPA_HOLDS_WORDS},
        {"error", "of the margin; for a lower bound, an estimate of how far the search fell short",
         .unshown = true}),
    .extras = COLUMNS(
        {"weights", "the plane is X @ weights + intercept, positive on the side of the class"},
        {"intercept", "of the plane"},
        {"dual", "an entry for each row of the data, positive at the support vectors"})};

/* In these files the class says it all, but for pairs. */
static const jampa_column *const weight_columns =
    COLUMNS(SLICE_COLUMNS, {"class"}, {"against", .with = "pairs"}, {"feature"}, {"weight"});
static const jampa_column *const support_columns =
    COLUMNS(SLICE_COLUMNS, {"class"}, {"against", .with = "pairs"}, {"row"}, {"label"}, {"dual"});

/* Vectors are held for a run that may look at them, up to this many numbers. */
static const double most_unasked = 2.5e8;

/* A row for each slice and each choice of classes. The choices vary fastest. */
typedef struct {
    const jampa_dataset *data;
    bool pairs;
    size_t choices, count;
    size_t weight_count;           /* of one plane, in the end */
    jampa_margin_options *options; /* by choice */
    jampa_margin_result *results;
    jampa_margin_vectors *vectors;
} comparisons;

static const jampa_margin_options *choice_of(const comparisons *all, size_t index) {
    return &all->options[index % all->choices];
}

/* A block with an entry for each row of the answer. A lone row has no axis for that. */
static double *add_block(jp_run *run, const char *name, size_t count, size_t length) {
    size_t shape[] = {count, length}, is_lone = count == 1;
    return jp_add_block(run, name, 1 + (length > 0) - is_lone, shape + is_lone);
}

static void list_choices(jp_run *run, const comparisons *all) {
    for (size_t i = 0; i < all->choices; i++) {
        jampa_margin_options *options = &all->options[i];
        *options = jampa_margin_defaults();
        options->positive = (int32_t)i;
        if (all->pairs || all->choices == 1) {
            jp_pair pair = jp_pair_at(all->data->classes.count, i);
            options->positive = pair.second;
            options->negative = pair.first;
        }
        options->intercept = !jp_arg_given(run, "no-intercept");
        options->effort = jp_arg_number(run, "effort");
        options->seed = jp_seed_or(run, options->seed);
    }
}

/* Null if no option asks for it, and it is too large or the caller takes only rows. */
static double *add_vectors(jp_run *run, const char *name, const char *option, size_t count,
                           size_t length) {
    bool may_look = !run->request->take_rows && (double)count * (double)length <= most_unasked;
    bool wanted = count == 1 || may_look || jp_arg_given(run, option);
    return wanted ? add_block(run, name, count, length) : NULL;
}

static jampa_status prepare(jp_run *run, comparisons *all) {
    const jampa_dataset *data = all->data;
    size_t classes = data->classes.count;
    all->pairs = jp_arg_given(run, "pairs");
    all->choices = all->pairs || classes == 2 ? jp_pair_count(classes) : classes;
    all->count = all->choices * data->slices;
    if (all->pairs && all->count > JAMPA_MAX_ROWS) {
        return JP_REFUSE(
            run, "--pairs would give %zu rows, over the limit of %d: keep fewer with --classes",
            all->count, JAMPA_MAX_ROWS);
    }
    all->options = jp_allocate(run, all->choices, sizeof *all->options);
    all->results = jp_allocate(run, all->count, sizeof *all->results);
    all->vectors = jp_allocate(run, all->count, sizeof *all->vectors);
    /* X @ weights should work on the caller's own array, unless the caller picked its columns. */
    bool picked =
        data->feature_names || jp_arg_given(run, "features") || jp_arg_given(run, "ignore");
    all->weight_count = picked ? data->columns : data->source_column_count;
    double *weights = add_vectors(run, "weights", "weights", all->count, all->weight_count);
    double *duals = add_vectors(run, "dual", "support", all->count, data->source_row_count);
    if (run->out_of_memory) {
        return JAMPA_NO_MEMORY;
    }
    list_choices(run, all);
    for (size_t i = 0; i < all->count; i++) {
        all->vectors[i] = (jampa_margin_vectors){weights ? weights + i * all->weight_count : NULL,
                                                 duals ? duals + i * data->source_row_count : NULL};
    }
    return JAMPA_OK;
}

static jampa_status solve_slice(size_t slice, int worker, void *context, jampa_call *call) {
    (void)worker;
    const comparisons *all = context;
    const jampa_dataset *data = all->data;
    jampa_margin_result *results = all->results + slice * all->choices;
    const jampa_margin_vectors *vectors = all->vectors + slice * all->choices;
    if (data->sparse.starts) {
        jampa_sparse_data view = data->sparse;
        view.classes = data->classes.of_row;
        return jampa_margin_sparse_sweep(&view, all->choices, all->options, results, vectors, call);
    }
    jampa_data view = jampa_dataset_slice(data, slice);
    return jampa_margin_sweep(&view, all->choices, all->options, results, vectors, call);
}

static void put_comparison(jampa_sheet *sheet, const comparisons *all, size_t index) {
    jp_put_slice(sheet, all->data, index / all->choices);
    jp_put_text(sheet, "class", jp_class_name(all->data, choice_of(all, index)->positive));
    jp_put_text(sheet, "against", jp_class_name(all->data, choice_of(all, index)->negative));
}

static void report(jp_run *run, const comparisons *all, size_t index) {
    const jampa_margin_result *found = &all->results[index];
    put_comparison(run->sheet, all, index);
    jp_put_with_error(run->sheet, "margin", "error", found->margin, found->error);
    jp_put_exact(run->sheet, "lower", found->lower);
    jp_put_exact(run->sheet, "upper", found->upper);
    jp_put_bool(run->sheet, "separable", found->separable);
    jp_put_integer(run->sheet, "support", (long long)found->support);
    jp_put_text(run->sheet, "method", jampa_method_name(found->method));
    jp_end_row(run);
}

static void put_weights(jampa_sheet *rows, const comparisons *all, size_t index) {
    const jampa_dataset *data = all->data;
    for (size_t j = 0; j <= data->columns; j++) {
        bool is_intercept = j == data->columns;
        char number[24];
        (void)snprintf(number, sizeof number, "%zu",
                       is_intercept ? 0 : data->source_columns[j] + 1);
        put_comparison(rows, all, index);
        jp_put_text(rows, "feature",
                    is_intercept          ? "(intercept)"
                    : data->feature_names ? data->feature_names[j]
                                          : number);
        jp_put_exact(rows, "weight",
                     is_intercept ? all->results[index].intercept : all->vectors[index].weights[j]);
        jp_end_sheet_row(rows);
    }
}

/* Moves each value from its place among those used to its place in the source. */
static void spread(size_t count, const size_t *places, double *values) {
    for (size_t i = count; i-- > 0;) {
        double value = values[i];
        values[i] = 0;
        values[places[i]] = value;
    }
}

/* Lets the weights apply to the features as they were before --scale. */
static void unscale(const comparisons *all, size_t index) {
    const jampa_dataset *data = all->data;
    double *weights = all->vectors[index].weights;
    for (size_t j = 0; weights && data->scales && j < data->columns; j++) {
        weights[j] /= data->scales[index / all->choices * data->columns + j];
    }
}

static void put_support(jampa_sheet *rows, const comparisons *all, size_t index) {
    const jampa_dataset *data = all->data;
    for (size_t row = 0; row < data->rows; row++) {
        if (all->vectors[index].dual[row] > 0) {
            put_comparison(rows, all, index);
            jp_put_integer(rows, "row", (long long)data->source_rows[row] + 1);
            jp_put_text(rows, "label", jp_class_name(data, data->classes.of_row[row]));
            jp_put_exact(rows, "dual", all->vectors[index].dual[row]);
            jp_end_sheet_row(rows);
        }
    }
}

static double row_product(const jampa_dataset *data, size_t row, const double *weights) {
    const jampa_sparse_data *sparse = &data->sparse;
    double sum = 0;
    if (sparse->starts) {
        for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
            sum += weights[sparse->indices[k]] * sparse->values[k];
        }
        return sum;
    }
    for (size_t j = 0; j < data->columns; j++) {
        sum += weights[j] * data->features[row * data->columns + j];
    }
    return sum;
}

static void plot_distances(jampa_figure *plot, const comparisons *all) {
    const jampa_dataset *data = all->data;
    plot->x.label = "row";
    plot->y.label = "distance from the plane";
    for (size_t row = 0; row < data->rows; row++) {
        double distance = row_product(data, row, all->vectors->weights) + all->results->intercept;
        const char *class = data->classes.names[data->classes.of_row[row]];
        jp_add_point(jp_series(plot, class, JAMPA_STYLE_POINTS), (double)data->source_rows[row] + 1,
                     distance, NAN);
    }
    jampa_series *edges = jp_companion(plot, "margin", JAMPA_STYLE_HORIZONTAL, NULL, 1);
    jp_add_point(edges, 1, all->results->margin, NAN);
    jp_add_point(edges, 1, -all->results->margin, NAN);
}

static void plot_classes(jampa_figure *plot, const comparisons *all) {
    plot->x.label = "class";
    plot->y.label = "margin against the rest";
    for (size_t i = 0; i < all->count; i++) {
        jp_add_point(jp_series(plot, "", JAMPA_STYLE_BARS),
                     jp_category(plot, &plot->x, all->data->classes.names[i]),
                     all->results[i].margin, NAN);
    }
}

static void plot_pairs(jampa_figure *plot, const comparisons *all) {
    plot->z.label = "margin";
    for (size_t i = 0; i < all->count; i++) {
        jp_add_tiles(plot, &all->data->classes, all->options[i].negative, all->options[i].positive,
                     all->results[i].margin);
    }
}

static void plot_slices(jp_run *run, jampa_figure *plot, const comparisons *all) {
    const jampa_dataset *data = all->data;
    plot->x.label = jp_format(run, "%s", data->axis);
    plot->y.label = "margin";
    for (size_t choice = 0; choice < all->choices; choice++) {
        const char *name =
            jp_format(run, "%s against %s", jp_class_name(data, all->options[choice].positive),
                      jp_class_name(data, all->options[choice].negative));
        jampa_series *line = jp_series(plot, name, JAMPA_STYLE_LINE);
        for (size_t slice = 0; slice < data->slices; slice++) {
            jp_add_point(line, data->coordinates[slice],
                         all->results[slice * all->choices + choice].margin, NAN);
        }
    }
}

static void draw(jp_run *run, const comparisons *all) {
    jampa_figure *plot = jp_figure(run, "");
    if (plot && all->data->axis) {
        plot_slices(run, plot, all);
    } else if (plot) {
        (all->pairs ? plot_pairs : all->count == 1 ? plot_distances : plot_classes)(plot, all);
    }
}

static void report_all(jp_run *run, const comparisons *all) {
    jampa_sheet *weights =
        jp_arg_given(run, "weights") ? jp_add_sheet(run, "weights", weight_columns) : NULL;
    jampa_sheet *support =
        jp_arg_given(run, "support") ? jp_add_sheet(run, "support", support_columns) : NULL;
    double *intercepts = add_block(run, "intercept", all->count, 0);
    for (size_t i = 0; intercepts && i < all->count; i++) {
        report(run, all, i);
        intercepts[i] = all->results[i].intercept;
        unscale(all, i);
        if (weights) {
            put_weights(weights, all, i);
        }
        if (all->vectors[i].weights && all->weight_count > all->data->columns) {
            spread(all->data->columns, all->data->source_columns, all->vectors[i].weights);
        }
        if (all->vectors[i].dual) {
            put_support(support, all, i);
            spread(all->data->rows, all->data->source_rows, all->vectors[i].dual);
        }
    }
}

static jampa_status run_margin(jp_run *run) {
    jampa_dataset data;
    comparisons all = {.data = &data};
    jampa_status status =
        jp_open_data(run, 0, (jampa_dataset_options){.keeps_sparse = true}, &data);
    if (status) {
        return status;
    }
    status = prepare(run, &all);
    status = status ? status : jp_begin_rows(run, &margins);
    status = status ? status : jp_for_each(all.count / all.choices, solve_slice, &all, &run->call);
    if (jp_has_result(status)) {
        draw(run, &all);
        report_all(run, &all);
    }
    run->request->unload(&data);
    return status;
}

const jampa_command jp_margin_command = {
    .name = "margin",
    .summary = "whether labelled classes are separable, and by how much",
    .description = "The plane with the widest gap between two classes, between each class and "
                   "the rest, or between every pair. The features are taken as they are, with no "
                   "scaling. Where the "
                   "classes overlap, the margin is minus half the least overlap.\n" DATA_HELP,
    .inputs = JAMPA_ONE_DATASET,
    .options = OPTIONS(
        &jp_pairs_option, &jp_over_option, &jp_no_intercept_option,
        &(jampa_option){.name = "weights",
                        .kind = JAMPA_OPTION_FILE,
                        .value = "FILE",
                        .help = "write the plane's unit normal and its intercept"},
        &(jampa_option){.name = "support",
                        .kind = JAMPA_OPTION_FILE,
                        .value = "FILE",
                        .help = "write the support vectors' row numbers and dual weights"},
        &(jampa_option){.name = "effort",
                        .kind = JAMPA_OPTION_NUMBERS,
                        .single = true,
                        .value = "E",
                        .usual = USUAL(JP_DEFAULT_EFFORT),
                        .help = "of the search for a negative margin; 0 only decides separability"},
        &(jampa_option){SEED_FIELDS, .single = true}),
    .layouts = LAYOUTS(&margins),
    .examples = EXAMPLES({"margin data.csv", "Each class against the rest."},
                         {"margin data.csv --classes cat,dog --weights plane.csv",
                          "Two classes, and the plane between them."},
                         {"margin data.csv --pairs --plot pairs.png", "Every pair, as a heat map."},
                         {"margin features.npy --labels labels.npy --no-intercept",
                          "Labels from a file of their own."}),
    .run = run_margin};
