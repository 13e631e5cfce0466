/* NumPy's archives: a zip file of NPY files. */
#include "../npy.h"
#include "npz_stored.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

static const char ENDING[] = ".npy";

enum { LONGEST_START = 1 << 12, LEAST_SHARED = 1 << 20 }; /* bytes */

typedef struct {
    zip_t *archive;
    char path[]; /* for threads to open */
} npz_file;

typedef struct {
    const container *file;
    zip_stat_t member;
    zip_file_t *handle;
    size_t position;
    unsigned long checksum; /* so far, if that is at most LONGEST_START or `shared` */
    bool shared;            /* read_stored() took the rest */
} member_reader;

static bool read_member(void *from, void *buffer, size_t size) {
    member_reader *reader = from;
    size_t start = reader->position;
    reader->position += size;
    if (reader->member.comp_method == ZIP_CM_STORE && size >= LEAST_SHARED &&
        start <= LONGEST_START && reader->position == reader->member.size) {
        stored_range rest = {((const npz_file *)reader->file->handle)->path, reader->member.index,
                             start, size, reader->file->threads};
        reader->shared = true;
        return read_stored(rest, buffer, &reader->checksum);
    }
    bool done = zip_fread(reader->handle, buffer, size) == (zip_int64_t)size;
    if (done && reader->position <= LONGEST_START) {
        reader->checksum = libdeflate_crc32(reader->checksum, buffer, size);
    }
    return done;
}

/* libzip compares the checksum only on reading past the end. */
static bool is_intact(const member_reader *reader) {
    char beyond;
    return reader->shared ? reader->checksum == reader->member.crc
                          : zip_fread(reader->handle, &beyond, 1) == 0;
}

static zip_t *archive_of(const container *file) {
    return ((const npz_file *)file->handle)->archive;
}

static bool open_member(member_reader *reader, npy_stream *stream, const report *to) {
    zip_t *archive = archive_of(reader->file);
    stream->read = read_member;
    stream->size = reader->member.size;
    stream->from = reader;
    reader->handle = zip_fopen_index(archive, reader->member.index, 0);
    return reader->handle ||
           REFUSE(to, "cannot read array '%.60s': %s", stream->name, zip_strerror(archive));
}

static bool list_member(container *file, zip_uint64_t index, const report *to) {
    member_reader reader = {.file = file};
    if (zip_stat_index(archive_of(file), index, 0, &reader.member) != 0) {
        return REFUSE(to, "the archive is damaged: %s", zip_strerror(archive_of(file)));
    }
    size_t length = strlen(reader.member.name);
    if (length < strlen(ENDING) ||
        strcmp(reader.member.name + length - strlen(ENDING), ENDING) != 0) {
        return REFUSE(to, "this is a zip archive or a workbook, not an NPZ file; "
                          "unpack it, or save the data as CSV or NPZ");
    }
    npy_stream stream = {.name = reader.member.name};
    if (!open_member(&reader, &stream, to)) {
        return false;
    }
    npy_header header;
    bool done = npy_read_header(&stream, &header, to) &&
                container_add(file, reader.member.name, length - strlen(ENDING), header.shape, to);
    (void)zip_fclose(reader.handle);
    return done;
}

static bool open_archive(container *file, const char *path, const report *to) {
    size_t size = strlen(path) + 1;
    npz_file *own = file->handle = malloc(sizeof *own + size);
    if (!own) {
        return NO_MEMORY(to);
    }
    memcpy(own->path, path, size);
    own->archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!own->archive) {
        return REFUSE(to, "the archive is truncated or damaged, with no index at its end; "
                          "save or copy it again");
    }
    if (zip_name_locate(archive_of(file), "indptr.npy", 0) >= 0 &&
        zip_name_locate(archive_of(file), "format.npy", 0) >= 0) {
        return REFUSE(to, "this is a SciPy sparse matrix; save it with .toarray()");
    }
    zip_int64_t count = zip_get_num_entries(archive_of(file), 0);
    for (zip_int64_t index = 0; index < count; index++) {
        if (!list_member(file, (zip_uint64_t)index, to)) {
            return false;
        }
    }
    return true;
}

static bool load_array(container *file, size_t index, array *out, const report *to) {
    member_reader reader = {.file = file};
    npy_stream stream = {.name = file->entries[index].name, .keeps_floats = file->keeps_floats};
    (void)zip_stat_index(archive_of(file), index, 0, &reader.member); /* it worked when listing */
    if (!open_member(&reader, &stream, to)) {
        return false;
    }
    npy_header header;
    bool done =
        npy_read_header(&stream, &header, to) && npy_read_data(&stream, &header, out, to) &&
        (is_intact(&reader) ||
         REFUSE(to, "array '%.60s' is damaged: its checksum is wrong; save or copy it again",
                stream.name));
    (void)zip_fclose(reader.handle);
    return done;
}

static void close_archive(container *file) {
    if (file->handle && archive_of(file)) {
        zip_discard(archive_of(file));
    }
    free(file->handle);
}

const container_format jampa_module_format = {open_archive, load_array, close_archive};
