#include "hdf5_matlab.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 1 << 16 }; /* more is a damaged size, which could be gigabytes */

static const element_type UTF16 = {'u', sizeof(uint16_t), false};

bool matlab_owns(const char *path) {
    FILE *file = fopen(path, "rbe");
    bool owns = file && fgetc(file) == 'M'; /* HDF5's own signature starts with 0x89 */
    if (file) {
        (void)fclose(file);
    }
    return owns;
}

static bool is_text(hid_t set) {
    char class[32] = "";
    hid_t attribute = H5Aopen(set, "MATLAB_class", H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute);
    if (H5Tis_variable_str(type) == 0 && H5Aget_storage_size(attribute) < sizeof class) {
        (void)H5Aread(attribute, type, class);
    }
    (void)H5Tclose(type);
    (void)H5Aclose(attribute);
    return strcmp(class, "char") == 0;
}

/* Such a data set holds the sizes, and no values. */
static bool is_empty(hid_t set) {
    return H5Aexists(set, "MATLAB_empty") > 0;
}

void matlab_describe(hid_t set, array_entry *entry) {
    entry->is_numbers &= !is_text(set) && H5Aexists(set, "MATLAB_object_decode") <= 0;
    entry->rows = is_empty(set) ? 0 : entry->rows;
}

/* Writes the `rows` strings of a character matrix. */
static bool read_characters(hid_t set, size_t rows, char **words) {
    hid_t space = H5Dget_space(set);
    hssize_t count = is_empty(set) ? 0 : H5Sget_simple_extent_npoints(space);
    (void)H5Sclose(space);
    hid_t type = H5Dget_type(set);
    bool plausible = count >= 0 && (size_t)count / rows <= LONGEST_LABEL &&
                     H5Tget_size(type) <= sizeof(uint64_t);
    (void)H5Tclose(type);
    uint16_t *units = plausible ? calloc((size_t)count + rows, sizeof *units) : NULL;
    bool done =
        units && is_text(set) &&
        (count == 0 || H5Dread(set, H5T_NATIVE_UINT16, H5S_ALL, H5S_ALL, H5P_DEFAULT, units) >= 0);
    for (size_t i = 0; done && i < rows; i++) {
        done = (words[i] = decode_word(UTF16, units + i, (size_t)count / rows, rows)) != NULL;
    }
    free(units);
    return done;
}

static bool read_cells(hid_t set, array *out) {
    hobj_ref_t *cells = calloc(out->rows, sizeof *cells);
    bool done = cells && H5Dread(set, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells) >= 0;
    for (size_t i = 0; done && i < out->rows; i++) {
        hid_t cell = H5Rdereference2(set, H5P_DEFAULT, H5R_OBJECT, &cells[i]);
        done = cell >= 0 && read_characters(cell, 1, out->words + i);
        (void)H5Oclose(cell);
    }
    free(cells);
    return done;
}

bool matlab_read_words(hid_t set, const char *name, array *out, const report *to) {
    bool text = is_text(set);
    bool is_list = out->rows == 1 || out->columns == 1;
    out->rows *= is_list ? out->columns : 1; /* 'aabb' is four labels */
    return array_allocate_words(out, to) &&
           ((text ? read_characters(set, out->rows, out->words)
                  : is_list && read_cells(set, out)) ||
            REFUSE(to,
                   "variable '%.60s' is not real numbers, characters or a list of cells of them; "
                   "save it with cellstr, double or table2array",
                   name));
}
