/* HDF5 files. An array's name is its path in the file. */
#include "hdf5_matlab.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    hid_t id;
    bool is_matlab;
} hdf5_file;

typedef struct {
    container *file;
    const report *to;
    bool refused;
} listing;

static array_entry describe(hid_t set, bool is_matlab) {
    array_entry entry = {.rows = 1, .columns = 1, .axes.by_columns = is_matlab};
    hsize_t sizes[H5S_MAX_RANK];
    hid_t space = H5Dget_space(set);
    hid_t type = H5Dget_type(set);
    int rank = H5Sget_simple_extent_dims(space, sizes, NULL);
    for (int i = 0; i < rank; i++) {
        entry_add_dimension(&entry, (size_t)i, sizes[is_matlab ? rank - 1 - i : i]);
    }
    if (H5Sget_simple_extent_npoints(space) <= 0) {
        entry.rows = 0;
    }
    H5T_class_t kind = H5Tget_class(type);
    entry.is_numbers = (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) &&
                       H5Tget_size(type) <= sizeof(long double);
    if (is_matlab) {
        matlab_describe(set, &entry);
    }
    (void)H5Tclose(type);
    (void)H5Sclose(space);
    return entry;
}

static herr_t list_link(hid_t root, const char *name, const H5L_info_t *link, void *user) {
    listing *list = user;
    bool is_matlab = ((const hdf5_file *)list->file->handle)->is_matlab;
    bool hidden = link->type != H5L_TYPE_HARD || (is_matlab && name[0] == '#');
    hid_t object = hidden ? -1 : H5Oopen(root, name, H5P_DEFAULT);
    /* A sparse matrix is a group. It is listed so that it can be refused by name. */
    bool is_array = object >= 0 &&
                    (H5Iget_type(object) == H5I_DATASET || H5Aexists(object, "MATLAB_sparse") > 0);
    if (is_array) {
        list->refused =
            !container_add(list->file, name, strlen(name), describe(object, is_matlab), list->to);
    }
    if (object >= 0) {
        (void)H5Oclose(object);
    }
    return list->refused ? -1 : 0;
}

static bool open_file(container *file, const char *path, const report *to) {
    (void)H5dont_atexit(); /* its clean-up prints after a damaged file */
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hdf5_file *own = file->handle = malloc(sizeof *own);
    if (!own) {
        return NO_MEMORY(to);
    }
    listing list = {file, to, false};
    *own = (hdf5_file){H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), matlab_owns(path)};
    if (own->id >= 0 && H5Lvisit(own->id, H5_INDEX_NAME, H5_ITER_INC, list_link, &list) >= 0) {
        return true;
    }
    return !list.refused && REFUSE(to, "the file is truncated, damaged or still open for "
                                       "writing; close it, or save or copy it again");
}

static bool refuse_unreadable(const char *name, const report *to) {
    return REFUSE(to,
                  "array '%.60s' is damaged, or compressed by a filter that HDF5 lacks here, "
                  "such as lzf; save it with gzip or uncompressed",
                  name);
}

/* `width` is the bytes of each string, or 0 where each is a pointer. */
static bool copy_words(const void *raw, size_t width, array *out, const report *to) {
    for (size_t i = 0; i < out->rows; i++) {
        const char *word = width ? (const char *)raw + i * width : ((char *const *)raw)[i];
        out->words[i] = width ? strndup(word, width) : strdup(word ? word : "");
        if (!out->words[i]) {
            return NO_MEMORY(to);
        }
    }
    return true;
}

static bool read_words(hid_t set, hid_t type, const char *name, array *out, const report *to) {
    if (out->rows > 1 && out->columns > 1) {
        return REFUSE(to, "array '%.60s' is a matrix of text; save features as numbers", name);
    }
    out->rows *= out->columns;
    if (!array_allocate_words(out, to)) {
        return false;
    }
    size_t width = H5Tis_variable_str(type) > 0 ? 0 : H5Tget_size(type);
    void *raw = calloc(out->rows, width ? width : sizeof(char *));
    if (!raw) {
        return NO_MEMORY(to);
    }
    bool done = H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, raw) >= 0
                    ? copy_words(raw, width, out, to)
                    : refuse_unreadable(name, to);
    for (size_t i = 0; width == 0 && i < out->rows; i++) {
        (void)H5free_memory(((char **)raw)[i]);
    }
    free(raw);
    return done;
}

static bool read_numbers(hid_t set, bool by_columns, const char *name, array *out,
                         const report *to) {
    if (by_columns) {
        *out =
            (array){.rows = out->columns, .columns = out->rows, .holds_floats = out->holds_floats};
    }
    hid_t type = out->holds_floats ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    return array_allocate_numbers(out, to) &&
           (H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out->numbers) >= 0 ||
            refuse_unreadable(name, to)) &&
           (!by_columns || array_transpose(out, to));
}

/* HDF5 would fill in zeros for data that was declared and never written. */
static bool is_written(hid_t set, const array_entry *entry) {
    hid_t properties = H5Dget_create_plist(set);
    H5D_layout_t layout = H5Pget_layout(properties);
    (void)H5Pclose(properties);
    double stored = (double)H5Dget_storage_size(set);
    double count = (double)entry->rows * (double)entry->columns;
    return layout == H5D_VIRTUAL || stored >= (layout == H5D_CHUNKED ? count > 0 : count);
}

static bool load_array(container *file, size_t index, array *out, const report *to) {
    const array_entry *entry = &file->entries[index];
    const hdf5_file *own = file->handle;
    hid_t set = H5Dopen2(own->id, entry->name, H5P_DEFAULT);
    hid_t type = H5Dget_type(set);
    *out = (array){.rows = entry->rows, .columns = entry->columns};
    bool done;
    if (set < 0) {
        done = REFUSE(to, "array '%.60s' is sparse; save it with full()", entry->name);
    } else if (!is_written(set, entry)) {
        done = REFUSE(to, "array '%.60s' is truncated, or was never written; save it again",
                      entry->name);
    } else if (entry->is_numbers) {
        out->holds_floats = file->keeps_floats && H5Tequal(type, H5T_NATIVE_FLOAT) > 0;
        done = read_numbers(set, own->is_matlab, entry->name, out, to);
    } else if (own->is_matlab) {
        done = matlab_read_words(set, entry->name, out, to);
    } else if (H5Tget_class(type) == H5T_STRING) {
        done = read_words(set, type, entry->name, out, to);
    } else {
        done =
            REFUSE(to, "array '%.60s' is complex or compound; save it as real numbers or strings",
                   entry->name);
    }
    (void)H5Tclose(type);
    (void)H5Dclose(set);
    return done;
}

static void close_file(container *file) {
    if (file->handle) {
        (void)H5Fclose(((hdf5_file *)file->handle)->id);
    }
    free(file->handle);
}

const container_format jampa_module_format = {open_file, load_array, close_file};
