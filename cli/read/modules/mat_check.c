/* After a header of 128 bytes, each variable is a type and a length of four bytes each, and then
 * that many bytes. A compressed variable is a zlib stream, which ends with a checksum. */
#include "mat_check.h"

#include <matio.h>
#include <zlib.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8, BUFFER_SIZE = 1 << 16 };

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
        if (stored_integer(tag, 4, little_endian) == MAT_T_COMPRESSED &&
            !inflates_whole(tag + TAG_SIZE, size)) {
            REFUSE(file, "variable %zu is damaged; save or copy the file again", number);
        }
    }
    file_set_aside(file, file->bytes, file->bytes + file->size);
}
