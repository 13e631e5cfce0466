/* A file that is being read: its bytes, its memory, and its list of arrays.
 *
 * A function that takes one does not return if it fails; see platform/scope.h. */
#ifndef CLI_READ_FILE_H
#define CLI_READ_FILE_H

#include "platform/scope.h"
#include "settings.h"

#include <jampa/source.h>

enum { FILE_PADDING = 80 }; /* zeros after the bytes, so that a parser may read ahead */

typedef struct data_file data_file;

/* `open` lists the arrays, or else unpacks the file by file_replace_bytes(). */
typedef struct {
    void (*open)(data_file *file);
    void (*load)(data_file *file, jampa_array *array); /* may be null */
} file_format;

/* The one symbol that a module exports. */
JAMPA_API extern const file_format jampa_module_format;

struct data_file {
    jampa_source source;
    read_settings settings;
    jp_scope scope;
    const char *path; /* null once the bytes are not those of a file on a disk */
    int descriptor;   /* −1 unless the bytes are mapped, or are yet to be read */
    const char *bytes;
    size_t size;
    const file_format *format;
    void *handle;        /* the format's own */
    jampa_array *wanted; /* the one being loaded */
};

#define REFUSE(file, ...) jp_give_up(&(file)->scope, JAMPA_BAD_INPUT, __VA_ARGS__)

/* Gives the file the bytes of its descriptor. */
void file_read(data_file *file);

/* Takes bytes from the file's own memory, with room for the padding. */
void file_replace_bytes(data_file *file, char *bytes, size_t size);
void file_drop_bytes(data_file *file);

/* Lets the system take back the memory of mapped bytes, which can still be read. */
void file_set_aside(const data_file *file, const char *from, const char *to);

/* Memory that is not zeroed. */
static inline void *file_take_large(data_file *file, double bytes) {
    return jp_resize(&file->scope, NULL, bytes);
}

/* A new array at the end of the list, which may move. */
jampa_array *file_add_array(data_file *file, const char *name);

/* How many threads should share a pass over so many bytes, up to `most`. */
int file_threads(const data_file *file, size_t bytes, int most);

enum { IS_LITTLE_ENDIAN = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ }; /* this machine */

/* An unsigned integer of `size` bytes. */
static inline uint64_t stored_integer(const char *bytes, size_t size, bool is_little_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | (unsigned char)bytes[is_little_endian ? size - 1 - i : i];
    }
    return value;
}

#endif
