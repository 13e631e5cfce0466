#include "commands/options/data.h"
#include "commands/options/shared.h"
#include "commands/structure_plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A table shows a bound or a large-N value to this much; CSV and JSON keep every bit. */
static const double shown_log10 = 0.005;
static const double shown_margin = 1e-6; /* relative */

/* With fewer, no sampled p is below 0.05. */
enum { SHUFFLES_A_TEST = 21 };

static const jampa_layout nulls = {
    .name = "Structure",
    .columns = COLUMNS(
        SLICE_COLUMNS, COMPARISON_COLUMNS, {"margin", "as the margin command gives it", NULL},
        {"null", "the null model; verdict combines the three that shuffle",
         .holds = JAMPA_HOLDS_WORDS},
        {"log10_p", "the chance that the null does as well as the labels", "log_{10} p"},
        {"std_error", "of log10_p, where it was sampled", NULL},
        {"method", "exact, large-n, sampled, upper-bound or lower-bound",
         .holds = JAMPA_HOLDS_WORDS},
        {"structured", "in a verdict, whether p is below " TEXT_OF(JP_SIGNIFICANT_P),
         .holds = JAMPA_HOLDS_BOOLS},
        {"decidable", "whether the design could give a p below " TEXT_OF(JP_SIGNIFICANT_P),
         .holds = JAMPA_HOLDS_BOOLS},
        {"log10_least_p", "the least p that it could give", .unshown = true},
        {"accuracy", "balanced, on held-out units", "cross-validated balanced accuracy"},
        {"accuracy_std_error", "of the accuracy, roughly", .unshown = true},
        {"chance_accuracy", "what guessing would give", .unshown = true},
        {"shuffling", "rows, within-groups, groups, distinct-rows, blocks or stretches",
         .holds = JAMPA_HOLDS_WORDS, .unshown = true},
        {"design", "what was found and what was shuffled, in words", .holds = JAMPA_HOLDS_WORDS,
         .unshown = true}),
    .parts = COLUMNS({"details", "every row but the last, which is the verdict"}),
    .extras = COLUMNS({"curves", "if asked for, the chance that each null reaches each margin"}),
    .remarks = "verdict"};

static const jampa_column *const brief_columns = COLUMNS(
    {"coordinate", .with = "over"}, COMPARISON_COLUMNS, {"verdict", .holds = JAMPA_HOLDS_WORDS},
    {"p", .holds = JAMPA_HOLDS_WORDS}, {"accuracy"}, {"chance"}, {"margin"});

static const jampa_column *const curve_columns =
    COLUMNS(SLICE_COLUMNS, COMPARISON_COLUMNS, {"null"}, {"margin"}, {"log10_p"});

static jampa_status parse_nulls(jp_run *run, const char *list, uint32_t *chosen) {
    jampa_word names[JAMPA_NULL_COUNT + 1] = {0};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        names[null] = (jampa_word){jampa_null_name(null), null};
    }
    double *values = NULL;
    size_t count = 0;
    jampa_status status = jampa_read_values(
        &(jampa_option){.name = "null", .kind = JAMPA_OPTION_WORDS, .words = names}, list, &values,
        &count, &run->call);
    *chosen = 0;
    for (size_t i = 0; i < count; i++) {
        *chosen |= 1U << (int)values[i];
    }
    free(values);
    return status;
}

static bool shows_nulls(const jp_run *run) {
    return jp_arg_given(run, "null") || jp_arg_given(run, "curves");
}

static jampa_status read_options(jp_run *run, jampa_structure_options *options) {
    *options = jampa_structure_defaults();
    options->intercept = !jp_arg_given(run, "no-intercept");
    options->independent_rows = jp_arg_given(run, "independent-rows");
    options->shuffles = jp_arg_int(run, "shuffles");
    options->seed = jp_seed_or(run, options->seed);
    options->pairs = jp_arg_given(run, "pairs");
    bool is_many = options->pairs || jp_arg_given(run, "over");
    if (!shows_nulls(run) && (is_many || run->request->only_brief)) {
        options->nulls = 0;
        return JAMPA_OK;
    }
    const char *list = jp_arg_text(run, "null");
    if (!list || strcmp(list, "all") == 0) {
        return JAMPA_OK;
    }
    jampa_status status = parse_nulls(run, list, &options->nulls);
    if (status == JAMPA_OK && options->nulls >> JAMPA_NULL_MANIFOLD & 1 &&
        !jp_arg_given(run, "groups")) {
        return JP_REFUSE(run, "the manifold null needs grouped rows: add --groups");
    }
    return status;
}

static void put_comparison(jampa_sheet *sheet, const jampa_dataset *data,
                           const jampa_structure_result *result) {
    if (result->slice >= 0) {
        jp_put_slice(sheet, data, (size_t)result->slice);
    }
    bool is_all = result->positive == JAMPA_REST;
    jp_put_text(sheet, "class", is_all ? "all" : jp_class_name(data, result->positive));
    jp_put_text(sheet, "against", jp_class_name(data, result->negative));
    jp_put_estimate(sheet, "margin", result->margin,
                    fmax(result->margin_error, shown_margin * fabs(result->margin)));
}

static void put_verdict(jampa_sheet *sheet, const jampa_structure_result *result) {
    char design[JAMPA_UNITS_TEXT_SIZE];
    jampa_units_describe(&result->units, design);
    jp_put_bool(sheet, "structured", result->structured);
    jp_put_bool(sheet, "decidable", result->decidable);
    jp_put_estimate(sheet, "log10_least_p", result->log10_least_p, shown_log10);
    jp_put_sampled(sheet, "accuracy", "accuracy_std_error", result->accuracy,
                   result->accuracy_std_error);
    jp_put_exact(sheet, "chance_accuracy", result->chance_accuracy);
    jp_put_text(sheet, "shuffling", jampa_shuffling_name(result->shuffling));
    jp_put_text(sheet, "design", design);
}

static void report(jp_run *run, const jampa_dataset *data, const jampa_structure_result *result,
                   bool is_last) {
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        const jampa_structure_test *test = &result->tests[null];
        if (isnan(test->log10_p)) {
            continue;
        }
        put_comparison(run->sheet, data, result);
        jp_put_text(run->sheet, "null", jampa_null_name(null));
        jp_put_estimate(run->sheet, "log10_p", test->log10_p,
                        test->log10_p == 0 ? 0 : fmax(test->std_error, shown_log10));
        jp_put_error(run->sheet, "std_error", test->std_error);
        jp_put_text(run->sheet, "method", jampa_method_name(test->method));
        if (null == JAMPA_NULL_VERDICT) {
            put_verdict(run->sheet, result);
        }
        jp_end_part(run, null == JAMPA_NULL_VERDICT && is_last ? NULL : "details");
    }
}

static void report_briefly(jp_run *run, jampa_sheet *sheet, const jampa_dataset *data,
                           const jampa_structure_result *result) {
    const char *p = jp_verdict_p(run, result);
    put_comparison(sheet, data, result);
    jp_put_text(sheet, "verdict", jp_verdict_name(result));
    jp_put_text(sheet, "p", p[0] == '=' ? p + 2 : p);
    jp_put_sampled(sheet, "accuracy", "accuracy_std_error", result->accuracy,
                   result->accuracy_std_error);
    jp_put_exact(sheet, "chance", round(1000 * result->chance_accuracy) / 1000);
    jp_end_sheet_row(sheet);
}

static const char *comparison_name(jp_run *run, const jampa_dataset *data,
                                   const jampa_structure_result *result) {
    return jp_format(run, "%.100s against %s%.100s", jp_class_name(data, result->positive),
                     result->negative == JAMPA_REST ? "the " : "",
                     jp_class_name(data, result->negative));
}

static void remark(jp_run *run, const jampa_dataset *data, const jampa_structure_result *result) {
    char verdict[JAMPA_VERDICT_SIZE];
    jampa_structure_verdict(result, verdict);
    const char *all = result->slice < 0   ? "All slices"
                      : result->pairs > 1 ? "All pairs"
                                          : "All classes";
    const char *subject = result->positive == JAMPA_REST ? all : comparison_name(run, data, result);
    jp_remark(run, jp_format(run, "%s. %s", subject, verdict));
}

/* The last verdict in words, and why the first row that cannot decide cannot. */
static void conclude(jp_run *run, const jp_findings *found) {
    const jampa_structure_result *last = &found->results[found->count - 1], *each = found->results;
    remark(run, found->data, last);
    if (last->pairs > 1) {
        jp_remark(run,
                  "Each pair has units of its own; those above are of the pair with the least p.");
    }
    double needed = SHUFFLES_A_TEST * fmax((double)last->pairs, 1);
    if ((double)last->shuffles + 1 < needed) {
        jp_remark(run, jp_format(run,
                                 "With %lld shuffles, only a very strong effect can show. Give "
                                 "--shuffles %.0f or more.",
                                 (long long)last->shuffles, 5 * needed));
    }
    while (each < last && each->decidable) {
        each++;
    }
    if (each < last && last->decidable) {
        char advice[JAMPA_VERDICT_SIZE];
        jampa_structure_advice(each, advice);
        jp_remark(run, jp_format(run, "For %s, the design cannot decide. %s",
                                 comparison_name(run, found->data, each), advice));
    }
}

static void put_curves(jampa_sheet *sheet, const jampa_dataset *data,
                       const jampa_structure_result *result, const jampa_structure_curves *curves) {
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        for (size_t i = 0; i < curves->of[null].count; i++) {
            put_comparison(sheet, data, result);
            jp_put_text(sheet, "null", jampa_null_name(null));
            jp_put_exact(sheet, "margin", curves->of[null].margin[i]);
            jp_put_exact(sheet, "log10_p", curves->of[null].log10_p[i]);
            jp_end_sheet_row(sheet);
        }
    }
}

static void present(jp_run *run, const jp_findings *found, bool is_one_study) {
    const jampa_dataset *data = found->data;
    jampa_sheet *brief = shows_nulls(run) ? NULL : jp_add_sheet(run, "brief", brief_columns);
    jampa_sheet *curves = found->curves ? jp_add_sheet(run, "curves", curve_columns) : NULL;
    bool explains_each = shows_nulls(run) && is_one_study;
    for (size_t i = 0; i < found->count; i++) {
        report(run, data, &found->results[i], i + 1 == found->count);
        if (brief) {
            report_briefly(run, brief, data, &found->results[i]);
        }
        if (curves) {
            put_curves(curves, data, &found->results[i], &found->curves[i]);
        }
        if (explains_each) {
            remark(run, data, &found->results[i]);
        }
    }
    jampa_figure *plot = explains_each ? jp_figure(run, "") : NULL;
    if (plot) {
        jp_plot_nulls(plot, found);
    } else if (!explains_each) {
        conclude(run, found);
    }
    jp_plot_verdicts(run, found, !explains_each);
}

static jampa_status analyse(jp_run *run, const jampa_dataset *data,
                            const jampa_structure_options *options) {
    jampa_data view = jampa_dataset_slice(data, 0);
    size_t count = jampa_structure_count_with(&view, options);
    bool is_one_study = !data->axis && (!options->pairs || data->classes.count == 2);
    bool will_draw = run->request->drawing == JAMPA_WILL_DRAW; /* and so is worth extra work */
    bool wants_curves =
        jp_arg_given(run, "curves") || (will_draw && shows_nulls(run) && is_one_study);
    jampa_structure_result *results = jp_allocate(run, count, sizeof *results);
    jampa_structure_curves *curves = wants_curves ? jp_allocate(run, count, sizeof *curves) : NULL;
    jampa_status status =
        results ? jampa_structure(&view, options, results, curves, &run->call) : JAMPA_NO_MEMORY;
    if (jp_has_result(status)) {
        present(run, &(jp_findings){data, count, results, curves}, is_one_study);
    }
    return status;
}

static jampa_status run_structure(jp_run *run) {
    jampa_dataset data;
    jampa_structure_options options;
    jampa_status status = read_options(run, &options);
    status = status ? status : jp_open_data(run, 0, (jampa_dataset_options){0}, &data);
    if (status) {
        return status;
    }
    options.groups = data.groups.of_row;
    options.confounds = data.confounds;
    options.confound_count = data.confound_count;
    options.slices = data.slices;
    status = jp_begin_rows(run, &nulls);
    status = status ? status : analyse(run, &data, &options);
    run->request->unload(&data);
    return status;
}

#define MOST TEXT_OF(JP_DEFAULT_MOST_SHUFFLES)
#define FEWEST TEXT_OF(JP_DEFAULT_FEWEST_SHUFFLES)

const jampa_command jp_structure_command = {
    .name = "structure",
    .summary = "whether labelled classes are more separable than chance",
    .description =
        "The verdict says whether the labels fit the features better than shuffled labels do. Rows "
        "that belong together are shuffled together: groups, copies, and blocks whose noise is "
        "slow or shared. With several classes, pairs or slices it allows for their number. Beside "
        "it stand the cross-validated balanced accuracy and the margin.\n"
        "With --null it also gives the chance of that margin in Gaussian data, which shows what "
        "the features' geometry explains and is no test of the labels.\n" DATA_HELP,
    .inputs = JAMPA_ONE_DATASET,
    .options = OPTIONS(
        &jp_groups_option, &jp_confounds_option, &jp_pairs_option, &jp_over_option,
        &jp_independent_rows_option,
        &(jampa_option){
            .name = "null",
            .kind = JAMPA_OPTION_TEXT,
            .value = "LIST",
            .help = "the rows to show: all, or some of isotropic, covariance, manifold, shuffled, "
                    "shuffled-bound and cover. CSV and JSON have all by default, but for pairs and "
                    "slices. The verdict does not depend on it"},
        &(jampa_option){.name = "shuffles",
                        .kind = JAMPA_OPTION_INTEGERS,
                        .single = true,
                        .least = 1,
                        .most = 1e9,
                        .value = "COUNT",
                        .help = "by default " MOST ", falling to " FEWEST " for large data"},
        &(jampa_option){.name = "curves",
                        .help = "also find the margins that each null reaches, as --plot does with "
                                "--null; it takes longer"},
        &jp_no_intercept_option, &(jampa_option){SEED_FIELDS, .single = true}),
    .layouts = LAYOUTS(&nulls),
    .examples = EXAMPLES(
        {"structure data.csv", "A verdict for each class."},
        {"structure data.csv --groups subject", "Rows from one subject are not independent."},
        {"structure data.csv --pairs --plot pairs.png", "Which classes differ from which."},
        {"structure data.csv --classes cat,dog --null all --plot nulls.png",
         "Two classes against every null."}),
    .run = run_structure};
