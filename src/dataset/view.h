/* Features where they lie in their source, and gathering them into one matrix. */
#ifndef JP_VIEW_H
#define JP_VIEW_H

#include "dataset/input.h"

typedef struct {
    size_t slices, rows, columns;
    jp_column *of_column; /* in the first slice */
    ptrdiff_t slice_step; /* in bytes */
    bool is_expendable;
    jampa_sparse_data sparse; /* in place of `of_column`, if it has `starts` */
} jp_view;

/* Some rows or columns. Rows keep their order. */
typedef struct {
    size_t count;
    size_t *places;
} jp_subset;

jp_subset jp_subset_of_all(jp_job *job, size_t count);

/* Takes out the main source's columns that are marked, by their order here, and lists their names.
 */
void jp_take_marked(jp_job *job, const bool *is_marked, jp_subset *columns, jp_names *taken);

/* Which axes of an array hold the samples and the slices; −1 for none. The others are flattened in
 * the order that `model` stores them. */
typedef struct {
    int samples, slices;
    const jampa_array *model;
} jp_axes;

/* Lists those others, with the fastest first, and returns how many they are. */
int jp_list_flattened(jp_axes axes, int *order);

jp_view jp_view_array(jp_job *job, const jampa_array *array, jp_axes axes);

/* Some of a table's columns, loaded, with any text read as numbers. */
jp_view jp_view_numbers(jp_job *job, const jp_input *table, jp_subset columns);

/* Every column of the main table, as it is. */
jp_view jp_view_table(jp_job *job);

double jp_view_at(const jp_view *view, size_t slice, size_t row, size_t column);

/* Whether single precision holds all of these columns. */
bool jp_view_is_narrow(const jp_view *view, jp_subset columns);

/* Slices × rows × columns, of doubles or floats. */
typedef struct {
    size_t slices, rows, columns;
    void *values;
    bool holds_floats, is_writable;
} jp_matrix;

static inline double jp_matrix_at(const jp_matrix *matrix, size_t place) {
    return matrix->holds_floats ? ((const float *)matrix->values)[place]
                                : ((const double *)matrix->values)[place];
}

/* `matrix` comes with the two flags as they are wanted. Unless it has `values` to fill, it gets the
 * view's own memory wherever that will do. */
void jp_gather(jp_job *job, const jp_view *view, jp_subset rows, jp_subset columns,
               jp_matrix *matrix);

jp_view jp_view_matrix(jp_job *job, const jp_matrix *matrix);

#endif
