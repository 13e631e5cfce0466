#include "dataset/column.h"

#include "dataset/words.h"

#include <math.h>
#include <string.h>

static double from_half(uint16_t bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (double)((int64_t)(fraction + 1024) << exponent) * 0x1p-25
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

/* A bfloat16 is the upper half of a float. */
static double from_bfloat(uint16_t bits) {
    uint32_t wide = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

/* The values need not be aligned. The first loop is the common case, which vectorises. */
#define DECODER(name, type, convert)                                                               \
    static void name(const char *in, ptrdiff_t step, size_t count, double *out, size_t spacing) {  \
        type value;                                                                                \
        if (step == sizeof value && spacing == 1) {                                                \
            for (size_t i = 0; i < count; i++) {                                                   \
                memcpy(&value, in + i * sizeof value, sizeof value);                               \
                out[i] = convert(value);                                                           \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (size_t i = 0; i < count; i++) {                                                       \
            memcpy(&value, in + (ptrdiff_t)i * step, sizeof value);                                \
            out[i * spacing] = convert(value);                                                     \
        }                                                                                          \
    }
DECODER(decode_f8, double, (double))
DECODER(decode_f4, float, (double))
DECODER(decode_f2, uint16_t, from_half)
DECODER(decode_b2, uint16_t, from_bfloat)
DECODER(decode_i1, int8_t, (double))
DECODER(decode_i2, int16_t, (double))
DECODER(decode_i4, int32_t, (double))
DECODER(decode_i8, int64_t, (double))
DECODER(decode_u1, uint8_t, (double))
DECODER(decode_u2, uint16_t, (double))
DECODER(decode_u4, uint32_t, (double))
DECODER(decode_u8, uint64_t, (double))

/* In the order of jampa_type. */
static const struct {
    void (*decode)(const char *in, ptrdiff_t step, size_t count, double *out, size_t spacing);
    size_t size;
    int precision;
} TYPES[] = {{decode_f8, 8, 53}, {decode_f4, 4, 24}, {decode_f2, 2, 11}, {decode_b2, 2, 8},
             {decode_i1, 1, 53}, {decode_i2, 2, 53}, {decode_i4, 4, 53}, {decode_i8, 8, 53},
             {decode_u1, 1, 53}, {decode_u2, 2, 53}, {decode_u4, 4, 53}, {decode_u8, 8, 53}};

size_t jp_type_size(jampa_type type) {
    return TYPES[type].size;
}

int jp_type_precision(jampa_type type) {
    return TYPES[type].precision;
}

jp_column jp_column_along(const jampa_array *array, int axis) {
    ptrdiff_t step = array->strides[axis] * (ptrdiff_t)jp_type_size(array->type);
    return (jp_column){array->values, step, array->type, array->is_text ? array : NULL, NULL};
}

jp_column jp_read_as_numbers(jp_job *job, const jampa_array *array) {
    jp_column column = jp_column_along(array, 0);
    double *values = array->is_text ? JP_TAKE(job, array->word_count, double) : NULL;
    for (size_t i = 0; values && i < array->word_count; i++) {
        values[i] = jp_word_value(array->words[i]);
    }
    column.word_values = values;
    return column;
}

void jp_column_read(const jp_column *column, size_t first, size_t count, double *out,
                    size_t spacing) {
    const char *in = column->start + (ptrdiff_t)first * column->step;
    TYPES[column->type].decode(in, column->step, count, out, spacing);
    for (size_t i = 0; column->text && i < count; i++) {
        double index = out[i * spacing];
        bool is_word = index >= 0 && index < (double)column->text->word_count;
        out[i * spacing] = !is_word              ? NAN
                           : column->word_values ? column->word_values[(size_t)index]
                                                 : index;
    }
}

double jp_column_at(const jp_column *column, size_t row) {
    double value;
    jp_column_read(column, row, 1, &value, 1);
    return value;
}

const char *jp_column_word(const jp_column *column, size_t row) {
    jp_column indices = *column;
    indices.word_values = NULL;
    double index = jp_column_at(&indices, row);
    return isnan(index) ? "" : column->text->words[(size_t)index];
}

bool jp_column_has_fraction(const jp_column *column, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        double value = jp_column_at(column, row);
        if (value > floor(value)) {
            return true;
        }
    }
    return false;
}

bool jp_column_is_empty(const jp_column *column, size_t rows) {
    size_t row = 0;
    while (row < rows && isnan(jp_column_at(column, row))) {
        row++;
    }
    return row == rows;
}

double jp_element_count(const jampa_array *array) {
    double count = 1;
    for (int axis = 0; axis < array->rank; axis++) {
        count *= (double)array->shape[axis];
    }
    return count;
}

int jp_vector_axis(const jampa_array *array) {
    int found = 0, long_axes = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        long_axes += array->shape[axis] != 1;
        found = array->shape[axis] != 1 ? axis : found;
    }
    return long_axes > 1 ? -1 : found;
}

const char *jp_shape_text(jp_job *job, const jampa_array *array) {
    jp_line line = {""};
    for (int axis = 0; axis < array->rank; axis++) {
        jp_append(&line, " x ", "%zu", array->shape[axis]);
    }
    return JP_TEXT(job, "%s", array->rank ? line.text : "1");
}

bool jp_counts_rows(const jp_column *column, size_t rows) {
    double first = column->text || !rows ? NAN : jp_column_at(column, 0);
    bool counts = first == 0 || first == 1;
    for (size_t row = 1; counts && row < rows; row++) {
        counts = jp_column_at(column, row) == first + (double)row;
    }
    return counts;
}
