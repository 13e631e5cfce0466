/* Capacities compare only at one number of points and one number of classes at once. So a run
 * settles both over all its data sets, slices and swept options before it measures any. */
#include "analysis/capacity/capacity.h"
#include "analysis/capacity/defaults.h"
#include "commands/capacity_rows.h"
#include "commands/options/data.h"
#include "commands/options/shared.h"

#include <string.h>

/* Data sets stay open between the two passes up to this many values, and are otherwise read again.
 */
static const size_t MOST_HELD = (size_t)1 << 26U;

typedef struct {
    jp_run *run;
    jampa_sheet *brief;
    jampa_dataset *datasets; /* one is open while it has rows */
    size_t held;
    jp_class_sizes sizes;
    size_t at_once;   /* 0 leaves it to the data set */
    bool has_classes; /* whose rows come from fewer classes at once than the set's */

    /* With --compare, the reports that the others are held against: slices × swept rows. */
    jampa_capacity_report *references;
    size_t reference_slices, reference_columns;
    /* The first data set's classes and groups, and the fewest units of any other that shares them.
     */
    size_t design_rows;
    int32_t *design;
    jp_partition paired_units;
} analysis;

static size_t values_in(const jampa_dataset *data) {
    return data->slices * data->rows * data->columns;
}

static jampa_status open_dataset(analysis *job, size_t input) {
    jampa_dataset *data = job->datasets + input;
    if (data->rows > 0) {
        return JAMPA_OK;
    }
    jampa_status status =
        jp_open_data(job->run, input, (jampa_dataset_options){.keeps_floats = true}, data);
    if (status != JAMPA_OK) {
        *data = (jampa_dataset){0};
        return status;
    }
    job->held += values_in(data);
    size_t *sizes = jp_allocate(job->run, data->classes.count, sizeof *sizes);
    for (size_t i = 0; sizes && i < data->rows; i++) {
        sizes[data->classes.of_row[i]]++;
    }
    for (size_t c = 0; sizes && c < data->classes.count; c++) {
        jp_add_class_size(&job->sizes, sizes[c]);
    }
    return sizes ? JAMPA_OK : JAMPA_NO_MEMORY;
}

static void close_dataset(analysis *job, size_t input) {
    jampa_dataset *data = job->datasets + input;
    if (data->rows > 0) {
        job->held -= values_in(data);
        job->run->request->unload(data);
        *data = (jampa_dataset){0};
    }
}

static jampa_capacity_data slice_of(const jampa_dataset *data, size_t slice) {
    size_t start = slice * data->rows * data->columns;
    return (jampa_capacity_data){.data = jampa_dataset_slice(data, slice),
                                 .floats = data->floats ? data->floats + start : NULL,
                                 .groups = data->groups.of_row,
                                 .confounds = data->confounds,
                                 .confound_count = data->confound_count};
}

static jampa_capacity_options describe(const analysis *job, const jampa_dataset *data) {
    const jp_run *run = job->run;
    jampa_capacity_options options = jampa_capacity_defaults();
    options.method = (jampa_capacity_method)jp_arg_int(run, "method");
    options.dichotomies = (jampa_dichotomies)jp_arg_int(run, "dichotomies");
    options.at_once = jp_arg_int(run, "at-once");
    options.margin = jp_arg_number(run, "margin");
    options.samples = (size_t)jp_arg_int(run, "samples");
    options.project = jp_arg_int(run, "project");
    options.points = jp_arg_int(run, "points");
    options.neurons = (size_t)jp_arg_int(run, "neurons");
    options.repeats = (size_t)jp_arg_int(run, "repeats");
    if (options.repeats == 0 && jp_capacity_has_intervals(run)) {
        options.repeats = JP_DEFAULT_REPEATS;
    }
    options.shuffles = (size_t)jp_arg_int(run, "shuffles");
    options.summary = jp_arg_given(run, "summary");
    options.pairs = jp_arg_given(run, "pairs");
    options.independent_rows = jp_arg_given(run, "independent-rows");
    options.seed = jp_seed_or(run, options.seed);
    options.names = (const char *const *)data->classes.names;
    /* A test would take even a few points more for a real difference. */
    if (options.points == 0 && jp_arg_given(run, "compare") &&
        job->sizes.smallest < job->sizes.largest) {
        options.points = (int)job->sizes.smallest;
    }
    options.points = jp_usual_points(&options, job->sizes);
    return options;
}

static const char *input_name(const jp_run *run, size_t input) {
    return run->request->input_names ? run->request->input_names[input] : NULL;
}

/* A refusal says which data set and slice it is about. */
static jampa_status place_fault(const analysis *job, size_t input, size_t slice, jampa_status worst,
                                jampa_status status, const jampa_call *call) {
    jp_run *run = job->run;
    const jampa_dataset *data = job->datasets + input;
    const char *name = input_name(run, input);
    if (status != JAMPA_BAD_INPUT || !(name || data->axis)) {
        return jp_keep_worst(run, worst, status, call);
    }
    const char *at =
        data->axis ? jp_format(run, "at %.60s %g", data->axis, data->coordinates[slice]) : "";
    return JP_REFUSE(run, "%s%s%s: %s", name ? name : "", name && *at ? " " : "", at,
                     call->message);
}

static bool separates_alike(const jampa_capacity_options *a, const jampa_capacity_options *b) {
    return a->method == b->method && a->dichotomies == b->dichotomies && a->project == b->project &&
           a->points == b->points && a->neurons == b->neurons;
}

static int32_t group_of(const jampa_dataset *data, size_t row) {
    return data->groups.of_row ? data->groups.of_row[row] : 0;
}

static bool is_paired(const analysis *job, const jampa_dataset *data) {
    bool same = job->design && data->rows == job->design_rows;
    for (size_t i = 0; same && i < data->rows; i++) {
        same = job->design[2 * i] == data->classes.of_row[i] &&
               job->design[2 * i + 1] == group_of(data, i);
    }
    return same;
}

static jampa_status pair_dataset(analysis *job, size_t input) {
    jp_run *run = job->run;
    const jampa_dataset *data = job->datasets + input;
    if (!job->design) {
        job->design_rows = data->rows;
        job->design = jp_allocate(run, 2 * data->rows, sizeof *job->design);
        for (size_t i = 0; job->design && i < data->rows; i++) {
            job->design[2 * i] = data->classes.of_row[i];
            job->design[2 * i + 1] = group_of(data, i);
        }
    }
    run->row = 0;
    jampa_capacity_options options = describe(job, data);
    jampa_status status = JAMPA_OK;
    for (size_t k = 0; k < data->slices && is_paired(job, data) && !status; k++) {
        jampa_call call = run->call;
        jampa_capacity_data slice = slice_of(data, k);
        status = jp_capacity_units(&slice, &options, &job->paired_units, &call);
        status = place_fault(job, input, k, JAMPA_OK, status, &call);
    }
    return status;
}

static jampa_status settle_dataset(analysis *job, size_t input) {
    jp_run *run = job->run;
    const jampa_dataset *data = job->datasets + input;
    jampa_capacity_options last = {0};
    jampa_status status = JAMPA_OK;
    for (run->row = 0; run->row < run->rows && status == JAMPA_OK; run->row++) {
        jampa_capacity_options options = describe(job, data);
        bool wanted = jp_chooses_at_once(&options) && !separates_alike(&options, &last);
        for (size_t k = 0; wanted && k < data->slices && job->at_once != 2 && !status; k++) {
            jampa_call call = run->call;
            jampa_capacity_data slice = slice_of(data, k);
            status = jp_capacity_at_once(&slice, &options, &job->at_once, &call);
            status = place_fault(job, input, k, JAMPA_OK, status, &call);
        }
        last = options;
    }
    return status == JAMPA_OK && jp_arg_given(run, "compare") ? pair_dataset(job, input) : status;
}

/* A later data set may change the points, and the earlier ones must then be tried again. */
static jampa_status settle(analysis *job) {
    size_t count = job->run->request->input_count;
    jampa_status status = open_dataset(job, 0);
    bool alone = count == 1 && job->run->rows == 1 && job->datasets->slices == 1;
    bool all_points = jp_arg(job->run, "method")->count == 1 &&
                      !jp_arg_given(job->run, "compare") &&
                      jp_arg_matches(job->run, "method", JAMPA_CAPACITY_MEAN_FIELD);
    if (status != JAMPA_OK || alone || all_points) {
        return status;
    }
    jp_progress_part(job->run, 0, 0, 1);
    for (jp_class_sizes before = {0};
         status == JAMPA_OK && memcmp(&before, &job->sizes, sizeof before) != 0;) {
        before = job->sizes;
        job->at_once = 0;
        for (size_t input = 0; input < count && status == JAMPA_OK; input++) {
            status = open_dataset(job, input);
            status = status ? status : settle_dataset(job, input);
            if (job->held > MOST_HELD && count > 1) {
                close_dataset(job, input);
            }
        }
    }
    return status;
}

static void explain(const analysis *job, const jampa_capacity_options *options,
                    const jampa_capacity_report *report) {
    jp_run *run = job->run;
    if (report->points && !jp_arg_given(run, "points")) {
        jp_note(run, jp_format(run,
                               "the classes have %zu to %zu points, so each was measured on "
                               "random draws of %zu. --classes can leave out the smallest, and "
                               "--points all takes them as they are",
                               job->sizes.smallest, job->sizes.largest, report->points));
    }
    if (options->shuffles) {
        char text[JAMPA_UNITS_TEXT_SIZE];
        jampa_units_describe(&report->units, text);
        jp_note(run, text);
    }
    if (options->shuffles && report->units.few_blocks && report->set.p > JP_SIGNIFICANT_P) {
        jp_note(run, "the blocks are too few to decide, so a high p does not show that the labels "
                     "mean nothing; if each row is a trial of its own, give --independent-rows");
    }
    if (report->fixed_features && !report->set.saturated) {
        jp_note(run, "half of the features cannot separate the classes, so the intervals allow "
                     "for fresh rows but not for fresh features");
    }
    if (report->set.saturated) {
        jp_note(run, "many dichotomies cannot be separated even with every feature, so that "
                     "capacity is only an upper bound: use more features, fewer --points, or "
                     "--method mean-field");
    }
}

/* Data sets are held against the first, slice by slice. A lone one's slices are held against its
 * first. */
static jampa_status prepare_comparison(analysis *job, size_t input) {
    jp_run *run = job->run;
    const jampa_dataset *data = job->datasets + input;
    bool are_several = run->request->input_count > 1;
    if (!are_several && data->slices == 1) {
        return JP_REFUSE(run, "--compare needs two conditions: give two files or layers");
    }
    if (input == 0) {
        job->reference_slices = are_several ? data->slices : 1;
        job->reference_columns = data->columns;
        job->references =
            jp_allocate(run, job->reference_slices * run->rows, sizeof *job->references);
        return job->references ? JAMPA_OK : JAMPA_NO_MEMORY;
    }
    if (data->slices != job->reference_slices) {
        return JP_REFUSE(run, "--compare needs as many slices in %s as in %s",
                         input_name(run, input), input_name(run, 0));
    }
    if (data->columns != job->reference_columns && !jp_arg_given(run, "neurons")) {
        jp_note(run, "the layers differ in their number of features, which can itself change "
                     "the capacity; --neurons draws the same number from each");
    }
    return JAMPA_OK;
}

static jampa_status compare(jp_run *run, const jampa_capacity_report *reference,
                            const jampa_capacity_report *report,
                            jampa_capacity_difference *differences, jampa_call *call) {
    jampa_status status = JAMPA_OK;
    for (int m = 0; m < JAMPA_MEASURE_COUNT && status == JAMPA_OK; m++) {
        status = jampa_capacity_compare(reference, report, (jampa_measure)m, differences + m, call);
    }
    if (status == JAMPA_OK) {
        jp_note(run, differences->paired
                         ? "the test is paired, since the labels are the same row for row"
                         : "the test is unpaired, since the labels or groups differ");
    }
    return status;
}

static jampa_status measure(analysis *job, size_t input, size_t slice, jampa_status worst) {
    jp_run *run = job->run;
    const jampa_dataset *data = job->datasets + input;
    jampa_capacity_options options = describe(job, data);
    options.at_once = jp_chooses_at_once(&options) ? (int)job->at_once : options.at_once;
    jampa_capacity_data given = slice_of(data, slice);
    jampa_capacity_report report;
    jampa_call call = run->call;
    jampa_status status = jp_capacity_analyse(
        &given, &options, is_paired(job, data) ? &job->paired_units : NULL, &report, &call);
    jampa_capacity_report *reference =
        job->references ? job->references + slice % job->reference_slices * run->rows + run->row
                        : NULL;
    jampa_capacity_difference differences[JAMPA_MEASURE_COUNT];
    jp_capacity_finding found = {input_name(run, input), data, slice, &report, NULL};
    if (jp_has_result(status) && reference && reference->halves) {
        status = jp_worse(status, compare(run, reference, &report, differences, &call));
        found.differences = differences;
    }
    if (jp_has_result(status)) {
        job->has_classes |= options.method == JAMPA_CAPACITY_CORRELATED && report.at_once > 2 &&
                            options.dichotomies != JAMPA_DICHOTOMIES_ONE_VS_REST &&
                            report.class_count;
        explain(job, &options, &report);
        jp_put_capacity_rows(run, job->brief, &found);
        jp_plot_capacity(run, &found);
    }
    if (reference && !reference->halves && jp_has_result(status)) {
        *reference = report;
    } else {
        jampa_capacity_report_free(&report);
    }
    return place_fault(job, input, slice, worst, status, &call);
}

static jampa_status report_dataset(analysis *job, size_t input, jampa_status worst) {
    jp_run *run = job->run;
    jampa_status status = open_dataset(job, input);
    if (status == JAMPA_OK && jp_arg_given(run, "compare")) {
        status = prepare_comparison(job, input);
    }
    if (status != JAMPA_OK) {
        return status;
    }
    size_t parts = job->datasets[input].slices * run->rows;
    for (size_t part = 0; part < parts && jp_has_result(worst); part++) {
        run->row = part % run->rows;
        jp_progress_part(run, input * parts + part, 1, run->request->input_count * parts);
        worst = measure(job, input, part / run->rows, worst);
    }
    close_dataset(job, input);
    return worst;
}

static jampa_status check_options(analysis *job) {
    jp_run *run = job->run;
    const char *const correlated_only[] = {"dichotomies", "at-once"};
    for (size_t k = 0; k < 2 && !jp_arg_matches(run, "method", JAMPA_CAPACITY_CORRELATED); k++) {
        if (jp_arg_given(run, correlated_only[k])) {
            return JP_REFUSE(run, "--%s is for the correlated method: leave out --method",
                             correlated_only[k]);
        }
    }
    jampa_status status = JAMPA_OK;
    for (run->row = 0; run->row < run->rows && status == JAMPA_OK; run->row++) {
        jampa_capacity_options options = describe(job, job->datasets);
        status = jp_check_capacity_options(&options, &run->call);
    }
    run->row = 0;
    return status;
}

static jampa_status run_capacity(jp_run *run) {
    size_t count = run->request->input_count;
    analysis job = {.run = run, .datasets = jp_allocate(run, count + 1, sizeof(jampa_dataset))};
    if (!job.datasets) {
        return JAMPA_NO_MEMORY;
    }
    jampa_status status = check_options(&job);
    status = status ? status : jp_begin_capacity_rows(run, &job.brief);
    status = status || count == 0 ? status : settle(&job);
    for (size_t input = 0; input < count && jp_has_result(status); input++) {
        status = report_dataset(&job, input, status);
    }
    for (size_t input = 0; input < count; input++) {
        close_dataset(&job, input);
    }
    for (size_t k = 0; job.references && k < job.reference_slices * run->rows; k++) {
        jampa_capacity_report_free(job.references + k);
    }
    jp_partition_free(&job.paired_units);
    if (job.has_classes) {
        jp_remark(run,
                  "A class's row is the mean over its pairs, each taken alone. Fewer classes "
                  "at once give other values, so compare classes with classes, and not with all.");
    }
    jp_finish_capacity_plots(run);
    return status;
}

#define OPTION &(jampa_option)
#define ALL WORDS({"all", JAMPA_CAPACITY_ALL})
#define AT_ONCE TEXT_OF(JP_DEFAULT_AT_ONCE)
#define SAMPLES TEXT_OF(JP_DEFAULT_CAPACITY_SAMPLES)
#define DICHOTOMIES TEXT_OF(JP_DEFAULT_SIMULATED_DICHOTOMIES)
#define UNEQUAL TEXT_OF(JP_DEFAULT_UNEQUAL_PERCENT)
#define REPEATS TEXT_OF(JP_DEFAULT_REPEATS)

const jampa_command jp_capacity_command = {
    .name = "capacity",
    .summary = "the capacity, radius and dimension of labelled classes as manifolds",
    .description =
        "How many classes like these, per feature, a plane can split at random, and the geometry "
        "behind it. By default up to " AT_ONCE " classes are taken at once, so that their "
        "correlations count, and classes of unequal size are drawn down to the "
        "smallest.\n" DATA_HELP " Several files, such as a network's layers, are taken in turn.",
    .inputs = JAMPA_SOME_DATASETS,
    .options = OPTIONS(
        &jp_groups_option, &jp_confounds_option, &jp_over_option, &jp_layers_option,
        OPTION{.name = "method",
               .kind = JAMPA_OPTION_WORDS,
               .words = WORDS({"correlated", JAMPA_CAPACITY_CORRELATED},
                              {"mean-field", JAMPA_CAPACITY_MEAN_FIELD},
                              {"simulated", JAMPA_CAPACITY_SIMULATED}),
               .usual = USUAL(JP_DEFAULT_CAPACITY_METHOD),
               .help = "several classes at once, each alone, or by random projections"},
        OPTION{.name = "dichotomies",
               .kind = JAMPA_OPTION_WORDS,
               .words = WORDS({"balanced", JAMPA_DICHOTOMIES_BALANCED},
                              {"random", JAMPA_DICHOTOMIES_RANDOM},
                              {"one-vs-rest", JAMPA_DICHOTOMIES_ONE_VS_REST}),
               .symbol = "",
               .usual = USUAL(JP_DEFAULT_DICHOTOMIES),
               .help = "how the classes are split in two; random takes all of them at once"},
        OPTION{.name = "at-once",
               .kind = JAMPA_OPTION_INTEGERS,
               .words = ALL,
               .least = 2,
               .value = "K",
               .key = "at_once",
               .symbol = "classes at once",
               .help = "classes taken together; by default " AT_ONCE
                       ", or as many as the features separate"},
        OPTION{.name = "margin",
               .kind = JAMPA_OPTION_NUMBERS,
               .value = "SIGMA",
               .symbol = "σ",
               .usual = USUAL(JP_DEFAULT_CAPACITY_MARGIN),
               .help = "in units of each centre's distance from the mean"},
        OPTION{.name = "samples",
               .kind = JAMPA_OPTION_INTEGERS,
               .least = 2,
               .value = "COUNT",
               .help = "by default " SAMPLES ", or " DICHOTOMIES " dichotomies in a simulation"},
        OPTION{.name = "project",
               .kind = JAMPA_OPTION_INTEGERS,
               .words = WORDS({"auto", JAMPA_PROJECT_AUTO}),
               .value = "K",
               .symbol = "projected",
               .usual = USUAL(JP_DEFAULT_PROJECT),
               .help = "directions that the centres share, to take out first"},
        OPTION{.name = "points",
               .kind = JAMPA_OPTION_INTEGERS,
               .words = ALL,
               .least = 1,
               .value = "N",
               .key = "drawn_points",
               .symbol = "points",
               .help = "drawn from each class; by default as many as the smallest has, if sizes "
                       "differ by over " UNEQUAL "% and the method is not mean-field"},
        OPTION{.name = "neurons",
               .kind = JAMPA_OPTION_INTEGERS,
               .least = 1,
               .value = "N",
               .symbol = "features",
               .help = "features drawn; all by default"},
        OPTION{.name = "repeats",
               .kind = JAMPA_OPTION_INTEGERS,
               .single = true,
               .least = 2,
               .most = JP_MOST_REPEATS,
               .value = "R",
               .help = "draws, and splits for 95% intervals; " REPEATS
                       " with --points N, --neurons or --compare"},
        OPTION{.name = "shuffles",
               .kind = JAMPA_OPTION_INTEGERS,
               .single = true,
               .most = JP_MOST_CONTROLS,
               .value = "COUNT",
               .usual = USUAL(JP_DEFAULT_CONTROLS),
               .help = "controls with shuffled labels, for a chance level and a p; 199 is usual"},
        &jp_independent_rows_option,
        OPTION{.name = "compare",
               .kind = JAMPA_OPTION_FLAG,
               .help = "test each further file or layer against the first"},
        &jp_pairs_option,
        OPTION{
            .name = "summary", .kind = JAMPA_OPTION_FLAG, .help = "leave out the rows of classes"},
        OPTION{SEED_FIELDS}),
    .layouts = LAYOUTS(&jp_capacity_layout),
    .examples =
        EXAMPLES({"capacity recording.npz", "Each class, and the whole set."},
                 {"capacity recording.npz --repeats 20 --shuffles 199",
                  "With 95% intervals, and a test against chance."},
                 {"capacity network.npz --layers all --shuffles 1 --summary --plot layers.png",
                  "Every layer of a network, beside a control."},
                 {"capacity network.npz --layers all --compare --summary",
                  "Whether each layer differs from the first."}),
    .run = run_capacity};
