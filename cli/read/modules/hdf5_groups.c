/* Groups that stand for one array. */
#include "hdf5_objects.h"

#include <inttypes.h>
#include <math.h>

static bool has(hid_t group, const char *name) {
    return H5Lexists(group, name, H5P_DEFAULT) > 0;
}

static bool is_sparse(hid_t group) {
    return H5Aexists(group, "MATLAB_sparse") > 0 || (has(group, "indptr") && has(group, "indices"));
}

/* A group that AnnData marks as anything but a container is an array, even if it is not read. */
bool hdf5_is_composite(hid_t group) {
    bool is_marked =
        H5Aexists(group, "encoding-type") > 0 && !hdf5_says(group, "encoding-type", "dict") &&
        !hdf5_says(group, "encoding-type", "dataframe") &&
        !hdf5_says(group, "encoding-type", "raw") && !hdf5_says(group, "encoding-type", "anndata");
    return is_marked || is_sparse(group) || (has(group, "codes") && has(group, "categories"));
}

static size_t length_of(hid_t group, const char *name) {
    hid_t set = H5Dopen2(group, name, H5P_DEFAULT), space = H5Dget_space(set);
    hssize_t length = H5Sget_simple_extent_npoints(space);
    (void)H5Sclose(space);
    (void)H5Dclose(set);
    return length > 0 ? (size_t)length : 0;
}

static void read_sparse(data_file *file, hid_t group, bool loads, jampa_array *array) {
    double shape[2] = {0, (double)length_of(group, "jc") - 1};
    bool is_matlab = hdf5_numbers(group, "MATLAB_sparse", shape, 1) == 1;
    bool has_shape = is_matlab || hdf5_numbers(group, "shape", shape, 2) == 2 ||
                     hdf5_numbers(group, "h5sparse_shape", shape, 2) == 2;
    bool by_rows =
        hdf5_says(group, "encoding-type", "csr") || hdf5_says(group, "h5sparse_format", "csr");
    bool by_columns = is_matlab || hdf5_says(group, "encoding-type", "csc") ||
                      hdf5_says(group, "h5sparse_format", "csc");
    if (!has_shape || by_rows == by_columns || !(fmin(shape[0], shape[1]) >= 0) ||
        !(shape[0] + shape[1] < 0x1p53)) {
        array->fault = "is sparse, and does not state its shape and order as AnnData does";
        return;
    }
    array->storage = by_rows ? JAMPA_STORAGE_CSR : JAMPA_STORAGE_CSC;
    array_add_axis(array, (size_t)shape[0]);
    array_add_axis(array, (size_t)shape[1]);
    const char *names[] = {"data", is_matlab ? "ir" : "indices", is_matlab ? "jc" : "indptr"};
    jampa_array *parts = loads ? JP_TAKE(file, 3, jampa_array) : NULL;
    for (int i = 0; parts && i < 3; i++) {
        hdf5_read_member(file, group, names[i], &parts[i]);
        array->fault = array->fault ? array->fault : parts[i].fault;
    }
    array->parts = parts;
}

static const char *spell_category(data_file *file, const jampa_array *names, size_t index) {
    switch (names->type) {
    case JAMPA_TYPE_FLOAT64:
        return JP_TEXT(file, "%.15g", ((const double *)names->values)[index]);
    case JAMPA_TYPE_FLOAT32:
        return JP_TEXT(file, "%.7g", (double)((const float *)names->values)[index]);
    default:
        return names->is_text ? names->words[array_integer(names, index)]
                              : JP_TEXT(file, "%" PRId64, array_integer(names, index));
    }
}

void hdf5_name_codes(data_file *file, hid_t group, const char *categories, jampa_array *array) {
    jampa_array names = {0};
    hdf5_read_member(file, group, categories, &names);
    array->fault = array->fault ? array->fault : names.fault;
    array->word_count = array->fault ? 0 : (size_t)array_count(&names);
    const char **words = JP_TAKE(file, array->word_count, const char *);
    for (size_t i = 0; i < array->word_count; i++) {
        words[i] = spell_category(file, &names, i);
    }
    array->is_text = true;
    array->words = words;
}

/* What is masked becomes NaN, which is no index of a word either. */
static void read_nullable(data_file *file, hid_t group, jampa_array *array) {
    jampa_array mask = {0};
    hdf5_read_member(file, group, "values", array);
    hdf5_read_member(file, group, "mask", &mask);
    if (array->fault || mask.fault || mask.type != JAMPA_TYPE_INT32 ||
        array_count(&mask) != array_count(array) || array->type < JAMPA_TYPE_INT8) {
        array->fault = array->fault ? array->fault : UNREADABLE;
        return;
    }
    size_t count = (size_t)array_count(array);
    double *values = JP_TAKE(file, count, double);
    for (size_t i = 0; i < count; i++) {
        values[i] = array_integer(&mask, i) ? NAN : (double)array_integer(array, i);
    }
    array->type = JAMPA_TYPE_FLOAT64;
    array->values = values;
}

void hdf5_read_composite(data_file *file, hid_t group, bool loads, jampa_array *array) {
    bool has_codes = has(group, "codes");
    if (is_sparse(group)) {
        read_sparse(file, group, loads, array);
    } else if (!has_codes && !has(group, "mask")) {
        array->fault = "is stored in a way that is not read; save it as a dense or a CSR matrix";
    } else if (!loads) {
        array->is_text = has_codes || hdf5_says(group, "encoding-type", "nullable-string");
        array_add_axis(array, length_of(group, has_codes ? "codes" : "values"));
    } else if (has_codes) {
        hdf5_read_member(file, group, "codes", array);
        hdf5_name_codes(file, group, "categories", array);
    } else {
        read_nullable(file, group, array);
    }
}
