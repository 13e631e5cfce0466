/* After a header of 128 bytes, each variable is a type and a length of four bytes each, and then
 * that many bytes. A compressed variable is a zlib stream, which ends with a checksum. A plain one
 * is made of elements of the same form: its class, its sizes, its name, and then its contents. */
#include "mat_check.h"

#include <math.h>
#include <matio.h>
#include <zlib.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8, BUFFER_SIZE = 1 << 16, DEEPEST = 256 };
enum { CLASS, SIZES, NAME, CONTENTS }; /* the places of a variable's elements */

/* matio stops inflating before it reaches the checksum. */
static bool inflates_whole(const char *packed, size_t size) {
    unsigned char plain[BUFFER_SIZE];
    z_stream stream = {.next_in = (unsigned char *)packed, .avail_in = (uInt)size};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        stream.next_out = plain;
        stream.avail_out = BUFFER_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    (void)inflateEnd(&stream);
    return status == Z_STREAM_END;
}

typedef struct {
    uint64_t type;
    const char *bytes;
    size_t size;
} element;

/* Moves `at` past it. One of up to four bytes may lie in the second half of its own tag. */
static element take_element(const char **at, bool little_endian) {
    const char *tag = *at;
    uint64_t first = stored_integer(tag, 4, little_endian);
    *at += TAG_SIZE;
    if (first >> 16) {
        return (element){first & 0xffff, tag + 4, first >> 16};
    }
    size_t size = stored_integer(tag + 4, 4, little_endian);
    *at += (size + TAG_SIZE - 1) / TAG_SIZE * TAG_SIZE;
    return (element){first, tag + TAG_SIZE, size};
}

/* matio believes a variable's sizes, and reads on into whatever follows its contents. */
static bool fits_its_sizes(element variable, bool little_endian, int depth) {
    const char *at = variable.bytes, *end = at + variable.size;
    uint64_t class = MAT_C_EMPTY;
    double count = 1, inner = 0;
    for (int place = CLASS; end - at >= TAG_SIZE; place++) {
        element part = take_element(&at, little_endian);
        if (part.size > (size_t)(end - part.bytes)) {
            return false;
        }
        if (place == CLASS) { /* Octave gives a sparse logical matrix a dense class */
            uint64_t flags = stored_integer(part.bytes, 4, little_endian);
            class = flags & MAT_F_LOGICAL ? MAT_C_EMPTY : flags & 0xff;
        }
        for (size_t i = 0; place == SIZES && i + 4 <= part.size; i += 4) {
            count *= (double)stored_integer(part.bytes + i, 4, little_endian);
        }
        if (place >= CONTENTS && class >= MAT_C_DOUBLE && class <= MAT_C_UINT64 &&
            count * (double)Mat_SizeOf((enum matio_types)part.type) != (double)part.size) {
            return false;
        }
        inner += part.type == MAT_T_MATRIX;
        if (part.type == MAT_T_MATRIX &&
            (depth == DEEPEST || !fits_its_sizes(part, little_endian, depth + 1))) {
            return false;
        }
    }
    /* Structs have a variable inside for each of their fields, which may be none. */
    return class == MAT_C_CELL ? inner == count
                               : class != MAT_C_STRUCT || inner == 0 || fmod(inner, count) == 0;
}

void mat_check_whole(data_file *file) {
    if (file->size < HEADER_SIZE) {
        REFUSE(file, "the file is truncated inside its header; save or copy it again");
    }
    bool little_endian = file->bytes[HEADER_SIZE - 2] == 'I';
    for (size_t at = HEADER_SIZE, number = 1; at < file->size; number++) {
        const char *tag = file->bytes + at; /* the padding covers one that is cut */
        size_t size = stored_integer(tag + 4, 4, little_endian);
        at += TAG_SIZE + size;
        if (at > file->size) {
            REFUSE(file,
                   "the file is truncated inside variable %zu: it has %zu bytes of at "
                   "least %zu; save or copy it again",
                   number, file->size, at);
        }
        element variable = {stored_integer(tag, 4, little_endian), tag + TAG_SIZE, size};
        if ((variable.type == MAT_T_COMPRESSED && !inflates_whole(variable.bytes, size)) ||
            (variable.type == MAT_T_MATRIX && !fits_its_sizes(variable, little_endian, 0))) {
            REFUSE(file, "variable %zu is damaged; save or copy the file again", number);
        }
    }
    file_set_aside(file, file->bytes, file->bytes + file->size);
}
