/* safetensors: the length of a JSON header in eight bytes, the header, and the arrays' bytes. */
#include "arrays.h"
#include "formats.h"

#include <jansson.h>
#include <string.h>

enum { OPENING = 8, LONGEST_HEADER = 100000000 }; /* the format's own limit */

bool is_safetensors(const data_file *file) {
    return file->bytes[OPENING] == '{' &&
           stored_integer(file->bytes, OPENING, true) <= LONGEST_HEADER;
}

/* Returns the bytes of an element, or 0 for a type that is not known. */
static size_t set_type(jampa_array *array, const char *name) {
    if (strcmp(name, "BF16") == 0) {
        array->type = JAMPA_TYPE_BFLOAT16;
        return 2;
    }
    name = strcmp(name, "BOOL") == 0 ? "U8" : name;
    char *end = NULL;
    size_t size = *name ? strtoul(name + 1, &end, 10) / 8 : 0;
    return size && !*end && array_set_type(array, (char)(*name | ' '), size) ? size : 0;
}

static bool describe(json_t *entry, const char *values, size_t room, jampa_array *array) {
    const char *type;
    json_t *shape;
    json_int_t from, to;
    if (json_unpack(entry, "{s:s, s:o, s:[II]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &from, &to) != 0 ||
        from < 0 || to < from || (size_t)to > room) {
        return false;
    }
    for (size_t axis = 0; axis < json_array_size(shape); axis++) {
        array_add_axis(array, (size_t)json_integer_value(json_array_get(shape, axis)));
    }
    array_pack(array, false);
    array->values = values + from;
    size_t size = set_type(array, type);
    if (!size) {
        array->fault = "is of a type that is not read; save it with .float()";
    }
    return array->fault || array_count(array) * (double)size == (double)(to - from);
}

static void release_header(void *header) {
    json_decref(header);
}

static void open_tensors(data_file *file) {
    size_t start = OPENING + stored_integer(file->bytes, OPENING, true);
    json_t *header = start > file->size ? NULL
                                        : json_loadb(file->bytes + OPENING, start - OPENING,
                                                     JSON_REJECT_DUPLICATES, NULL);
    bool done = header && JP_HOLD(file, header, release_header);
    const char *name;
    json_t *entry;
    json_object_foreach(header, name, entry) {
        done = done && (strcmp(name, "__metadata__") == 0 ||
                        describe(entry, file->bytes + start, file->size - start,
                                 file_add_array(file, name)));
    }
    if (!done) {
        REFUSE(file, "the file is truncated or damaged; save or copy it again");
    }
}

const file_format safetensors_format = {.open = open_tensors};
