/* A labelled data file on the command line: its options, and reading it. */
#ifndef CLI_DATA_FILE_H
#define CLI_DATA_FILE_H

#include <jampa/data.h>

#include "frame/invocation.h"
#include "read/read.h"

extern const option labels_option, features_option, ignore_option, classes_option;
extern const option no_intercept_option;

#define DATA_FILE_OPTIONS &labels_option, &features_option, &ignore_option, &classes_option

#define DATA_FILE_HELP                                                                             \
    "FILE has a row a sample, and is CSV, TSV or whitespace text, NPY, NPZ, MAT or HDF5."

#define COMPARISON_COLUMNS                                                                         \
    {"class", "the class on the positive side", NULL}, {                                           \
        "against", "the other class, or rest", NULL                                                \
    }

/* Reads by the options above, and by --groups if the command has it. Tells the user of columns
 * that were left out. After success, call dataset_free(). */
jampa_status read_data_file(const invocation *run, const char *path, dataset *data);

/* The same for a command that can take floats, or that names the array itself. */
jampa_status read_data_array(const invocation *run, const char *path, const char *array,
                             bool keeps_floats, dataset *data);

/* Whole lines for standard error, unless the run is quiet. */
void print_notes(const invocation *run, const char *notes);

static inline jampa_data view_of(const dataset *data) {
    return (jampa_data){data->rows, data->columns, data->values, data->classes.of_row};
}

/* A class's name, or "rest". */
const char *class_name(const dataset *data, int32_t class);

#endif
