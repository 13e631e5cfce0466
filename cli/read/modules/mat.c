/* MATLAB files, version 5, which MATLAB calls -v6 and -v7.
 * A field of a single struct is named "struct/field". */
#include "../container.h"
#include "mat_check.h"

#include <matio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

/* matio tells of some failures only through its log, and has one log for the process. */
static bool matio_complained;

static void take_log(int level, char *message) { // NOLINT(readability-non-const-parameter)
    (void)message;
    matio_complained |= level <= (MATIO_LOG_LEVEL_CRITICAL);
}

static bool is_numbers(const matvar_t *variable) {
    return variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64;
}

static array_entry describe(const matvar_t *variable) {
    array_entry entry = {.columns = 1, .is_numbers = is_numbers(variable), .axes.by_columns = true};
    for (int i = 0; variable->dims && i < variable->rank; i++) {
        entry_add_dimension(&entry, (size_t)i, variable->dims[i]);
    }
    return entry;
}

static bool list_variable(container *file, matvar_t *variable, const report *to) {
    /* matio gives no name for an object, but the user should hear why it is not on offer. */
    const char *nameless =
        variable->class_type == MAT_C_OPAQUE ? "(a string, table or categorical)" : "";
    const char *name = variable->name ? variable->name : nameless;
    array_entry entry = describe(variable);
    if (variable->class_type != MAT_C_STRUCT || entry.rows != 1 || entry.columns != 1) {
        /* The nameless one is MATLAB's store for objects. */
        return !*name || container_add(file, name, strlen(name), entry, to);
    }
    char *const *fields = Mat_VarGetStructFieldnames(variable);
    for (unsigned i = 0; fields && i < Mat_VarGetNumberOfFields(variable); i++) {
        const matvar_t *field = Mat_VarGetStructFieldByIndex(variable, i, 0);
        char path[LONGEST_NAME];
        (void)snprintf(path, sizeof path, "%s/%s", name, fields[i]);
        if (field && !container_add(file, path, strlen(path), describe(field), to)) {
            return false;
        }
    }
    return true;
}

static bool open_file(container *file, const char *path, const report *to) {
    (void)Mat_LogInitFunc("jampa", take_log);
    if (!mat_check_whole(path, to)) {
        return false;
    }
    file->handle = Mat_Open(path, MAT_ACC_RDONLY);
    bool done =
        file->handle || REFUSE(to, "the MAT file is truncated or damaged; save or copy it again");
    for (matvar_t *variable; done && (variable = Mat_VarReadNextInfo(file->handle));) {
        done = list_variable(file, variable, to);
        Mat_VarFree(variable);
    }
    return done;
}

static element_type type_of(const matvar_t *variable) {
    switch (variable->data_type) {
    case MAT_T_DOUBLE:
    case MAT_T_SINGLE:
        return (element_type){'f', Mat_SizeOf(variable->data_type), false};
    case MAT_T_INT8:
    case MAT_T_INT16:
    case MAT_T_INT32:
    case MAT_T_INT64:
        return (element_type){'i', Mat_SizeOf(variable->data_type), false};
    default:
        return (element_type){'u', Mat_SizeOf(variable->data_type), false};
    }
}

static bool refuse_damaged(const char *name, const report *to) {
    return REFUSE(to, "variable '%.60s' is damaged; save or copy the file again", name);
}

static bool holds(const matvar_t *variable, size_t rows, size_t columns) {
    element_type type = type_of(variable);
    return variable->data && element_type_known(type) &&
           (double)rows * (double)columns * (double)type.size <= (double)variable->nbytes;
}

static bool spread_sparse(const matvar_t *variable, array *out) {
    const mat_sparse_t *sparse = variable->data;
    element_type type = type_of(variable);
    if (!sparse || sparse->njc <= out->columns || !element_type_known(type)) {
        return false;
    }
    memset(out->numbers, 0, out->rows * out->columns * sizeof(double));
    for (size_t column = 0; column < out->columns; column++) {
        for (size_t k = sparse->jc[column]; k < sparse->jc[column + 1]; k++) {
            if (k >= sparse->nir || k >= sparse->ndata || sparse->ir[k] >= out->rows) {
                return false;
            }
            decode_numbers(type, (const char *)sparse->data + k * type.size, 1,
                           out->numbers + sparse->ir[k] * out->columns + column, 1);
        }
    }
    return true;
}

static bool take_numbers(const matvar_t *variable, const char *name, array *out, const report *to) {
    if (variable->isComplex) {
        return REFUSE(to, "variable '%.60s' is complex; save it as real numbers", name);
    }
    if (!array_allocate_numbers(out, to)) {
        return false;
    }
    if (variable->class_type == MAT_C_SPARSE) {
        return spread_sparse(variable, out) || refuse_damaged(name, to);
    }
    if (!holds(variable, out->rows, out->columns)) {
        return refuse_damaged(name, to);
    }
    array_store_columns(out, type_of(variable), variable->data, 0, out->columns);
    return true;
}

/* A character matrix is stored by columns, so UTF-8 has to be cut into characters first. */
static char *utf8_row(const char *text, const size_t *starts, size_t row, const array *shape) {
    char *word = malloc(4 * shape->columns + 1);
    size_t length = 0;
    for (size_t j = 0; word && j < shape->columns; j++) {
        const size_t *start = starts + j * shape->rows + row;
        size_t size = start[1] - start[0] < 4 ? start[1] - start[0] : 4;
        memcpy(word + length, text + start[0], size);
        length += size;
    }
    if (word) {
        word[length] = '\0';
    }
    return word;
}

static size_t *character_starts(const char *text, size_t bytes, size_t count) {
    size_t *starts = calloc(count + 1, sizeof *starts);
    for (size_t i = 1; starts && i <= count; i++) {
        size_t at = starts[i - 1];
        do {
            at += at < bytes;
        } while (at < bytes && (text[at] & 0xc0) == 0x80);
        starts[i] = at;
    }
    return starts;
}

/* Writes the rows of a character matrix of the given shape. */
static bool take_rows(const matvar_t *variable, const array *shape, char **words, const char *name,
                      const report *to) {
    element_type unit = {'u', type_of(variable).size, false};
    if (shape->columns > 0 && (unit.size > 4 || !holds(variable, shape->rows, shape->columns))) {
        return refuse_damaged(name, to);
    }
    size_t count = shape->rows * shape->columns;
    bool utf8 = variable->data_type == MAT_T_UTF8 && count > 0;
    size_t *starts = utf8 ? character_starts(variable->data, variable->nbytes, count) : NULL;
    bool done = starts || !utf8;
    for (size_t i = 0; done && i < shape->rows; i++) {
        const char *text = variable->data;
        words[i] = utf8    ? utf8_row(text, starts, i, shape)
                   : count ? decode_word(unit, text + i * unit.size, shape->columns, shape->rows)
                           : strdup("");
        done = words[i] != NULL;
    }
    free(starts);
    return done || NO_MEMORY(to);
}

static bool take_cells(const matvar_t *variable, const char *name, array *out, const report *to) {
    bool is_list = out->rows == 1 || out->columns == 1;
    out->rows = is_list ? out->rows * out->columns : 1;
    if (!array_allocate_words(out, to)) {
        return false;
    }
    for (size_t i = 0; i < out->rows; i++) {
        const matvar_t *cell = is_list ? Mat_VarGetCell((matvar_t *)variable, (int)i) : NULL;
        if (!cell || cell->class_type != MAT_C_CHAR || describe(cell).rows > 1) {
            return REFUSE(to,
                          "cell array '%.60s' is not a list of strings (see cell %zu); "
                          "use cell2mat or cellstr",
                          name, i + 1);
        }
        array shape = {.rows = 1, .columns = describe(cell).rows * describe(cell).columns};
        if (!take_rows(cell, &shape, out->words + i, name, to)) {
            return false;
        }
    }
    return true;
}

static bool take_variable(const matvar_t *variable, const char *name, array *out,
                          const report *to) {
    array_entry entry = describe(variable);
    array shape = *out = (array){.rows = entry.rows, .columns = entry.columns};
    if (entry.is_numbers) {
        return take_numbers(variable, name, out, to);
    }
    if (variable->class_type == MAT_C_CELL) {
        return take_cells(variable, name, out, to);
    }
    if (variable->class_type != MAT_C_CHAR) {
        return REFUSE(to,
                      "variable '%.60s' is a MATLAB object, such as a string, table or "
                      "categorical; save it with cellstr, double or table2array",
                      name);
    }
    if (shape.rows == 1) { /* 'aabb' is four labels */
        shape = *out = (array){.rows = entry.columns, .columns = 1};
    }
    return array_allocate_words(out, to) && take_rows(variable, &shape, out->words, name, to);
}

static bool load_array(container *file, size_t index, array *out, const report *to) {
    const char *name = file->entries[index].name;
    const char *slash = strchr(name, '/');
    char outer[LONGEST_NAME];
    (void)snprintf(outer, sizeof outer, "%.*s", (int)strcspn(name, "/"), name);
    matvar_t *whole = Mat_VarReadInfo(file->handle, outer);
    matio_complained = false; /* of other variables, on the way to this one */
    if (whole && Mat_VarReadDataAll(file->handle, whole) != MATIO_E_NO_ERROR) {
        matio_complained = true;
    }
    const matvar_t *variable =
        whole && slash ? Mat_VarGetStructFieldByName(whole, slash + 1, 0) : whole;
    bool done = variable && !matio_complained
                    ? take_variable(variable, name, out, to)
                    : REFUSE(to,
                             "variable '%.60s' is damaged, or is an object such as a string, table "
                             "or categorical; save it with cellstr, double or table2array",
                             name);
    Mat_VarFree(whole);
    return done;
}

static void close_file(container *file) {
    if (file->handle) {
        (void)Mat_Close(file->handle);
    }
}

const container_format jampa_module_format = {open_file, load_array, close_file};
