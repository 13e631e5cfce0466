#include "commands/capacity_rows.h"

#include "commands/options/data.h"
#include "instance/data.h"

#include <math.h>
#include <string.h>

enum { SHOWN_CONTROLS = 10 }; /* in the table; with more, their mean speaks for them */

#define MEASURE_COLUMNS(key, help, label)                                                          \
    {key, help, label}, {key "_error", "its standard error", .unshown = true},                     \
        {key "_low", "with intervals, the lower end of its own", .unshown = true}, {               \
        key "_high", "the upper end", .unshown = true                                              \
    }
#define TEST_COLUMNS(key)                                                                          \
    {key "_chance", "its mean over the shuffles", .unshown = true},                                \
        {key "_difference", "with --compare, its own difference", .unshown = true,                 \
         .with = "compare"},                                                                       \
    {                                                                                              \
        key "_p_difference", "and the p of that", .unshown = true, .with = "compare"               \
    }
#define MEASURE_KEYS(key) key, key "_error", key "_low", key "_high"
#define TEST_KEYS(key) key "_chance", key "_difference", key "_p_difference"

const jampa_layout jp_capacity_layout = {
    .name = "Capacity",
    .columns = COLUMNS(
        {"layer", "the file or the array, if there are several", .holds = JAMPA_HOLDS_LABELS},
        SLICE_COLUMNS,
        {"class", "its name; then shuffled for each control, and last all for the whole set",
         .holds = JAMPA_HOLDS_LABELS},
        {"against", "with --pairs, the other class of a pair", .holds = JAMPA_HOLDS_LABELS,
         .with = "pairs"},
        {"points", "rows of the data, in one draw", .holds = JAMPA_HOLDS_INTEGERS},
        {"capacity", "classes per feature that a plane can split", "capacity α"},
        {"std_error", "of the capacity; each error is that of the sampling alone", .unshown = true},
        {"low", "with --points, --neurons or --repeats: 95% of fresh data would lie from here"},
        {"high", "to here"}, {"chance", "with --shuffles, their mean capacity"},
        {"p", "the chance of so high a capacity with shuffled labels"},
        {"difference", "with --compare, the capacity less that of the first layer",
         .with = "compare"},
        {"difference_low", "a 95% confidence interval for it runs from here", .with = "compare"},
        {"difference_high", "to here", .with = "compare"},
        {"p_difference", "the chance of so large a difference either way, if there is none",
         .with = "compare"},
        MEASURE_COLUMNS("radius", "of the anchors, over the centre's distance from the mean",
                        "radius R"),
        TEST_COLUMNS("radius"), MEASURE_COLUMNS("dimension", "of the anchors", "dimension D"),
        TEST_COLUMNS("dimension"),
        MEASURE_COLUMNS("utility", "capacity × dimension / (1 + radius⁻²)", "utility Ψ"),
        MEASURE_COLUMNS("centre_alignment", "mean |cosine| between two classes' mean anchors",
                        "centre alignment"),
        MEASURE_COLUMNS("axis_alignment", "the same between their axes", "axis alignment"),
        MEASURE_COLUMNS("centre_axis_alignment", "the same between one's centre and another's axis",
                        "centre–axis alignment"),
        {"correlation", "mean |cosine| between the classes' plain means", "centre correlation"},
        {"correlation_error", "0 unless there are over 2,048 classes", .unshown = true},
        {"projected", "with --project, shared directions taken out", .holds = JAMPA_HOLDS_INTEGERS,
         .with = "project"},
        {"residual_correlation", "the correlation without them", .with = "project"},
        {"at_once", "classes taken together for the whole set", "classes at once",
         .holds = JAMPA_HOLDS_INTEGERS},
        {"method", "correlated, mean-field or simulated", .holds = JAMPA_HOLDS_WORDS},
        {"estimate", "sampled, exact, or upper-bound", .holds = JAMPA_HOLDS_WORDS}),
    .parts = COLUMNS({"classes", "a row a class"}, {"pairs", "a row for each pair of classes"},
                     {"controls", "a row for each shuffle"})};

const jp_measure_keys jp_keys_of_measure[JAMPA_MEASURE_COUNT] = {
    {"capacity", "std_error", "low", "high", "chance", "difference", "p_difference"},
    {MEASURE_KEYS("radius"), TEST_KEYS("radius")},
    {MEASURE_KEYS("dimension"), TEST_KEYS("dimension")},
    {MEASURE_KEYS("utility"), .chance = NULL},
    {MEASURE_KEYS("centre_alignment"), .chance = NULL},
    {MEASURE_KEYS("axis_alignment"), .chance = NULL},
    {MEASURE_KEYS("centre_axis_alignment"), .chance = NULL}};

bool jp_capacity_has_intervals(const jp_run *run) {
    bool drawn = jp_arg_matches(run, "points", JAMPA_CAPACITY_ALL) < jp_arg(run, "points")->count;
    return drawn || jp_arg_given(run, "neurons") || jp_arg_given(run, "repeats") ||
           jp_arg_given(run, "compare");
}

static void keep_if(jp_run *run, bool wanted, const char *key) {
    if (!wanted) {
        jp_leave_out(run, key);
    }
}

static void choose_columns(jp_run *run) {
    bool intervals = jp_capacity_has_intervals(run);
    bool shuffles = jp_arg_int(run, "shuffles") > 0;
    for (int m = 0; m < JAMPA_MEASURE_COUNT; m++) {
        const jp_measure_keys *keys = jp_keys_of_measure + m;
        bool given =
            m <= JAMPA_MEASURE_UTILITY || jp_arg_matches(run, "method", JAMPA_CAPACITY_CORRELATED);
        keep_if(run, given, keys->value);
        keep_if(run, given, keys->error);
        keep_if(run, given && intervals, keys->low);
        keep_if(run, given && intervals, keys->high);
        keep_if(run, shuffles, keys->chance);
    }
    keep_if(run, shuffles, "p");
    keep_if(run, run->request->input_names, "layer");
}

/* The table has room for the finer geometry or for the tests, but not for both. */
static bool is_in_table(const jp_run *run, const char *key) {
    bool correlated = jp_arg_matches(run, "method", JAMPA_CAPACITY_CORRELATED);
    bool one_method = jp_arg(run, "method")->count == 1;
    bool tests = jp_capacity_has_intervals(run) || jp_arg_int(run, "shuffles") > 0;
    if (strstr(key, "alignment") || strcmp(key, "utility") == 0) {
        return correlated && one_method && !tests;
    }
    if (strcmp(key, "correlation") == 0) {
        return !correlated || jp_arg_given(run, "project");
    }
    return strcmp(key, "at_once") == 0 ? correlated : strcmp(key, "method") != 0 || !one_method;
}

jampa_status jp_begin_capacity_rows(jp_run *run, jampa_sheet **brief) {
    choose_columns(run);
    jampa_status status = jp_begin_rows(run, &jp_capacity_layout);
    jampa_column *shown = jp_allocate(run, JAMPA_MAX_COLUMNS + 1, sizeof *shown);
    size_t count = 0;
    for (const jampa_column *each = jp_capacity_layout.columns; shown && each->key; each++) {
        if (!each->unshown && is_in_table(run, each->key)) {
            shown[count++] = *each;
        }
    }
    *brief = status == JAMPA_OK && shown ? jp_add_sheet(run, "brief", shown) : NULL;
    return status == JAMPA_OK && !*brief ? JAMPA_NO_MEMORY : status;
}

/* For a number of which a table needs only the first three digits. */
static void put_rounded(jampa_sheet *sheet, const char *key, double value) {
    jp_put_estimate(sheet, key, value, 2e-4 * fabs(value));
}

static void put_measures(jampa_sheet *sheet, const jampa_capacity_row *row) {
    for (int m = 0; m < JAMPA_MEASURE_COUNT; m++) {
        const jp_measure_keys *keys = jp_keys_of_measure + m;
        const jampa_measured *found = row->of + m;
        jp_put_sampled(sheet, keys->value, keys->error, found->value, found->std_error);
        if (row->saturated && found->std_error == 0) {
            put_rounded(sheet, keys->value, found->value);
        }
        put_rounded(sheet, keys->low, found->low);
        put_rounded(sheet, keys->high, found->high);
        put_rounded(sheet, keys->chance, found->chance);
    }
    const double shown = 1e-5; /* a table needs no more of a correlation's digits */
    double error = fmax(row->correlation_error, shown * row->correlation);
    jp_put_estimate(sheet, "correlation", row->correlation, error);
    jp_put_estimate(sheet, "residual_correlation", row->residual_correlation, error);
    jp_put_error(sheet, "correlation_error", row->correlation_error);
    jp_put_error(sheet, "p", row->p);
    jp_put_integer(sheet, "points", (long long)row->points);
    jp_put_text(sheet, "estimate", jampa_method_name(row->estimate));
}

static void put_differences(jampa_sheet *sheet, const jampa_capacity_difference *differences) {
    for (int m = 0; m < JAMPA_MEASURE_COUNT && jp_keys_of_measure[m].difference; m++) {
        put_rounded(sheet, jp_keys_of_measure[m].difference, differences[m].difference);
        jp_put_error(sheet, jp_keys_of_measure[m].p_difference, differences[m].p);
    }
    put_rounded(sheet, "difference_low", differences->low);
    put_rounded(sheet, "difference_high", differences->high);
}

/* `part` is null for the whole set. */
static void put_row(jp_run *run, jampa_sheet *brief, const jp_capacity_finding *found,
                    const char *part, const char *const names[2], const jampa_capacity_row *row) {
    jampa_sheet *sheets[] = {run->sheet, brief};
    for (size_t i = 0; i < 2; i++) {
        jp_put_text(sheets[i], "layer", found->name);
        jp_put_slice(sheets[i], found->data, found->slice);
        jp_put_text(sheets[i], "class", names[0]);
        jp_put_text(sheets[i], "against", names[1]);
        jp_put_integer(sheets[i], "at_once", (long long)found->report->at_once);
        jp_put_integer(sheets[i], "projected", found->report->projected);
        put_measures(sheets[i], row);
        if (!part && found->differences) {
            put_differences(sheets[i], found->differences);
        }
    }
    jp_end_part(run, part);
    jp_end_sheet_row(brief);
}

void jp_put_capacity_rows(jp_run *run, jampa_sheet *brief, const jp_capacity_finding *found) {
    const jampa_capacity_report *report = found->report;
    const jampa_categories *classes = &found->data->classes;
    for (size_t k = 0; k < report->pair_count; k++) {
        jp_pair pair = jp_pair_at(classes->count, k);
        const char *names[2] = {classes->names[pair.second], classes->names[pair.first]};
        put_row(run, brief, found, "pairs", names, report->pairs + k);
    }
    for (size_t c = 0; c < report->class_count; c++) {
        put_row(run, brief, found, "classes", (const char *[2]){classes->names[c]},
                report->classes + c);
    }
    for (size_t k = 0; k < report->control_count; k++) {
        put_row(run, report->control_count <= SHOWN_CONTROLS ? brief : NULL, found, "controls",
                (const char *[2]){"shuffled"}, report->controls + k);
    }
    put_row(run, brief, found, NULL, (const char *[2]){"all"}, &report->set);
}
