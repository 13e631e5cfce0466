/* Delimited text: a stream cut into records, and a record cut into fields.
 *
 * libcsv is not used because it cannot split on runs of spaces. */
#ifndef CLI_READ_RECORDS_H
#define CLI_READ_RECORDS_H

#include "problem.h"

#include <stdio.h>

/* One line, or more inside quotes. It ends with a zero, and NUMBER_PADDING bytes follow. */
typedef struct {
    char *text; /* null at the end of the file */
    size_t length;
    size_t line;
    bool unfinished; /* the file ended with no line break */
} record;

enum { RECORD_PADDING = 64 };

typedef struct {
    FILE *file;
    char *buffer; /* RECORD_PADDING zeros follow its end */
    size_t capacity, start, end;
    size_t least_capacity; /* from the next refill on */
    size_t line;
    size_t size, offset; /* of the file, or 0 if unknown; and of the buffer in it */
    bool drained;
} record_stream;

bool records_open(record_stream *stream, const report *to);

/* Skips blank lines. The record lasts until the next call. */
bool records_next(record_stream *stream, record *out, const report *to);

/* The share of the file that has been read; 0 if that is not known. */
double records_progress(const record_stream *stream);
void records_close(record_stream *stream);

enum { RUNS_OF_SPACES = ' ', WHOLE_LINE = '\n' };

/* Cuts the next field off `*at` in place, unquoted and trimmed. After the last, `*at` is null. */
char *field_next(char **at, char separator);

typedef struct {
    size_t count;
    char **words; /* as jampa_clean_word() leaves them */
} field_list;

/* Splits a copy of the text. Free the list with words_free. */
bool fields_split(const char *text, char separator, field_list *out, const report *to);

#endif
