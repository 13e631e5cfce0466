/* A user's labelled data: its options, opening it, and naming its classes and slices. */
#ifndef JP_DATA_OPTIONS_H
#define JP_DATA_OPTIONS_H

#include "commands/frame/figure.h"

/* Every command with `inputs` has these. They end with {0}. */
extern const jampa_option jp_data_options[];

/* Only some commands take these. */
extern const jampa_option jp_groups_option, jp_confounds_option, jp_layers_option, jp_over_option,
    jp_pairs_option, jp_no_intercept_option, jp_independent_rows_option;

#define DATA_HELP                                                                                  \
    "A file has a row a sample. It is text such as CSV, or xlsx, NPY, NPZ, safetensors, MAT or "   \
    "HDF5."

#define COMPARISON_COLUMNS                                                                         \
    {"class", "the class on the positive side", .holds = JAMPA_HOLDS_LABELS}, {                    \
        "against", "the other class, or rest", .holds = JAMPA_HOLDS_LABELS                         \
    }

#define SLICE_COLUMNS                                                                              \
    {"index", "with --over, the place along that axis, from 0", .holds = JAMPA_HOLDS_INTEGERS,     \
     .with = "over"},                                                                              \
    {                                                                                              \
        "coordinate", "its value in the file, or else the index", .with = "over"                   \
    }

/* One of the request's inputs, by the options above. `takes` says which forms the caller can take.
 * After success, give it to the request's unload(). */
jampa_status jp_open_data(jp_run *run, size_t input, jampa_dataset_options takes,
                          jampa_dataset *data);

/* A class's name, or "rest". */
const char *jp_class_name(const jampa_dataset *data, int32_t class);

void jp_put_slice(jampa_sheet *sheet, const jampa_dataset *data, size_t slice);

#endif
