/* NumPy's archives: a zip file of NPY files. */
#include "../npy.h"

#include <string.h>
#include <zip.h>

static const char ENDING[] = ".npy";

static bool read_member(void *from, void *buffer, size_t size) {
    return zip_fread(from, buffer, size) == (zip_int64_t)size;
}

static bool open_member(zip_t *archive, const zip_stat_t *member, npy_stream *stream,
                        const report *to) {
    stream->read = read_member;
    stream->size = member->size;
    stream->from = zip_fopen_index(archive, member->index, 0);
    return stream->from ||
           REFUSE(to, "cannot read array '%.60s': %s", stream->name, zip_strerror(archive));
}

static bool list_member(container *file, zip_uint64_t index, const report *to) {
    zip_stat_t member;
    if (zip_stat_index(file->handle, index, 0, &member) != 0) {
        return REFUSE(to, "the archive is damaged: %s", zip_strerror(file->handle));
    }
    size_t length = strlen(member.name);
    if (length < strlen(ENDING) || strcmp(member.name + length - strlen(ENDING), ENDING) != 0) {
        return REFUSE(to, "this is a zip archive or a workbook, not an NPZ file; "
                          "unpack it, or save the data as CSV or NPZ");
    }
    npy_stream stream = {.name = member.name};
    if (!open_member(file->handle, &member, &stream, to)) {
        return false;
    }
    npy_header header;
    bool done = npy_read_header(&stream, &header, to) &&
                container_add(file, member.name, length - strlen(ENDING), header.shape, to);
    (void)zip_fclose(stream.from);
    return done;
}

static bool open_archive(container *file, const char *path, const report *to) {
    file->handle = zip_open(path, ZIP_RDONLY, NULL);
    if (!file->handle) {
        return REFUSE(to, "the archive is truncated or damaged, with no index at its end; "
                          "save or copy it again");
    }
    if (zip_name_locate(file->handle, "indptr.npy", 0) >= 0 &&
        zip_name_locate(file->handle, "format.npy", 0) >= 0) {
        return REFUSE(to, "this is a SciPy sparse matrix; save it with .toarray()");
    }
    zip_int64_t count = zip_get_num_entries(file->handle, 0);
    for (zip_int64_t index = 0; index < count; index++) {
        if (!list_member(file, (zip_uint64_t)index, to)) {
            return false;
        }
    }
    return true;
}

static bool load_array(container *file, size_t index, array *out, const report *to) {
    zip_stat_t member;
    npy_stream stream = {.name = file->entries[index].name, .keeps_floats = file->keeps_floats};
    (void)zip_stat_index(file->handle, index, 0, &member); /* it worked when listing */
    if (!open_member(file->handle, &member, &stream, to)) {
        return false;
    }
    npy_header header;
    char beyond;
    /* libzip compares the checksum only on reading past the end. */
    bool done =
        npy_read_header(&stream, &header, to) && npy_read_data(&stream, &header, out, to) &&
        (zip_fread(stream.from, &beyond, 1) == 0 ||
         REFUSE(to, "array '%.60s' is damaged: its checksum is wrong; save or copy it again",
                stream.name));
    (void)zip_fclose(stream.from);
    return done;
}

static void close_archive(container *file) {
    if (file->handle) {
        zip_discard(file->handle);
    }
}

const container_format jampa_module_format = {open_archive, load_array, close_archive};
