/* HDF5's data sets, with netCDF's conventions for missing and packed values. */
#include "hdf5_objects.h"

#include "../word_list.h"

#include <math.h>
#include <string.h>

enum { MOST_MARKERS = 8, LEAST_MARKER = 999 }; /* a smaller default, such as 1, may well be data */

size_t hdf5_numbers(hid_t object, const char *name, double *numbers, size_t most) {
    if (H5Aexists(object, name) <= 0) {
        return 0;
    }
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    bool done =
        count > 0 && (size_t)count <= most && H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers) >= 0;
    (void)H5Sclose(space);
    (void)H5Aclose(attribute);
    return done ? (size_t)count : 0;
}

bool hdf5_says(hid_t object, const char *name, const char *start) {
    if (H5Aexists(object, name) <= 0) {
        return false;
    }
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    char fixed[128] = "", *varying = NULL;
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
        if (H5Tis_variable_str(type) > 0) {
            (void)H5Aread(attribute, type, (void *)&varying);
        } else if (H5Tget_size(type) < sizeof fixed) {
            (void)H5Aread(attribute, type, fixed);
        }
    }
    bool says = strncmp(varying ? varying : fixed, start, strlen(start)) == 0;
    (void)H5free_memory(varying);
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    (void)H5Aclose(attribute);
    return says;
}

static void read_words(data_file *file, hid_t set, hid_t type, jampa_array *array) {
    size_t width = H5Tis_variable_str(type) > 0 ? 0 : H5Tget_size(type);
    char *raw = file_take_large(file, array_count(array) * (double)(width ? width : sizeof raw));
    size_t count = (size_t)array_count(array);
    int32_t *indices = JP_TAKE(file, count, int32_t);
    if (H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, raw) < 0) {
        array->fault = UNREADABLE;
        return;
    }
    word_list words = {0};
    for (size_t i = 0; i < count; i++) {
        char *word = width ? raw + i * width : ((char **)raw)[i];
        size_t length = width ? strnlen(word, width) : word ? strlen(word) : 0;
        indices[i] = word_list_add(file, &words, word ? word : "", length);
        (void)H5free_memory(width ? NULL : word);
    }
    word_list_give(&words, indices, array);
}

/* HDF5 1.10 crashes on getting a damaged one, which the first call rejects. */
bool hdf5_fill_value(hid_t properties, double *fill) {
    H5D_fill_value_t kind;
    return H5Pfill_value_defined(properties, &kind) >= 0 &&
           H5Pget_fill_value(properties, H5T_NATIVE_DOUBLE, fill) >= 0;
}

/* The values that stand for "missing", and how the others are unpacked. */
typedef struct {
    double markers[MOST_MARKERS + 2];
    size_t count;
    double factor, offset;
} convention;

static convention find_convention(hid_t set, size_t size) {
    convention found = {.factor = 1};
    (void)hdf5_numbers(set, "scale_factor", &found.factor, 1);
    (void)hdf5_numbers(set, "add_offset", &found.offset, 1);
    found.count = hdf5_numbers(set, "missing_value", found.markers, MOST_MARKERS);
    found.count += hdf5_numbers(set, "_FillValue", found.markers + found.count, 1);
    hid_t properties = H5Dget_create_plist(set);
    double *fill = found.markers + found.count;
    found.count += size > 1 && hdf5_fill_value(properties, fill) && fabs(*fill) >= LEAST_MARKER;
    (void)H5Pclose(properties);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        found.markers[kept] = found.markers[i];
        kept += !isnan(found.markers[i]);
    }
    found.count = kept;
    return found;
}

/* A float's marker may be given as a double. */
static void unpack(const convention *rules, bool from_floats, double *values, size_t count) {
    for (size_t k = 0; k < rules->count; k++) {
        double marker = from_floats ? (float)rules->markers[k] : rules->markers[k];
        for (size_t i = 0; i < count; i++) {
            values[i] = values[i] == marker ? NAN : values[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] * rules->factor + rules->offset;
    }
}

static void read_numbers(data_file *file, hid_t set, hid_t type, jampa_array *array) {
    size_t size = H5Tget_size(type);
    bool is_float = H5Tget_class(type) == H5T_FLOAT, is_signed = H5Tget_sign(type) != H5T_SGN_NONE;
    convention rules = find_convention(set, size);
    bool is_packed = rules.count || rules.factor != 1 || rules.offset != 0;
    hid_t wanted = H5T_NATIVE_DOUBLE;
    if (!is_packed && is_float && size <= sizeof(float)) {
        wanted = H5T_NATIVE_FLOAT;
        array->type = JAMPA_TYPE_FLOAT32;
    } else if (!is_packed && !is_float && (size < 4 || (size == 4 && is_signed))) {
        wanted = H5T_NATIVE_INT32;
        array->type = JAMPA_TYPE_INT32;
    } else if (!is_packed && !is_float) {
        wanted = is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
        array->type = is_signed ? JAMPA_TYPE_INT64 : JAMPA_TYPE_UINT64;
    }
    void *values = file_take_large(file, array_count(array) * (double)H5Tget_size(wanted));
    if (H5Dread(set, wanted, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0) {
        array->fault = UNREADABLE;
    } else if (is_packed) {
        unpack(&rules, is_float && size == sizeof(float), values, (size_t)array_count(array));
    }
    array->values = values;
}

void hdf5_read_set(data_file *file, hid_t set, bool loads, jampa_array *array) {
    bool is_matlab = ((const hdf5_file *)file->handle)->is_matlab;
    hsize_t sizes[H5S_MAX_RANK];
    hid_t space = H5Dget_space(set), type = H5Dget_type(set);
    int rank = H5Sget_simple_extent_dims(space, sizes, NULL);
    for (int i = 0; i < rank; i++) {
        array_add_axis(array, sizes[is_matlab ? rank - 1 - i : i]);
    }
    if (H5Sget_simple_extent_type(space) == H5S_NULL) {
        array_add_axis(array, 0);
    }
    array_pack(array, is_matlab);
    H5T_class_t kind = H5Tget_class(type);
    array->is_text = kind == H5T_STRING;
    if (rank < 0 || (!array->is_text && H5Tget_size(type) > 2 * sizeof(double))) {
        array->fault = UNREADABLE;
    }
    if (rank >= 0 && !array->is_text && kind != H5T_INTEGER && kind != H5T_FLOAT &&
        kind != H5T_ENUM) {
        array->fault = "is complex, compound or ragged; save it as real numbers or strings";
    }
    if (loads && !array->fault && array_count(array) > 0 &&
        !(array->fault = hdf5_find_holes(set, 0))) {
        (array->is_text ? read_words : read_numbers)(file, set, type, array);
    }
    (void)H5Tclose(type);
    (void)H5Sclose(space);
}

void hdf5_read_member(data_file *file, hid_t group, const char *name, jampa_array *array) {
    hid_t set = H5Dopen2(group, name, H5P_DEFAULT);
    hdf5_read_set(file, set, true, array);
    (void)H5Dclose(set);
}
