#include "commands/options/data.h"

const jampa_option jp_data_options[] = {
    {.name = "labels",
     .kind = JAMPA_OPTION_DATA,
     .reads_file = true,
     .value = "NAME|FILE",
     .help = "a column (by name or number), an array, or another file; by default the one called "
             "label, class, target or y, or else the only text with few values"},
    {.name = "features",
     .kind = JAMPA_OPTION_DATA,
     .value = "NAME",
     .help = "the array (by default X, or the only matrix), or a list of columns such as a,c:f"},
    {.name = "ignore",
     .kind = JAMPA_OPTION_DATA,
     .value = "COLUMNS",
     .help = "columns to leave out"},
    {.name = "keep",
     .kind = JAMPA_OPTION_DATA,
     .value = "COLUMNS",
     .help = "columns to use as features, even if they look like bookkeeping or like the labels"},
    {.name = "classes",
     .kind = JAMPA_OPTION_DATA,
     .value = "A,B",
     .help = "the classes to keep; rest gathers those not named"},
    {.name = "scale",
     .kind = JAMPA_OPTION_FLAG,
     .help = "divide each feature by its standard deviation"},
    {.name = "missing",
     .kind = JAMPA_OPTION_WORDS,
     .single = true,
     .words = WORDS({"drop-rows", JAMPA_MISSING_DROP_ROWS},
                    {"drop-columns", JAMPA_MISSING_DROP_COLUMNS}),
     .help = "what to do about scattered missing values, which are otherwise refused"},
    {.name = "sample-axis",
     .kind = JAMPA_OPTION_TEXT,
     .value = "AXIS",
     .help = "the axis of the samples, from 0; by default the one that is as long as the labels"},
    {.name = "id",
     .kind = JAMPA_OPTION_DATA,
     .files_only = true,
     .value = "COLUMN|none",
     .help = "the column that matches the rows to those of another file; none goes by position"},
    {.name = "header",
     .kind = JAMPA_OPTION_WORDS,
     .single = true,
     .files_only = true,
     .words = WORDS({"yes", true}, {"no", false}),
     .help = "whether a table's first line names its columns"},
    {.name = "skip",
     .kind = JAMPA_OPTION_INTEGERS,
     .single = true,
     .files_only = true,
     .value = "LINES",
     .help = "lines above the table"},
    {.name = "decimal",
     .kind = JAMPA_OPTION_WORDS,
     .single = true,
     .files_only = true,
     .words = WORDS({"point", '.'}, {"comma", ','}),
     .help = "the decimal mark, if the numbers leave it open"},
    {.name = "sheet",
     .kind = JAMPA_OPTION_TEXT,
     .files_only = true,
     .value = "NAME",
     .help = "of a workbook, by name or number; by default the only one with numbers"},
    {0}};

const jampa_option jp_over_option = {
    .name = "over",
    .kind = JAMPA_OPTION_TEXT,
    .value = "AXIS",
    .help = "give a result for each index of an axis: its number from 0, the name of an array of "
            "its coordinates, or time for the last"};

const jampa_option jp_no_intercept_option = {.name = "no-intercept",
                                             .kind = JAMPA_OPTION_FLAG,
                                             .help = "make the plane pass through the origin"};

const jampa_option jp_groups_option = {
    .name = "groups",
    .kind = JAMPA_OPTION_DATA,
    .reads_file = true,
    .value = "NAME|FILE",
    .help = "rows that belong together, such as a subject or a run, named as for --labels"};

const jampa_option jp_confounds_option = {
    .name = "confounds",
    .kind = JAMPA_OPTION_DATA,
    .reads_file = true,
    .value = "COLUMNS",
    .help = "variables to allow for, such as age or site: a list, each named as for --labels"};

const jampa_option jp_layers_option = {
    .name = "layers",
    .kind = JAMPA_OPTION_DATA,
    .files_only = true,
    .value = "A,B|all",
    .help = "arrays of one file to take in turn; all is every matrix. --labels and --groups may "
            "then list one for each"};

const jampa_option jp_pairs_option = {
    .name = "pairs",
    .kind = JAMPA_OPTION_FLAG,
    .help = "take every pair of classes; the plot is then a heat map"};

const jampa_option jp_independent_rows_option = {
    .name = "independent-rows",
    .help = "each row is a trial of its own, so look for no copies, blocks or drift"};

jampa_status jp_open_data(jp_run *run, size_t input, jampa_dataset_options takes,
                          jampa_dataset *data) {
    takes.labels = jp_arg_text(run, "labels");
    takes.groups = jp_arg_text(run, "groups");
    takes.confounds = jp_arg_text(run, "confounds");
    takes.features = jp_arg_text(run, "features");
    takes.ignore = jp_arg_text(run, "ignore");
    takes.keep = jp_arg_text(run, "keep");
    takes.classes = jp_arg_text(run, "classes");
    takes.id = jp_arg_text(run, "id");
    takes.over = jp_arg_text(run, "over");
    takes.sample_axis = jp_arg_text(run, "sample-axis");
    takes.missing = jp_arg_int(run, "missing");
    takes.scale = jp_arg_given(run, "scale");
    *data = (jampa_dataset){0};
    jampa_status status = run->request->load(run->request, input, &takes, data, &run->call);
    const char *const *names = run->request->input_names;
    if (status == JAMPA_OK) {
        jp_note(run, names ? jp_format(run, "%s: %s", names[input], data->used) : data->used);
    }
    return status;
}

const char *jp_class_name(const jampa_dataset *data, int32_t class) {
    return class == JAMPA_REST ? "rest" : data->classes.names[class];
}

void jp_put_slice(jampa_sheet *sheet, const jampa_dataset *data, size_t slice) {
    if (data->axis) {
        jp_put_integer(sheet, "index", (long long)slice);
        jp_put_exact(sheet, "coordinate", data->coordinates[slice]);
    }
}
