#include "commands/data_file.h"

#include "frame/progress.h"
#include "frame/ranks.h"

#include <string.h>

const option labels_option = {
    .name = "labels",
    .kind = OPTION_INPUT_FILE,
    .value = "NAME|FILE",
    .help = "a column (by name or number), an array, or another file; by default the one called "
            "label, class, target or y"};

const option features_option = {
    .name = "features",
    .kind = OPTION_TEXT,
    .value = "NAME",
    .help = "the array (by default X, or the only matrix), or a list of columns such as a,c:f"};

const option ignore_option = {
    .name = "ignore", .kind = OPTION_TEXT, .value = "COLUMNS", .help = "columns to leave out"};

const option classes_option = {.name = "classes",
                               .kind = OPTION_TEXT,
                               .value = "A,B",
                               .help = "the classes to keep; rest gathers those not named"};

const option no_intercept_option = {
    .name = "no-intercept", .kind = OPTION_FLAG, .help = "make the plane pass through the origin"};

void print_notes(const invocation *run, const char *notes) {
    if (arg_given(run, "quiet") || !ranks_is_writer()) {
        return;
    }
    progress_clear();
    while (*notes) {
        int length = (int)strcspn(notes, "\n");
        (void)fprintf(stderr, "jampa: note: %.*s\n", length, notes);
        notes += length + 1;
    }
}

jampa_status read_data_file(const invocation *run, const char *path, dataset *data) {
    return read_data_array(run, path, NULL, false, data);
}

jampa_status read_data_array(const invocation *run, const char *path, const char *array,
                             bool keeps_floats, dataset *data) {
    dataset_request request = {.path = path,
                               .labels = arg_text(run, "labels"),
                               .features = array ? array : arg_text(run, "features"),
                               .ignore = arg_text(run, "ignore"),
                               .classes = arg_text(run, "classes"),
                               .groups = arg_text(run, "groups"),
                               .keeps_floats = keeps_floats,
                               .threads = run->call.threads};
    read_problem problem;
    if (!dataset_read(&request, data, &problem)) {
        return complain(problem.status, "%s", problem.message);
    }
    print_notes(run, data->notes);
    return JAMPA_OK;
}

const char *class_name(const dataset *data, int32_t class) {
    return class == JAMPA_REST ? "rest" : data->classes.names[class];
}
