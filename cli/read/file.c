#include "file.h"

#include <errno.h>
#include <jampa/threads.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_MAPPED = 1 << 18, BYTES_A_THREAD = 4 << 20 };

/* The file is laid over blank pages, which give the padding where its own last page has no room. */
static bool map_whole(data_file *file, size_t size) {
    void *start = mmap(NULL, size + FILE_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    file->bytes = start;
    file->size = size;
    return mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file->descriptor, 0) != MAP_FAILED;
}

static void read_whole(data_file *file) {
    char *bytes = NULL;
    size_t size = 0, capacity = 0;
    for (ssize_t got = 1; got != 0; size += got > 0 ? (size_t)got : 0) {
        if (size == capacity) {
            capacity = capacity ? 2 * capacity : LEAST_MAPPED;
            JP_GROW(file, bytes, capacity + FILE_PADDING);
        }
        if ((got = read(file->descriptor, bytes + size, capacity - size)) < 0 && errno != EINTR) {
            REFUSE(file, "%s", strerror(errno));
        }
    }
    file_replace_bytes(file, bytes, size);
}

void file_read(data_file *file) {
    struct stat status;
    bool is_plain = fstat(file->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    const char *path = is_plain ? file->path : NULL;
    if (!path || status.st_size < LEAST_MAPPED || !map_whole(file, (size_t)status.st_size)) {
        read_whole(file);
    }
    file->path = path;
}

void file_drop_bytes(data_file *file) {
    if (file->descriptor < 0) {
        JP_DROP(file, file->bytes);
        return;
    }
    if (file->bytes) {
        (void)munmap((void *)file->bytes, file->size + FILE_PADDING);
    }
    (void)close(file->descriptor);
    file->descriptor = -1;
}

void file_replace_bytes(data_file *file, char *bytes, size_t size) {
    file_drop_bytes(file);
    memset(bytes + size, 0, FILE_PADDING);
    file->bytes = bytes;
    file->size = size;
    file->path = NULL;
}

/* Mapping pages afresh is POSIX's one way to drop them. */
void file_set_aside(const data_file *file, const char *from, const char *to) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t first = (size_t)(from - file->bytes) / page * page;
    size_t end = (size_t)(to - file->bytes) / page * page;
    if (file->descriptor >= 0 && first < end) {
        (void)mmap((void *)(file->bytes + first), end - first, PROT_READ, MAP_PRIVATE | MAP_FIXED,
                   file->descriptor, (off_t)first);
    }
}

jampa_array *file_add_array(data_file *file, const char *name) {
    JP_PUSH(file, file->source.arrays, file->source.count, (jampa_array){.name = name});
    return &file->source.arrays[file->source.count - 1];
}

int file_threads(const data_file *file, size_t bytes, int most) {
    size_t worthwhile = 1 + bytes / BYTES_A_THREAD;
    int count = worthwhile > 1 ? jampa_thread_count(file->scope.call->threads) : 1;
    count = count < most ? count : most;
    return worthwhile < (size_t)count ? (int)worthwhile : count;
}
