/* NumPy's archives, which are zip files of NPY files, and SciPy's sparse matrices among them. */
#include "../arrays.h"
#include "../npy.h"
#include "zip_members.h"

#include <string.h>

static const char ENDING[] = ".npy";

static bool find_member(data_file *file, const char *name, zip_stat_t *member) {
    return zip_stat(file->handle, JP_TEXT(file, "%s%s", name, ENDING), 0, member) == 0;
}

static jampa_array load_member(data_file *file, const char *name) {
    zip_stat_t member;
    if (!find_member(file, name, &member)) {
        REFUSE(file, "the archive has no array '%.60s'; save or copy it again", name);
    }
    const char *bytes = read_member(file, &member);
    npy_header header;
    jampa_array array = {.name = name};
    npy_describe(bytes, member.size, &header, &array);
    if (!array.fault) {
        npy_load(file, bytes + header.size, &header, &array);
    }
    return array;
}

void load_npz(data_file *file, jampa_array *array) {
    *array = array->storage ? *array : load_member(file, array->name);
}

static void list_member(data_file *file, const zip_stat_t *member, const char *name) {
    zip_file_t *handle = open_member(file, member);
    if (!handle) {
        REFUSE(file, "cannot read '%.60s': %s", member->name, zip_strerror(file->handle));
    }
    char start[NPY_LONGEST_HEADER] = "";
    (void)zip_fread(handle, start, sizeof start); /* any failure shows in the header */
    JP_DROP(file, handle);
    npy_describe(start, member->size, &(npy_header){0}, file_add_array(file, name));
}

static void open_sparse(data_file *file) {
    jampa_array format = load_member(file, "format"), shape = load_member(file, "shape");
    jampa_array *matrix = file_add_array(file, "X"), *parts = JP_TAKE(file, 3, jampa_array);
    const char *name = format.word_count ? format.words[0] : "";
    matrix->storage = strcmp(name, "csr") == 0   ? JAMPA_STORAGE_CSR
                      : strcmp(name, "csc") == 0 ? JAMPA_STORAGE_CSC
                                                 : JAMPA_STORAGE_COO;
    bool is_coo = matrix->storage == JAMPA_STORAGE_COO;
    if ((is_coo && strcmp(name, "coo") != 0) || shape.fault || array_count(&shape) != 2 ||
        (shape.type != JAMPA_TYPE_INT64 && shape.type != JAMPA_TYPE_INT32)) {
        REFUSE(file, "this kind of sparse array is not read; save it with .tocsr()");
    }
    for (int axis = 0; axis < 2; axis++) {
        array_add_axis(matrix, (size_t)array_integer(&shape, (size_t)axis));
    }
    matrix->parts = parts;
    parts[0] = load_member(file, "data");
    parts[1] = load_member(file, is_coo ? "col" : "indices");
    parts[2] = load_member(file, is_coo ? "row" : "indptr");
}

void open_npz(data_file *file) {
    static const char sparse_parts[] =
        "/format/shape/data/indices/indptr/row/col/coords/_is_array/";
    zip_stat_t member;
    bool is_sparse = find_member(file, "format", &member) && find_member(file, "shape", &member) &&
                     find_member(file, "data", &member);
    if (is_sparse) {
        open_sparse(file);
    }
    for (zip_uint64_t i = 0; zip_stat_index(file->handle, i, 0, &member) == 0; i++) {
        const char *ending = strrchr(member.name, '.');
        if (ending && strcmp(ending, ENDING) == 0) {
            const char *name = JP_TEXT(file, "%.*s", (int)(ending - member.name), member.name);
            if (!is_sparse || !strstr(sparse_parts, JP_TEXT(file, "/%s/", name))) {
                list_member(file, &member, name);
            }
        }
    }
    file->source.is_expendable = true;
}
