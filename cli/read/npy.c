#include "npy.h"

#include "arrays.h"
#include "formats.h"
#include "word_list.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDE_SIZE = 16 };

static const char FOREIGN_ORDER = IS_LITTLE_ENDIAN ? '>' : '<';
static const char DAMAGED[] = "is truncated or damaged; save or copy it again";

static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : NULL;
}

static bool parse_shape(const char *at, jampa_array *array) {
    if (*at++ != '(') {
        return false;
    }
    while (*at >= '0' && *at <= '9') {
        char *end;
        array_add_axis(array, strtoull(at, &end, 10));
        at = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    return *at == ')';
}

/* Both return the fault, or null. */
static const char *parse_type(const char *type, npy_header *header, jampa_array *array) {
    char kind = (char)(type[1] == 'b' ? 'u' : type[1]);
    size_t size = strtoul(type + 2, NULL, 10);
    array->is_text = size > 0 && (kind == 'U' || kind == 'S');
    header->unit = !array->is_text ? size : kind == 'U' ? 4 : 1;
    header->item = array->is_text ? size * header->unit : size;
    header->is_swapped = type[0] == FOREIGN_ORDER && header->unit > 1;
    if (array->is_text || (kind == 'f' && size == WIDE_SIZE) || array_set_type(array, kind, size)) {
        return NULL;
    }
    return kind == 'O'   ? "holds pickled Python objects, which are not safe to load; save it with "
                           ".astype(str) or .astype(float)"
           : kind == 'c' ? "is complex; save it as real numbers"
                         : "is of a type such as dates; save it as real numbers or strings";
}

static const char *parse_dictionary(const char *text, npy_header *header, jampa_array *array) {
    const char *type = value_of(text, "descr");
    const char *order = value_of(text, "fortran_order");
    const char *shape = value_of(text, "shape");
    char spelling[12];
    if (type && *type == '[') {
        return "is structured; save it as real numbers or strings";
    }
    if (!type || !order || !shape || !parse_shape(shape, array) || !*order ||
        !strchr("TF", *order) || sscanf(type, "%*1['\"]%11[^'\"]", spelling) != 1 || !spelling[1]) {
        return DAMAGED;
    }
    array_pack(array, *order == 'T');
    return array->fault ? array->fault : parse_type(spelling, header, array);
}

void npy_describe(const char *start, size_t total, npy_header *header, jampa_array *array) {
    size_t opening = total >= 12 && (unsigned char)start[6] > 1 ? 12 : 10;
    size_t length = total >= opening ? stored_integer(start + 8, opening - 8, true) : 0;
    *header = (npy_header){.size = opening + length};
    if (header->size > total || memcmp(start, "\x93NUMPY", 6) != 0) {
        array->fault = DAMAGED;
        return;
    }
    char text[NPY_LONGEST_HEADER] = "";
    memcpy(text, start + opening, header->size < sizeof text ? length : sizeof text - opening);
    array->fault = parse_dictionary(text, header, array);
    if (!array->fault &&
        array_count(array) * (double)header->item > (double)(total - header->size)) {
        array->fault = DAMAGED;
    }
}

/* NumPy's longdouble is the machine's own: IEEE quadruple precision, or else x87's 80 bits. */
static double from_wide(const char *bytes) {
    uint64_t words[2];
    memcpy(words, bytes, sizeof words);
    bool is_quadruple = LDBL_MANT_DIG == 113;
    unsigned top = (unsigned)(words[1] >> (is_quadruple ? 48 : 0)) & 0xffff;
    uint64_t digits = is_quadruple ? 1ULL << 63 | words[1] << 15 | words[0] >> 49 : words[0];
    int exponent = (int)(top & 0x7fff);
    double size = exponent == 0x7fff ? (digits << 1 ? NAN : INFINITY)
                                     : ldexp((double)digits, exponent - 16383 - 63);
    return top >> 15 ? -size : size;
}

void npy_load(data_file *file, const char *values, const npy_header *header, jampa_array *array) {
    size_t count = (size_t)array_count(array), unit = header->unit, bytes = count * header->item;
    if (header->is_swapped) {
        char *native = file_take_large(file, (double)bytes);
        for (size_t i = 0; i < bytes; i++) {
            native[i] = values[i ^ (unit - 1)];
        }
        values = native;
    }
    array->values = values;
    if (array->is_text) {
        words_from_units(file, values, unit, count, count ? header->item / unit : 0, false, array);
    } else if (unit == WIDE_SIZE) {
        double *narrow = JP_TAKE(file, count, double);
        for (size_t i = 0; i < count; i++) {
            narrow[i] = from_wide(values + i * unit);
        }
        array->values = narrow;
    }
}

static void open_npy(data_file *file) {
    const char *slash = strrchr(file->source.name, '/');
    jampa_array *array = file_add_array(file, slash ? slash + 1 : file->source.name);
    npy_header header;
    npy_describe(file->bytes, file->size, &header, array);
    if (array->fault) {
        REFUSE(file, "the array %s", array->fault);
    }
    npy_load(file, file->bytes + header.size, &header, array);
}

const file_format npy_format = {.open = open_npy};
