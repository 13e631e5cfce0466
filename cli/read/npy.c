#include "npy.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_HEADER = 1 << 20,
    CHUNK_BYTES = 1 << 18, /* stays in the cache between reading and converting */
    CHUNK_COLUMNS = 16     /* two cache lines of each row, when transposing */
};

static const char NATIVE_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

static bool refuse_damaged(const npy_stream *stream, const char *part, const report *to) {
    return REFUSE(to, "the %s of array '%.60s' is truncated or damaged; save or copy it again",
                  part, stream->name);
}

static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : NULL;
}

static bool parse_shape(const char *at, array_entry *shape) {
    *shape = (array_entry){.rows = 1, .columns = 1};
    if (*at++ != '(') {
        return false;
    }
    for (size_t position = 0; *at >= '0' && *at <= '9'; position++) {
        char *end;
        entry_add_dimension(shape, position, strtoull(at, &end, 10));
        at = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    return *at == ')';
}

static bool parse_dictionary(const char *text, npy_header *header) {
    const char *type = value_of(text, "descr");
    const char *order = value_of(text, "fortran_order");
    const char *shape = value_of(text, "shape");
    if (type && *type == '[') {
        return true;
    }
    if (!type || !order || !shape || !parse_shape(shape, &header->shape) ||
        sscanf(type, "%*1['\"]%15[^'\"]", header->type) != 1 || !header->type[1]) {
        return false;
    }
    header->shape.axes.by_columns = *order == 'T';
    header->shape.is_numbers =
        strchr("iufbcO", header->type[1]) != NULL; /* or may be meant to be */
    return *order == 'T' || *order == 'F';
}

bool npy_read_header(const npy_stream *stream, npy_header *header, const report *to) {
    *header = (npy_header){0};
    unsigned char start[12] = {0};
    if (!stream->read(stream->from, start, 10) || memcmp(start, "\x93NUMPY", 6) != 0 ||
        (start[6] > 1 && !stream->read(stream->from, start + 10, 2))) {
        return refuse_damaged(stream, "header", to);
    }
    size_t length = 0;
    for (size_t i = sizeof start; i-- > 8;) {
        length = length << 8 | start[i];
    }
    if (length > LONGEST_HEADER) {
        return refuse_damaged(stream, "header", to);
    }
    char *text = calloc(length + 1, 1);
    if (!text) {
        return NO_MEMORY(to);
    }
    header->size = (start[6] > 1 ? 12 : 10) + length;
    bool parsed = header->size <= stream->size && stream->read(stream->from, text, length) &&
                  parse_dictionary(text, header);
    free(text);
    return parsed || refuse_damaged(stream, "header", to);
}

/* `units` is the length of a string, or 0 for numbers. */
static bool parse_type(const npy_stream *stream, const npy_header *header, element_type *type,
                       size_t *units, const report *to) {
    char kind = header->type[1];
    size_t size = strtoul(header->type + 2, NULL, 10);
    *type = (element_type){(char)(kind == 'b' ? 'u' : kind), size,
                           header->type[0] == ('<' + '>' - NATIVE_ORDER)};
    *units = kind == 'U' || kind == 'S' ? size : 0;
    if (*units) {
        type->kind = 'u';
        type->size = kind == 'U' ? 4 : 1;
    }
    if (kind == 'O') {
        return REFUSE(to,
                      "array '%.60s' holds pickled Python objects, which are not safe to load; "
                      "save it with .astype(str) or .astype(float)",
                      stream->name);
    }
    return element_type_known(*type) ||
           REFUSE(to, "array '%.60s' is %s; save it as real numbers or strings", stream->name,
                  kind == 'c' ? "complex"
                  : kind      ? "of a type such as dates"
                              : "structured");
}

static bool check_length(const npy_stream *stream, const npy_header *header, size_t item,
                         const report *to) {
    double needed = (double)header->shape.rows * (double)header->shape.columns * (double)item;
    size_t present = stream->size - header->size;
    return needed <= (double)present ||
           REFUSE(to,
                  "array '%.60s' is truncated: %zu of its %.0f bytes are there; "
                  "save or copy it again",
                  stream->name, present, needed);
}

static bool read_words(const npy_stream *stream, element_type unit, size_t units, array *out,
                       const report *to) {
    if (out->rows > 1 && out->columns > 1) {
        return REFUSE(to, "array '%.60s' is a matrix of text; save features as numbers",
                      stream->name);
    }
    out->rows *= out->columns;
    if (!array_allocate_words(out, to)) {
        return false;
    }
    char *raw = malloc(units * unit.size);
    bool done = raw || NO_MEMORY(to);
    for (size_t i = 0; done && i < out->rows; i++) {
        done = (stream->read(stream->from, raw, units * unit.size) ||
                refuse_damaged(stream, "data", to)) &&
               ((out->words[i] = decode_word(unit, raw, units, 1)) || NO_MEMORY(to));
    }
    free(raw);
    return done;
}

static bool read_numbers(const npy_stream *stream, element_type type, bool by_columns, array *out,
                         const report *to) {
    if (!array_allocate_numbers(out, to)) {
        return false;
    }
    if (!by_columns && array_takes_as_stored(out, type)) {
        return stream->read(stream->from, out->numbers, out->rows * out->columns * type.size) ||
               refuse_damaged(stream, "data", to);
    }
    size_t run = (by_columns ? out->rows : 1) * type.size;
    size_t total = by_columns ? out->columns : out->rows * out->columns;
    size_t step = CHUNK_BYTES / (run + 1) + CHUNK_COLUMNS;
    char *raw = malloc((step < total ? step : total) * run + 1);
    bool done = raw || NO_MEMORY(to);
    for (size_t first = 0; done && first < total; first += step) {
        size_t count = total - first < step ? total - first : step;
        done = stream->read(stream->from, raw, count * run) || refuse_damaged(stream, "data", to);
        if (done && by_columns) {
            array_store_columns(out, type, raw, first, count);
        } else if (done) {
            decode_numbers(type, raw, count, out->numbers + first, 1);
        }
    }
    free(raw);
    return done;
}

static bool has_native(const npy_header *header, const char *type) {
    return header->type[0] == NATIVE_ORDER && strcmp(header->type + 1, type) == 0;
}

static array shape_of(const npy_stream *stream, const npy_header *header) {
    return (array){.rows = header->shape.rows,
                   .columns = header->shape.columns,
                   .holds_floats = stream->keeps_floats && has_native(header, "f4")};
}

bool npy_read_data(const npy_stream *stream, const npy_header *header, array *out,
                   const report *to) {
    element_type type;
    size_t units;
    if (!parse_type(stream, header, &type, &units, to) ||
        !check_length(stream, header, type.size * (units ? units : 1), to)) {
        return false;
    }
    *out = shape_of(stream, header);
    return units ? read_words(stream, type, units, out, to)
                 : read_numbers(stream, type, header->shape.axes.by_columns, out, to);
}

typedef struct {
    npy_stream stream;
    npy_header header;
} npy_file;

static bool read_from_file(void *from, void *buffer, size_t size) {
    return fread(buffer, 1, size, from) == size;
}

static bool open_file(container *file, const char *path, const report *to) {
    npy_file *own = file->handle = calloc(1, sizeof *own);
    if (!own) {
        return NO_MEMORY(to);
    }
    struct stat status;
    own->stream.from = fopen(path, "rbe");
    if (!own->stream.from || fstat(fileno(own->stream.from), &status) != 0) {
        return REFUSE(to, "%s", strerror(errno));
    }
    const char *slash = strrchr(path, '/');
    own->stream.read = read_from_file;
    own->stream.size = (size_t)status.st_size;
    own->stream.name = slash ? slash + 1 : path;
    return npy_read_header(&own->stream, &own->header, to) &&
           container_add(file, own->stream.name, strlen(own->stream.name), own->header.shape, to);
}

/* Numbers that are already laid out as the library wants them are used where they lie. */
static bool map_file(const npy_file *own, array *out) {
    const npy_header *header = &own->header;
    size_t bytes = own->stream.size - header->size;
    array shape = shape_of(&own->stream, header);
    double needed = (double)shape.rows * (double)shape.columns * (double)array_type(&shape).size;
    if (!(shape.holds_floats || has_native(header, "f8")) || header->shape.axes.by_columns ||
        header->size % sizeof(double) != 0 || header->size >= (size_t)sysconf(_SC_PAGESIZE) ||
        bytes < CHUNK_BYTES || needed != (double)bytes) {
        return false;
    }
    char *start = mmap(NULL, own->stream.size, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
                       fileno(own->stream.from), 0);
    if (start == MAP_FAILED) {
        return false;
    }
    *out = shape;
    out->numbers = (double *)(start + header->size);
    out->mapped = own->stream.size;
    return true;
}

static bool load_file(container *file, size_t index, array *out, const report *to) {
    (void)index;
    npy_file *own = file->handle;
    own->stream.keeps_floats = file->keeps_floats;
    return map_file(own, out) || npy_read_data(&own->stream, &own->header, out, to);
}

static void close_file(container *file) {
    npy_file *own = file->handle;
    if (own && own->stream.from) {
        (void)fclose(own->stream.from);
    }
    free(own);
}

const container_format npy_format = {open_file, load_file, close_file};
