/* A large array that an archive holds uncompressed. Copying it and summing it for the check would
 * outlast most of the work on it, so the threads share them. */
#include "zip_members.h"

#include <jampa/threads.h>
#include <libdeflate.h> /* its CRC is ten times as fast as zlib's */
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 18 }; /* stays in the cache between copying and summing */
enum { MOST_SHARES = 16 };      /* enough to fill the memory's bandwidth */

typedef struct {
    const char *path;
    zip_uint64_t member;
    char *bytes; /* of the whole member */
    size_t from, to;
    uint32_t checksum;
    bool done;
} share;

/* libzip's handles cannot be shared, so each thread opens the archive. */
static void read_share(int worker, void *shares) {
    share *own = (share *)shares + worker;
    zip_t *archive = zip_open(own->path, ZIP_RDONLY, NULL);
    zip_file_t *member = archive ? zip_fopen_index(archive, own->member, 0) : NULL;
    own->done = member && zip_fseek(member, (zip_int64_t)own->from, SEEK_SET) == 0;
    for (size_t at = own->from; own->done && at < own->to; at += CHUNK_BYTES) {
        size_t size = own->to - at < CHUNK_BYTES ? own->to - at : CHUNK_BYTES;
        own->done = zip_fread(member, own->bytes + at, size) == (zip_int64_t)size;
        own->checksum = libdeflate_crc32(own->checksum, own->bytes + at, size);
    }
    if (member) {
        (void)zip_fclose(member);
    }
    if (archive) {
        zip_discard(archive);
    }
}

bool read_stored_rest(const data_file *file, const zip_stat_t *member, char *bytes) {
    share shares[MOST_SHARES];
    size_t count = (size_t)file_threads(file, member->size, MOST_SHARES);
    size_t each = member->size / count;
    for (size_t k = 0; k < count; k++) {
        shares[k] = (share){file->path, member->index, bytes, 1 + k * each,
                            k + 1 < count ? 1 + (k + 1) * each : member->size};
    }
    jampa_run_threads((int)count, read_share, shares);
    unsigned long checksum = libdeflate_crc32(0, bytes, 1);
    bool done = true;
    for (const share *own = shares; own < shares + count; own++) {
        done &= own->done;
        checksum = crc32_combine(checksum, own->checksum, (z_off_t)(own->to - own->from));
    }
    return done && checksum == member->crc;
}
