/* MAT version 7.3, which is HDF5 with the axes reversed, text as UTF-16 numbers, and cells as
 * references. matio is not used for it, since it cannot read the files that Python writes. */
#ifndef CLI_READ_HDF5_MATLAB_H
#define CLI_READ_HDF5_MATLAB_H

#include "../container.h"

#include <hdf5.h>

bool matlab_owns(const char *path);

/* Corrects the entry of a data set, which is given with its axes already reversed. */
void matlab_describe(hid_t set, array_entry *entry);

/* For a variable that is not numbers. `out` has its shape. */
bool matlab_read_words(hid_t set, const char *name, array *out, const report *to);

#endif
