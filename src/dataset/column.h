/* Reading numbers out of a source's arrays, whatever their type. */
#ifndef JP_COLUMN_H
#define JP_COLUMN_H

#include "dataset/job.h"

/* Values that lie a fixed step apart. */
typedef struct {
    const char *start;
    ptrdiff_t step; /* in bytes */
    jampa_type type;
    const jampa_array *text;   /* null, or the array whose words the values index */
    const double *word_values; /* null, or the number that each of those words stands for */
} jp_column;

size_t jp_type_size(jampa_type type);

/* The significant bits of a type of floats. Integers are read as doubles, and have theirs. */
int jp_type_precision(jampa_type type);

/* A loaded array along one axis, from its first element. */
jp_column jp_column_along(const jampa_array *array, int axis);

/* The same for a column of a table, with any text read as numbers, or else as NaN. */
jp_column jp_read_as_numbers(jp_job *job, const jampa_array *array);

/* Writes `count` values from row `first` on, `spacing` apart. Text with no `word_values` gives the
 * indices of its words, and NaN where it is missing. */
void jp_column_read(const jp_column *column, size_t first, size_t count, double *out,
                    size_t spacing);

double jp_column_at(const jp_column *column, size_t row);

/* The row's word; empty where it is missing. */
const char *jp_column_word(const jp_column *column, size_t row);

bool jp_column_is_empty(const jp_column *column, size_t rows);
bool jp_column_has_fraction(const jp_column *column, size_t rows);

/* Whether the column counts its rows from 0 or from 1. */
bool jp_counts_rows(const jp_column *column, size_t rows);

/* The product of an array's sizes, as a double since a damaged file could overflow an integer. */
double jp_element_count(const jampa_array *array);

/* The axis of an array that has one of more than one element, or none; −1 for other arrays. */
int jp_vector_axis(const jampa_array *array);

/* As in "30 x 4". */
const char *jp_shape_text(jp_job *job, const jampa_array *array);

#endif
