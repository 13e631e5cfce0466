/* After a header of 128 bytes, each variable is a type and a length of four bytes each, and then
 * that many bytes. A compressed variable is a zlib stream, which ends with a checksum. */
#include "mat_check.h"

#include <errno.h>
#include <matio.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8, BUFFER_SIZE = 1 << 16 };

static size_t read_integer(const unsigned char *bytes, int size, bool little_endian) {
    size_t value = 0;
    for (int i = 0; i < size; i++) {
        value = value << 8 | bytes[little_endian ? size - 1 - i : i];
    }
    return value;
}

/* matio stops inflating before it reaches the checksum. */
static bool inflates_whole(FILE *file, size_t size) {
    unsigned char packed[BUFFER_SIZE];
    unsigned char plain[BUFFER_SIZE];
    z_stream stream = {0};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = packed;
            stream.avail_in = (uInt)fread(packed, 1, size < BUFFER_SIZE ? size : BUFFER_SIZE, file);
            size -= stream.avail_in;
        }
        stream.next_out = plain;
        stream.avail_out = BUFFER_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    (void)inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static bool check_variables(FILE *file, size_t end, bool little_endian, const report *to) {
    for (size_t at = HEADER_SIZE, number = 1; at < end; number++) {
        unsigned char tag[TAG_SIZE] = {0};
        bool has_tag = fseeko(file, (off_t)at, SEEK_SET) == 0 && fread(tag, TAG_SIZE, 1, file) == 1;
        size_t size = read_integer(tag + 4, 4, little_endian);
        at += TAG_SIZE + size;
        if (!has_tag || at > end) {
            return REFUSE(to,
                          "the file is truncated inside variable %zu: it has %zu bytes of at "
                          "least %zu; save or copy it again",
                          number, end, at);
        }
        if (read_integer(tag, 4, little_endian) == MAT_T_COMPRESSED &&
            !inflates_whole(file, size)) {
            return REFUSE(to, "variable %zu is damaged; save or copy the file again", number);
        }
    }
    return true;
}

bool mat_check_whole(const char *path, const report *to) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return REFUSE(to, "%s", strerror(errno));
    }
    unsigned char header[HEADER_SIZE];
    struct stat status;
    bool whole = (fstat(fileno(file), &status) == 0 && fread(header, HEADER_SIZE, 1, file) == 1) ||
                 REFUSE(to, "the file is truncated inside its header; save or copy it again");
    whole =
        whole && check_variables(file, (size_t)status.st_size, header[HEADER_SIZE - 2] == 'I', to);
    (void)fclose(file);
    return whole;
}
