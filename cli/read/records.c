#include "records.h"

#include "format.h"
#include "words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { FIRST_CAPACITY = 64 }; /* so that short inputs cross its end */
#else
enum { FIRST_CAPACITY = 1 << 18 }; /* stays in the cache between reading and parsing */
#endif

enum { LONGEST_RECORD = 1 << 28 }; /* ten million columns of full precision */

static bool refill(record_stream *stream, const report *to) {
    size_t kept = stream->end - stream->start;
    if (kept >= LONGEST_RECORD) {
        return REFUSE(to, "line %zu is over %d MB long; is a quote left open?", stream->line,
                      LONGEST_RECORD >> 20);
    }
    if (2 * kept >= stream->capacity || stream->capacity < stream->least_capacity) {
        size_t capacity = 2 * stream->capacity;
        capacity = capacity > stream->least_capacity ? capacity : stream->least_capacity;
        char *grown = realloc(stream->buffer, capacity + 1 + RECORD_PADDING);
        if (!grown) {
            return NO_MEMORY(to);
        }
        stream->buffer = grown;
        stream->capacity = capacity;
    }
    memmove(stream->buffer, stream->buffer + stream->start, kept);
    stream->offset += stream->start;
    stream->start = 0;
    stream->end = kept + fread(stream->buffer + kept, 1, stream->capacity - kept, stream->file);
    stream->drained = stream->end < stream->capacity;
    memset(stream->buffer + stream->end, 0, 1 + RECORD_PADDING);
    return !ferror(stream->file) || REFUSE(to, "%s", strerror(errno));
}

bool records_open(record_stream *stream, const report *to) {
    *stream = (record_stream){.line = 1, .least_capacity = FIRST_CAPACITY};
    stream->file = strcmp(to->path, "-") == 0 ? stdin : fopen(to->path, "rbe");
    if (!stream->file) {
        return REFUSE(to, "%s", strerror(errno));
    }
    struct stat status;
    if (fstat(fileno(stream->file), &status) == 0 && S_ISREG(status.st_mode)) {
        stream->size = (size_t)status.st_size;
    }
    if (!refill(stream, to) || !format_check_text(stream->buffer, stream->end, to)) {
        return false;
    }
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(stream->buffer, byte_order_mark, strlen(byte_order_mark)) == 0) {
        stream->start = strlen(byte_order_mark);
    }
    return true;
}

double records_progress(const record_stream *stream) {
    return stream->size ? (double)(stream->offset + stream->start) / (double)stream->size : 0;
}

void records_close(record_stream *stream) {
    if (stream->file && stream->file != stdin) {
        (void)fclose(stream->file);
    }
    free(stream->buffer);
    *stream = (record_stream){0};
}

typedef struct {
    char *stop;
    size_t inner_lines;
    bool in_quotes;
} record_end;

/* A quote opens only at the start of a field, so 5" is plain text, and a doubled quote closes and
 * opens again. Zero bytes, which pad fixed-width exports, become spaces. */
static record_end find_end(char *start, const char *end) {
    record_end found = {.stop = start};
    const char *closed = NULL;
    for (;; found.stop++) {
        char *at = found.stop += strcspn(found.stop, "\n\r\"");
        if (at == end || (*at != '"' && *at && !found.in_quotes)) {
            return found;
        }
        if (*at == '\0') {
            *at = ' ';
        } else if (*at != '"') {
            found.inner_lines += *at == '\n';
        } else if (found.in_quotes) {
            found.in_quotes = false;
            closed = at;
        } else if (*start != '#') {
            found.in_quotes = at == start || at - 1 == closed || strchr(",;|\t ", at[-1]);
        }
    }
}

static bool next_line(record_stream *stream, record *out, const report *to) {
    record_end found;
    for (;;) {
        const char *end = stream->buffer + stream->end;
        found = find_end(stream->buffer + stream->start, end);
        /* One byte more shows whether a line feed follows a carriage return. */
        if (stream->drained || found.stop + 1 < end) {
            break;
        }
        if (!refill(stream, to)) {
            return false;
        }
    }
    if (found.in_quotes) {
        return REFUSE(to,
                      "a quote on line %zu is never closed; close it, or if the file is "
                      "truncated, copy it again",
                      stream->line);
    }
    char *text = stream->buffer + stream->start;
    *out = (record){text, (size_t)(found.stop - text), stream->line, *found.stop == '\0'};
    stream->start += out->length + !out->unfinished + (strncmp(found.stop, "\r\n", 2) == 0);
    stream->line += found.inner_lines + 1;
    *found.stop = '\0';
    return true;
}

static bool is_blank(const char *text) {
    while (*text == ' ' || *text == '\t' || *text == ',' || *text == ';') {
        text++;
    }
    return *text == '\0';
}

bool records_next(record_stream *stream, record *out, const report *to) {
    while (!stream->drained || stream->start < stream->end) {
        if (!next_line(stream, out, to)) {
            return false;
        }
        if (!is_blank(out->text)) {
            return true;
        }
    }
    *out = (record){0};
    return true;
}

static bool is_padding(char c, char separator) {
    return c == ' ' || (c == '\t' && separator != '\t');
}

static char *skip_padding(char *at, char separator) {
    while (is_padding(*at, separator)) {
        at++;
    }
    return at;
}

/* Moves the quoted text down to `*out`, and returns what follows the closing quote. */
static char *unquote(char *at, char **out) {
    for (at++; *at; at++) {
        if (*at == '"' && *++at != '"') {
            break;
        }
        *(*out)++ = *at;
    }
    return at;
}

char *field_next(char **at, char separator) {
    char *field = skip_padding(*at, separator);
    char *out = field;
    char *in = *field == '"' ? unquote(field, &out) : field;
    bool spaced = separator == RUNS_OF_SPACES;
    while (*in && *in != separator && !(spaced && *in == '\t')) {
        *out++ = *in++;
    }
    if (spaced) {
        in = skip_padding(in, separator);
    }
    *at = *in ? in + !spaced : NULL;
    while (out > field && is_padding(out[-1], '\0')) {
        out--;
    }
    *out = '\0';
    return skip_padding(field, '\0');
}

bool fields_split(const char *text, char separator, field_list *out, const report *to) {
    size_t most = 1;
    for (const char *c = text; *c; c++) {
        most += *c == separator || *c == '\t';
    }
    char *copy = strdup(text);
    *out = (field_list){.words = (char **)calloc(most, sizeof(char *))};
    bool done = copy && out->words;
    for (char *at = copy; done && at;) {
        done = (out->words[out->count++] = jampa_clean_word(field_next(&at, separator))) != NULL;
    }
    free(copy);
    if (!done) {
        words_free(out->words, out->count);
        *out = (field_list){0};
    }
    return done || NO_MEMORY(to);
}
