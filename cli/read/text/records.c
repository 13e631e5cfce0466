#include "records.h"

#include <string.h>

const char *next_line(const char *at, const char *end) {
    const char *feed = memchr(at, '\n', (size_t)(end - at));
    return feed ? feed + 1 : end;
}

/* A spreadsheet's errors, such as #N/A, are cells. */
bool is_comment(const char *line) {
    if (*line != '#') {
        return false;
    }
    size_t capitals = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(line, "#N/A", 4) != 0 &&
           !(capitals > 2 && (line[1 + capitals] == '!' || line[1 + capitals] == '?'));
}

/* Zero bytes pad fixed-width exports, and DOS ended a file with Ctrl-Z. */
static bool is_padding(char c, char separator) {
    return c == ' ' || c == '\r' || c == '\0' || c == '\x1a' || (c == '\t' && separator != '\t');
}

static const char *skip_padding(const record_reader *reader, const char *at) {
    while (at < reader->end && is_padding(*at, reader->separator)) {
        at++;
    }
    return at;
}

static const char *find_closing_quote(record_reader *reader, const char *at) {
    for (size_t line = reader->next.line; at < reader->end; at++) {
        line += *at == '\n';
        if (*at == '"' && *++at != '"') {
            reader->next.line = line;
            return at - 1;
        }
    }
    REFUSE(reader->file,
           "a quote on line %zu is never closed; close it, or if the file is truncated, copy "
           "it again",
           reader->next.line);
}

/* A quote opens only at the start of a field, so 5" is plain text. Returns the field's end. */
static const char *read_field(record_reader *reader, const char *at, field *cell) {
    const char separator = reader->separator;
    const char *start = skip_padding(reader, at);
    const char *closing = *start == '"' ? find_closing_quote(reader, start + 1) : NULL;
    at = closing ? closing : start;
    while (at < reader->end && *at != separator && *at != '\n' &&
           !(*at == '\t' && separator == RUNS_OF_SPACES)) {
        at++;
    }
    const char *end = at;
    while (end > start && is_padding(end[-1], '\0')) {
        end--;
    }
    *cell = closing && closing + 1 == end ? (field){start + 1, closing, true}
                                          : (field){start, end, false};
    /* A stray quote that pairs with a later one would swallow the rows between them. */
    if (closing && !cell->is_quoted && memchr(start, '\n', (size_t)(closing - start))) {
        REFUSE(reader->file, "a quote on line %zu is never closed; close it", reader->start.line);
    }
    return separator == RUNS_OF_SPACES ? skip_padding(reader, at) : at;
}

bool next_record(record_reader *reader) {
    place *next = &reader->next;
    for (;; next->at = next_line(next->at, reader->end), next->line++) {
        const char *first = skip_padding(reader, next->at);
        if (first >= reader->end) {
            next->at = reader->end;
            return false;
        }
        if (*first != '\n' && !is_comment(next->at)) {
            break;
        }
        reader->comments += *first != '\n';
    }
    reader->start = *next;
    reader->count = 0;
    for (const char *at = next->at;; at += reader->separator != RUNS_OF_SPACES) {
        if (reader->count == reader->capacity) {
            JP_GROW(reader->file, reader->fields, reader->capacity = 2 * reader->capacity + 16);
        }
        at = read_field(reader, at, &reader->fields[reader->count++]);
        if (at >= reader->end || *at == '\n') {
            *next = (place){at + (at < reader->end), next->line + 1};
            return true;
        }
    }
}

size_t record_extent(const record_reader *reader) {
    size_t extent = reader->count;
    while (extent > 0 && reader->fields[extent - 1].start == reader->fields[extent - 1].end) {
        extent--;
    }
    return extent;
}

char *field_text(data_file *file, field cell) {
    char *text = JP_TAKE(file, (size_t)(cell.end - cell.start) + 1, char), *out = text;
    for (const char *at = cell.start; at < cell.end; at += 1 + (cell.is_quoted && *at == '"')) {
        *out++ = (char)(*at ? *at : ' ');
    }
    return text;
}
