#include <jampa/structure.h>

#include "commands/commands.h"
#include "commands/data_file.h"
#include "commands/shared.h"
#include "commands/structure_plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A table shows a bound or a large-N value to this much; CSV and JSON keep every bit. */
static const double shown_log10 = 0.005;
static const double shown_margin = 1e-6; /* relative */

static const layout nulls = {
    .columns = COLUMNS(COMPARISON_COLUMNS, {"margin", "as the margin command gives it", NULL},
                       {"null", "the null model; verdict combines the three that shuffle", NULL},
                       {"log10_p", "the chance that the null does as well as the labels", NULL},
                       {"std_error", "of log10_p, where it was sampled", NULL},
                       {"method", "exact, large-n, sampled or upper-bound", NULL},
                       {"structured", "in a verdict, whether p is below 0.05", NULL})};

static jampa_status parse_nulls(const char *list, uint32_t *chosen) {
    word names[JAMPA_NULL_COUNT + 1] = {0};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        names[null] = (word){jampa_null_name(null), null};
    }
    value_list values = {0};
    jampa_status status = option_values(
        &(option){.name = "null", .kind = OPTION_WORDS, .words = names}, list, &values);
    *chosen = 0;
    for (size_t i = 0; i < values.count; i++) {
        *chosen |= 1U << (int)values.values[i];
    }
    free(values.values);
    return status;
}

static jampa_status read_options(const invocation *run, jampa_structure_options *options) {
    *options = jampa_structure_defaults();
    options->intercept = !arg_given(run, "no-intercept");
    options->independent_rows = arg_given(run, "independent-rows");
    options->shuffles = arg_int(run, "shuffles");
    options->seed = seed_or(run, options->seed);
    const char *list = arg_text(run, "null");
    if (!list || strcmp(list, "all") == 0) {
        return JAMPA_OK;
    }
    jampa_status status = parse_nulls(list, &options->nulls);
    if (status == JAMPA_OK && options->nulls >> JAMPA_NULL_MANIFOLD & 1 &&
        !arg_given(run, "groups")) {
        return complain(JAMPA_BAD_INPUT, "the manifold null needs grouped rows: add --groups");
    }
    return status;
}

static void report(invocation *run, const dataset *data, const jampa_structure_result *result) {
    bool is_all = result->positive == JAMPA_REST;
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        const jampa_structure_test *test = &result->tests[null];
        if (isnan(test->log10_p)) {
            continue;
        }
        put_text(run->table, "class", is_all ? "all" : class_name(data, result->positive));
        put_text(run->table, "against", class_name(data, result->negative));
        put_estimate(run->table, "margin", result->margin, shown_margin * fabs(result->margin));
        put_text(run->table, "null", jampa_null_name(null));
        put_estimate(run->table, "log10_p", test->log10_p,
                     test->log10_p == 0 ? 0 : fmax(test->std_error, shown_log10));
        put_error(run->table, "std_error", test->std_error);
        put_text(run->table, "method", jampa_method_name(test->method));
        if (null == JAMPA_NULL_VERDICT) {
            put_bool(run->table, "structured", result->structured);
        }
        end_row(run);
    }
}

static void remark(invocation *run, const dataset *data, const jampa_structure_result *result) {
    char verdict[JAMPA_VERDICT_SIZE];
    char text[JAMPA_VERDICT_SIZE + 256];
    jampa_structure_verdict(result, verdict);
    if (result->positive == JAMPA_REST) {
        (void)snprintf(text, sizeof text, "All classes. %s", verdict);
    } else {
        (void)snprintf(
            text, sizeof text, "%.100s against %.100s. %s", class_name(data, result->positive),
            result->negative == JAMPA_REST ? "the rest" : class_name(data, result->negative),
            verdict);
    }
    table_remark(run->table, text);
}

static jampa_status analyse(invocation *run, const dataset *data,
                            const jampa_structure_options *options) {
    jampa_data view = view_of(data);
    size_t count = jampa_structure_count(&view);
    jampa_structure_result *results = calloc(count, sizeof *results);
    jampa_structure_curves *curves = run->figure ? calloc(count, sizeof *curves) : NULL;
    jampa_status status = results && (curves || !run->figure)
                              ? jampa_structure(&view, options, results, curves, &run->call)
                              : out_of_memory();
    for (size_t i = 0; has_result(status) && i < count; i++) {
        report(run, data, &results[i]);
    }
    for (size_t i = 0; has_result(status) && i < count; i++) {
        remark(run, data, &results[i]);
    }
    if (has_result(status) && curves) {
        plot_structure(run->figure, data, count, results, curves);
    }
    free(results);
    free(curves);
    return status;
}

static jampa_status run_structure(invocation *run) {
    dataset data = {0};
    jampa_structure_options options;
    jampa_status status = read_options(run, &options);
    status = status ? status : read_data_file(run, run->files[0], &data);
    status = status ? status : begin_rows(run, &nulls);
    options.groups = data.groups.of_row;
    status = status ? status : analyse(run, &data, &options);
    dataset_free(&data);
    return status;
}

const command structure_command = {
    .name = "structure",
    .summary = "whether a file's classes are more separable than chance",
    .description =
        "The chance of the observed margin in isotropic Gaussian data, in Gaussian data with the "
        "same covariance, and, with --groups, in the groups' own shapes turned at random. These "
        "show what the features' geometry explains.\n"
        "The verdict rests only on shuffled labels, which are a fair test for any features: on "
        "sampled shuffles of a soft-margin loss, on a bound over all shuffles, and on Cover's "
        "count. With more than two classes it allows for their number.\n" DATA_FILE_HELP,
    .files = ONE_FILE,
    .options = OPTIONS(
        DATA_FILE_OPTIONS,
        &(option){.name = "groups",
                  .kind = OPTION_INPUT_FILE,
                  .value = "NAME|FILE",
                  .help = "rows that belong together, named as for --labels. Groups of one class "
                          "trade labels whole; otherwise labels move within each group, both row "
                          "by row and a class's block at a time"},
        &(option){
            .name = "independent-rows",
            .kind = OPTION_FLAG,
            .help =
                "each row is a trial of its own, so blocks and equal rows need not move together"},
        &(option){.name = "null",
                  .kind = OPTION_TEXT,
                  .value = "LIST",
                  .fallback = "all",
                  .help = "the rows to give, of isotropic, covariance, manifold, shuffled, "
                          "shuffled-bound and cover; the verdict does not depend on it"},
        &(option){.name = "shuffles",
                  .kind = OPTION_INTEGERS,
                  .single = true,
                  .least = 1,
                  .most = 1e9,
                  .value = "COUNT",
                  .help = "by default 9,999, falling to 999 for large data"},
        &no_intercept_option, &one_seed_option),
    .layouts = LAYOUTS(&nulls),
    .examples = EXAMPLES(
        {"structure data.csv --classes cat,dog --plot nulls.png",
         "Two classes against every null."},
        {"structure data.csv --groups subject", "Rows from one subject are not independent."}),
    .run = run_structure};
