/* MATLAB files, version 5, which MATLAB calls -v6 and -v7. A struct's field is "struct/field". In
 * an array of structs, a field is a list with a part for each of them. */
#include "../arrays.h"
#include "mat_check.h"

#include <matio.h>
#include <string.h>
#include <utf8proc.h>

enum { DEEPEST = 32 };

static const char DAMAGED[] = "is damaged, or lies beside a MATLAB object; save it by itself";

typedef struct {
    mat_t *mat;
    size_t count;
    void **loaded; /* the variables whose memory the arrays use */
} mat_file;

/* matio tells of some failures only through its log, and has one log for the process. */
static bool matio_complained;

static void take_log(int severity, const char *message) {
    (void)message;
    matio_complained |= severity <= (MATIO_LOG_LEVEL_CRITICAL);
}

/* Before matio 1.5.27, the message was not const. */
typedef int (*old_log_setter)(const char *, void (*)(int, char *));

static void take_old_log(int severity, char *message) { // NOLINT(readability-non-const-parameter)
    take_log(severity, message);
}

static size_t count_of(const matvar_t *variable) {
    size_t count = variable->dims != NULL;
    for (int i = 0; variable->dims && i < variable->rank; i++) {
        count *= variable->dims[i];
    }
    return count;
}

static bool set_type(enum matio_types type, jampa_array *array) {
    bool is_signed =
        type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
    bool is_float = type == MAT_T_DOUBLE || type == MAT_T_SINGLE;
    return array_set_type(array, (char)(is_float ? 'f' : is_signed ? 'i' : 'u'), Mat_SizeOf(type));
}

/* All but the values. */
static void describe(const matvar_t *variable, jampa_array *array) {
    *array = (jampa_array){.name = array->name};
    for (int i = 0; variable && variable->dims && i < variable->rank; i++) {
        array_add_axis(array, variable->dims[i]);
    }
    array_pack(array, true);
    enum matio_classes class = variable ? variable->class_type : MAT_C_EMPTY;
    array->is_text = class == MAT_C_CHAR;
    array->storage = class == MAT_C_SPARSE ? JAMPA_STORAGE_CSC : JAMPA_STORAGE_DENSE;
    if (class == MAT_C_EMPTY) {
        array_add_axis(array, 0);
    } else if (class == MAT_C_CELL || class == MAT_C_STRUCT) {
        array->fault = "is a cell or a struct inside a cell; join them with cell2mat or cat";
    } else if (class < MAT_C_CHAR || class > MAT_C_UINT64) {
        array->fault = MATLAB_OBJECT;
    } else if (variable->isComplex) {
        array->fault = "is complex; save it as real numbers";
    }
}

static void take_sparse(data_file *file, const matvar_t *variable, jampa_array *array) {
    const mat_sparse_t *sparse = variable->data;
    jampa_array *parts = JP_TAKE(file, 3, jampa_array);
    const void *values[] = {sparse->data, sparse->ir, sparse->jc};
    size_t lengths[] = {sparse->ndata, sparse->nir, sparse->njc};
    for (int i = 0; i < 3; i++) {
        parts[i] = (jampa_array){.rank = 1,
                                 .shape = {values[i] ? lengths[i] : 0},
                                 .strides = {1},
                                 .type = JAMPA_TYPE_UINT32,
                                 .values = values[i]};
    }
    array->parts = parts;
    array->fault = set_type(variable->data_type, parts) ? NULL : DAMAGED;
}

/* A character matrix is stored by columns, so UTF-8 has to be cut into characters first. */
static void take_utf8(data_file *file, const matvar_t *variable, bool in_cell, jampa_array *array) {
    size_t count = count_of(variable);
    int32_t *codes = JP_TAKE(file, count, int32_t);
    for (size_t i = 0, at = 0; i < count && at < variable->nbytes; i++) {
        utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)variable->data + at,
                             (utf8proc_ssize_t)(variable->nbytes - at), &codes[i]);
        codes[i] = size > 0 ? codes[i] : ((const unsigned char *)variable->data)[at];
        at += size > 0 ? (size_t)size : 1;
    }
    array_from_characters(file, codes, sizeof *codes, in_cell, array);
}

static void take_values(data_file *file, const matvar_t *variable, bool in_cell,
                        jampa_array *array) {
    describe(variable, array);
    if (array->fault || array_count(array) == 0) {
        return;
    }
    size_t size = Mat_SizeOf(variable->data_type);
    if (variable->data && array->storage) {
        take_sparse(file, variable, array);
    } else if (!variable->data || !set_type(variable->data_type, array) ||
               (array->is_text && size > 4) ||
               array_count(array) * (double)size > (double)variable->nbytes) {
        array->fault = DAMAGED;
    } else if (!array->is_text) {
        array->values = variable->data;
    } else if (variable->data_type == MAT_T_UTF8) {
        take_utf8(file, variable, in_cell, array);
    } else {
        array_from_characters(file, variable->data, size, in_cell, array);
    }
}

/* One of a variable's cells or, given a field, that field of one of its structs. */
static const matvar_t *part_of(matvar_t *variable, const char *field, size_t index) {
    return !variable->data ? NULL
           : field         ? Mat_VarGetStructFieldByName(variable, field, index)
                           : Mat_VarGetCell(variable, (int)index);
}

static void describe_list(matvar_t *variable, const char *field, jampa_array *array) {
    size_t count = count_of(variable);
    const matvar_t *part = count ? part_of(variable, field, 0) : NULL;
    jampa_array first = {0};
    describe(part, &first);
    array_describe_cells(part ? &first : NULL, count, array);
    if (count &&
        (variable->rank != 2 || (variable->dims[0] != count && variable->dims[1] != count))) {
        array->fault = "has cells or structs in several rows and columns; save a list of them";
        array_add_axis(array, 1);
    }
}

static void list_variable(data_file *file, matvar_t *variable, const char *path, int depth) {
    if (variable && variable->class_type == MAT_C_CELL) {
        describe_list(variable, NULL, file_add_array(file, path));
        return;
    }
    if (!variable || variable->class_type != MAT_C_STRUCT || depth > DEEPEST) {
        describe(variable, file_add_array(file, path));
        return;
    }
    char *const *fields = Mat_VarGetStructFieldnames(variable);
    for (unsigned i = 0; fields && i < Mat_VarGetNumberOfFields(variable); i++) {
        const char *inner = JP_TEXT(file, "%s/%s", path, fields[i]);
        if (count_of(variable) == 1) {
            list_variable(file, (matvar_t *)part_of(variable, fields[i], 0), inner, depth + 1);
        } else {
            describe_list(variable, fields[i], file_add_array(file, inner));
        }
    }
}

static void close_mat(void *mat) {
    (void)Mat_Close(mat);
}

static void free_variable(void *variable) {
    Mat_VarFree(variable);
}

static void open_file(data_file *file) {
    (void)Mat_LogInitFunc("jampa", _Generic(&Mat_LogInitFunc, old_log_setter
                                            : take_old_log, default
                                            : take_log));
    mat_check_whole(file);
    mat_file *own = file->handle = JP_TAKE(file, 1, mat_file);
    if (!(own->mat = Mat_Open(file->path, MAT_ACC_RDONLY))) {
        REFUSE(file, "the MAT file is truncated or damaged; save or copy it again");
    }
    (void)JP_HOLD(file, own->mat, close_mat);
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(own->mat)); JP_DROP(file, variable)) {
        (void)JP_HOLD(file, variable, free_variable);
        /* matio gives no name for an object, but the user should hear why it is not on offer. The
         * variable with an empty name is MATLAB's store for objects. */
        const char *nameless = variable->class_type == MAT_C_OPAQUE ? "(an object)" : "";
        const char *name = variable->name ? variable->name : nameless;
        if (*name) {
            list_variable(file, variable, JP_TEXT(file, "%s", name), 0);
        }
    }
}

static matvar_t *read_variable(data_file *file, const char *name) {
    mat_file *own = file->handle;
    for (size_t i = 0; i < own->count; i++) {
        if (strcmp(((matvar_t *)own->loaded[i])->name, name) == 0) {
            return own->loaded[i];
        }
    }
    matvar_t *variable = Mat_VarReadInfo(own->mat, name);
    matio_complained = false; /* of other variables, on the way to this one */
    if (!variable || Mat_VarReadDataAll(own->mat, JP_HOLD(file, variable, free_variable)) != 0 ||
        matio_complained) {
        return NULL;
    }
    JP_PUSH(file, own->loaded, own->count, variable);
    return variable;
}

static void load_array(data_file *file, jampa_array *array) {
    char *rest;
    const char *field = strtok_r(JP_TEXT(file, "%s", array->name), "/", &rest);
    matvar_t *variable = field ? read_variable(file, field) : NULL;
    while (variable && (field = strtok_r(NULL, "/", &rest)) && count_of(variable) == 1) {
        variable = (matvar_t *)part_of(variable, field, 0);
    }
    if (!variable) {
        array->fault = DAMAGED;
    } else if (!field && variable->class_type != MAT_C_CELL) {
        take_values(file, variable, false, array);
    } else {
        size_t count = count_of(variable);
        jampa_array *cells = JP_TAKE(file, count, jampa_array);
        for (size_t i = 0; i < count; i++) {
            take_values(file, part_of(variable, field, i), true, &cells[i]);
        }
        array_from_cells(file, cells, count, array);
    }
}

const file_format jampa_module_format = {open_file, load_array};
