#include "npz_stored.h"

#include "../array.h"

#include <zlib.h>

enum { CHUNK_BYTES = 1 << 18 }; /* stays in the cache between copying and summing */

/* libzip's handles cannot be shared, so each thread opens the archive. */
static bool read_part(stored_range range, char *buffer, unsigned long *checksum) {
    zip_t *archive = zip_open(range.path, ZIP_RDONLY, NULL);
    zip_file_t *member = archive ? zip_fopen_index(archive, range.member, 0) : NULL;
    bool done = member && zip_fseek(member, (zip_int64_t)range.offset, SEEK_SET) == 0;
    for (size_t at = 0; done && at < range.size; at += CHUNK_BYTES) {
        size_t size = range.size - at < CHUNK_BYTES ? range.size - at : CHUNK_BYTES;
        done = zip_fread(member, buffer + at, size) == (zip_int64_t)size;
        *checksum = done ? crc32_z(*checksum, (const Bytef *)buffer + at, size) : 0;
    }
    if (member) {
        (void)zip_fclose(member);
    }
    if (archive) {
        zip_discard(archive);
    }
    return done;
}

bool read_stored(stored_range range, char *buffer, unsigned long *checksum) {
    size_t parts = (size_t)reading_threads(range.threads, range.size);
    bool done = true;
#pragma omp parallel for ordered schedule(static, 1) num_threads(parts) reduction(&& : done)
    for (size_t k = 0; k < parts; k++) {
        size_t from = range.size / parts * k;
        stored_range part = range;
        part.offset += from;
        part.size = k + 1 < parts ? range.size / parts : range.size - from;
        unsigned long sum = 0;
        done = read_part(part, buffer + from, &sum) && done;
#pragma omp ordered
        *checksum = crc32_combine(*checksum, sum, (z_off_t)part.size);
    }
    return done;
}
