/* What the readers of binary formats share. */
#ifndef CLI_READ_ARRAYS_H
#define CLI_READ_ARRAYS_H

#include "file.h"

/* `kind` is 'f', 'i' or 'u', as in NumPy. False if the library has no such type. */
bool array_set_type(jampa_array *array, char kind, size_t size);

/* Too many axes are a fault of the array. */
void array_add_axis(jampa_array *array, size_t length);

/* Sets the strides of values that are packed with the last axis fastest, or else the first. */
void array_pack(jampa_array *array, bool by_columns);

/* A double, since a damaged header could overflow an integer. */
double array_count(const jampa_array *array);

/* An element of a loaded array of INT32 or INT64. */
int64_t array_integer(const jampa_array *array, size_t index);

/* Describes a list of `count` MATLAB cells by the first, which may be null. */
void array_describe_cells(const jampa_array *first, size_t count, jampa_array *list);

/* Makes `list` of `count` MATLAB cells: text if each is a word or empty, or else a list. */
void array_from_cells(data_file *file, const jampa_array *cells, size_t count, jampa_array *list);

/* Makes text of a MATLAB character matrix, given with its shape and code units of `size` bytes. A
 * lone row such as 'aabb' is four words, unless it is in a cell. */
void array_from_characters(data_file *file, const void *units, size_t size, bool in_cell,
                           jampa_array *array);

static const char MATLAB_OBJECT[] = "is a MATLAB object, such as a string, table or categorical; "
                                    "save it with cellstr, double or table2array";

#endif
