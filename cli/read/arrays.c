#include "arrays.h"

#include "word_list.h"

#include <string.h>

bool array_set_type(jampa_array *array, char kind, size_t size) {
    for (int power = 0; power < 4; power++) {
        if (size == 1U << power && (kind == 'i' || kind == 'u' || (kind == 'f' && power > 0))) {
            array->type = kind == 'f' ? JAMPA_TYPE_FLOAT64 + 3 - power
                                      : (kind == 'i' ? JAMPA_TYPE_INT8 : JAMPA_TYPE_UINT8) + power;
            return true;
        }
    }
    return false;
}

void array_add_axis(jampa_array *array, size_t length) {
    if (array->rank < JAMPA_MAX_AXES) {
        array->shape[array->rank++] = length;
    } else {
        array->fault = "has more than 8 axes; reshape it";
    }
}

void array_pack(jampa_array *array, bool by_columns) {
    size_t stride = 1;
    for (int i = 0; i < array->rank; i++) {
        int axis = by_columns ? i : array->rank - 1 - i;
        array->strides[axis] = (ptrdiff_t)stride;
        stride *= array->shape[axis];
    }
}

double array_count(const jampa_array *array) {
    double count = 1;
    for (int axis = 0; axis < array->rank; axis++) {
        count *= (double)array->shape[axis];
    }
    return count;
}

int64_t array_integer(const jampa_array *array, size_t index) {
    size_t size = array->type == JAMPA_TYPE_INT32 ? sizeof(int32_t) : sizeof(int64_t);
    uint64_t bits =
        stored_integer((const char *)array->values + index * size, size, IS_LITTLE_ENDIAN);
    return size == sizeof bits ? (int64_t)bits : (int32_t)bits;
}

static void make_vector(jampa_array *array, size_t length) {
    array->rank = 1;
    array->shape[0] = length;
    array->strides[0] = 1;
}

void array_describe_cells(const jampa_array *first, size_t count, jampa_array *list) {
    make_vector(list, count);
    list->is_text = first && first->is_text;
    /* A list of single numbers is no matrix, and is stacked when it is loaded. */
    bool has_arrays = first && !first->is_text && array_count(first) != 1;
    list->storage = has_arrays ? JAMPA_STORAGE_LIST : JAMPA_STORAGE_DENSE;
}

void array_from_cells(data_file *file, const jampa_array *cells, size_t count, jampa_array *list) {
    size_t words = 0, blanks = 0;
    for (size_t i = 0; i < count; i++) {
        words += cells[i].is_text && cells[i].shape[0] == 1;
        blanks += array_count(&cells[i]) == 0;
    }
    make_vector(list, count);
    list->is_text = words > 0 && words + blanks == count;
    list->storage = list->is_text ? JAMPA_STORAGE_DENSE : JAMPA_STORAGE_LIST;
    list->parts = cells;
    if (list->is_text) {
        word_list all = {0};
        int32_t *indices = JP_TAKE(file, count, int32_t);
        for (size_t i = 0; i < count; i++) {
            const char *word = cells[i].word_count ? cells[i].words[0] : "";
            indices[i] = word_list_add(file, &all, word, strlen(word));
        }
        word_list_give(&all, indices, list);
    }
}

void array_from_characters(data_file *file, const void *units, size_t size, bool in_cell,
                           jampa_array *array) {
    size_t count = (size_t)array_count(array);
    size_t rows = !count ? 0 : array->shape[0] == 1 && !in_cell ? count : array->shape[0];
    words_from_units(file, units, size, rows, rows ? count / rows : 0, true, array);
    make_vector(array, rows);
}
