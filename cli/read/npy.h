/* NumPy's array format, from a file of its own or from inside an archive. */
#ifndef CLI_READ_NPY_H
#define CLI_READ_NPY_H

#include "file.h"

enum { NPY_LONGEST_HEADER = 1 << 12 }; /* only a structured array has more */

typedef struct {
    size_t size;       /* of the header */
    size_t unit, item; /* the bytes of a number or a character, and of an element */
    bool is_swapped;
} npy_header;

/* Describes the array from the start of its `total` bytes. What is wrong becomes its fault. */
void npy_describe(const char *start, size_t total, npy_header *header, jampa_array *array);

/* Gives the array its values, which may stay where they lie. */
void npy_load(data_file *file, const char *values, const npy_header *header, jampa_array *array);

#endif
