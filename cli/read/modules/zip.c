/* gzip, and zip archives: NumPy's, Excel's, or one that holds a single file. */
#include "../formats.h"
#include "zip_members.h"

#include <libdeflate.h>
#include <string.h>

enum { LEAST_SHARED = 1 << 20, GZIP_TRAILER = 4, DEFLATE_LIMIT = 1032 /* times its size */ };

void check_unpacked_size(data_file *file, size_t size) {
    if (size > LARGEST_UNPACKED) {
        REFUSE(file, "it unpacks to more than %zu GB; unpack it first", LARGEST_UNPACKED >> 30);
    }
}

static _Noreturn void refuse_damaged(data_file *file) {
    REFUSE(file, "the archive is truncated or damaged; save or copy it again");
}

static void free_inflater(void *inflater) {
    libdeflate_free_decompressor(inflater);
}

/* The trailer gives the last member's size, less any multiple of 4 GB, so it is only a first try.
 */
static void open_gzip(data_file *file) {
    struct libdeflate_decompressor *inflater =
        JP_HOLD(file, libdeflate_alloc_decompressor(), free_inflater);
    size_t size = 0, trailer = file->size < GZIP_TRAILER ? 0 : GZIP_TRAILER;
    size_t room = stored_integer(file->bytes + file->size - trailer, trailer, true);
    room = room / DEFLATE_LIMIT < file->size ? room : 0;
    char *text = NULL;
    for (size_t at = 0, used, made; at < file->size && file->bytes[at];) {
        check_unpacked_size(file, room);
        JP_GROW(file, text, room + FILE_PADDING);
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, file->bytes + at, file->size - at, text + size, room - size, &used, &made);
        if (result == LIBDEFLATE_SUCCESS) {
            at += used;
            size += made;
        } else if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
            size_t wanted = 4 * (room > file->size ? room : file->size);
            room = room < LARGEST_UNPACKED && wanted > LARGEST_UNPACKED ? LARGEST_UNPACKED : wanted;
        } else {
            refuse_damaged(file);
        }
    }
    file_replace_bytes(file, text, size);
}

static void close_member(void *handle) {
    (void)zip_fclose(handle);
}

zip_file_t *open_member(data_file *file, const zip_stat_t *member) {
    zip_file_t *handle = zip_fopen_index(file->handle, member->index, 0);
    return handle ? JP_HOLD(file, handle, close_member) : NULL;
}

char *read_member(data_file *file, const zip_stat_t *member) {
    char *bytes = file_take_large(file, (double)member->size + FILE_PADDING);
    zip_file_t *handle = open_member(file, member);
    /* Sharing from one byte in keeps libzip from summing the member too, which it does slowly.
     * It compares the checksum only on reading past the end. */
    bool is_shared = member->comp_method == ZIP_CM_STORE && member->size >= LEAST_SHARED;
    size_t first = is_shared ? 1 : member->size;
    if (!handle || zip_fread(handle, bytes, first) != (zip_int64_t)first ||
        !(is_shared ? read_stored_rest(file, member, bytes)
                    : zip_fread(handle, &(char){0}, 1) == 0)) {
        refuse_damaged(file);
    }
    JP_DROP(file, handle);
    return bytes;
}

static bool ends_with(const char *name, const char *ending) {
    size_t length = strlen(name), size = strlen(ending);
    return length >= size && strcmp(name + length - size, ending) == 0;
}

static void discard_archive(void *archive) {
    zip_discard(archive);
}

static void open_archive(data_file *file) {
    if (file->bytes[0] != 'P') {
        open_gzip(file);
        return;
    }
    zip_t *archive = zip_open(file->path, ZIP_RDONLY, NULL);
    if (!archive) {
        refuse_damaged(file);
    }
    file->handle = JP_HOLD(file, archive, discard_archive);
    size_t arrays = 0, others = 0;
    zip_stat_t member, other;
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, 0, &member) == 0; i++) {
        if (ends_with(member.name, ".npy")) {
            arrays++;
        } else if (!ends_with(member.name, "/") && strncmp(member.name, "__MACOSX/", 9) != 0) {
            other = member;
            others++;
        }
    }
    if (zip_name_locate(archive, "xl/workbook.xml", 0) >= 0) {
        open_workbook(file);
    } else if (zip_name_locate(archive, "data.pkl", ZIP_FL_NODIR) >= 0) {
        REFUSE(file, "this is %s", PYTORCH_ADVICE);
    } else if (!others) {
        open_npz(file);
    } else if (others == 1 && !arrays) {
        check_unpacked_size(file, other.size);
        file_replace_bytes(file, read_member(file, &other), other.size);
    } else {
        REFUSE(file, "this is a zip archive of several files, or a workbook that is not "
                     ".xlsx; unpack it, or save it as .xlsx or CSV");
    }
}

const file_format jampa_module_format = {open_archive, load_npz};
