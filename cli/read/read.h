/* Reading users' files: CSV, TSV and whitespace text, NPY, NPZ, MAT and HDF5.
 *
 * Nothing here prints. A call that fails returns false, leaves one line in its `read_problem`,
 * and leaves nothing to free. */
#ifndef CLI_READ_READ_H
#define CLI_READ_READ_H

#include <jampa/common.h>

enum { READ_MESSAGE_SIZE = 1024 };

typedef struct {
    jampa_status status; /* JAMPA_BAD_INPUT, JAMPA_NO_MEMORY or JAMPA_FAILED */
    char message[READ_MESSAGE_SIZE];
} read_problem;

/* The options as the user typed them. Null stands for the default. */
typedef struct {
    const char *path;     /* "-" is standard input */
    const char *labels;   /* a column, an array in the file, or another file */
    const char *features; /* an array, or a list of columns */
    const char *ignore;   /* a list of columns to leave out */
    const char *classes;  /* a list of the classes to keep */
    const char *groups;   /* as for labels; by default rows are not grouped */
    bool keeps_floats;    /* a matrix in single precision may come back as `floats` */
    int threads;          /* 0: every core */
} dataset_request;

/* Rows sorted into named categories. No category is empty. */
typedef struct {
    size_t count;
    char **names;    /* UTF-8; in the order of --classes, or else by value or alphabet */
    int32_t *of_row; /* indices into `names` */
} categories;

typedef struct {
    size_t rows, columns;
    double *values;      /* finite; a row a sample, one after another */
    float *floats;       /* null, or the same in place of `values` */
    categories classes;  /* at least two */
    categories groups;   /* all zeros unless asked for */
    char **column_names; /* null where the file has none */
    size_t *file_rows;   /* each row's place among the file's data rows, from 1 */
    /* What the user should know, such as columns left out: whole lines, or nothing. */
    char notes[READ_MESSAGE_SIZE];
    size_t mapped; /* private: bytes of the file mapping behind `values`, if any */
} dataset;

bool dataset_read(const dataset_request *request, dataset *data, read_problem *problem);
void dataset_free(dataset *data);

/* Tells `visit`, which may be null, the name of each matrix of numbers in a file of arrays. */
bool visit_matrices(const char *path, void (*visit)(const char *name, void *user), void *user,
                    read_problem *problem);

/* Reads a file that holds one row or one column of finite numbers. The caller frees them. */
bool read_number_list(const char *path, double **numbers, size_t *count, read_problem *problem);

#endif
