/* The objects of an HDF5 file, as arrays. Each call that takes `loads` only describes the array
 * without it. What is wrong with an object becomes its array's fault. */
#ifndef CLI_READ_HDF5_OBJECTS_H
#define CLI_READ_HDF5_OBJECTS_H

#include "../arrays.h"

#include <hdf5.h>

typedef struct {
    hid_t id;
    bool is_matlab; /* version 7.3: its axes are reversed, and its text is UTF-16 numbers */
} hdf5_file;

static const char UNREADABLE[] =
    "is damaged, is a link to something that is gone, or needs a newer HDF5 or a filter such as "
    "lzf; save it again in the default way";

/* The first `most` numbers of an attribute. Returns how many it has, or 0 if that is more. */
size_t hdf5_numbers(hid_t object, const char *name, double *numbers, size_t most);

/* Whether an attribute is text that starts so. */
bool hdf5_says(hid_t object, const char *name, const char *start);

/* What unwritten elements read as, from a data set's properties. False if that is not known. */
bool hdf5_fill_value(hid_t properties, double *fill);

/* A data set of numbers or strings. */
void hdf5_read_set(data_file *file, hid_t set, bool loads, jampa_array *array);

/* The same for a member of a group, always loaded. */
void hdf5_read_member(data_file *file, hid_t group, const char *name, jampa_array *array);

/* Null if all of the data set was written, or else its fault. `depth` counts the virtual
 * data sets that led to it. */
const char *hdf5_find_holes(hid_t set, int depth);

/* Whether a group is one array: a sparse matrix, or AnnData's categories or nullable values. */
bool hdf5_is_composite(hid_t group);
void hdf5_read_composite(data_file *file, hid_t group, bool loads, jampa_array *array);

/* Turns a loaded array of codes into text. */
void hdf5_name_codes(data_file *file, hid_t group, const char *categories, jampa_array *array);

void matlab_read_set(data_file *file, hid_t set, bool loads, bool in_cell, jampa_array *array);

#endif
