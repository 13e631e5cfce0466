/* Cutting text into records and fields, as in CSV. */
#ifndef CLI_READ_RECORDS_H
#define CLI_READ_RECORDS_H

#include "../file.h"

enum { RUNS_OF_SPACES = ' ', WHOLE_LINE = '\n' }; /* as separators */

/* Trimmed, and without its quotes. */
typedef struct {
    const char *start, *end;
    bool is_quoted; /* so any quotes inside are doubled */
} field;

typedef struct {
    const char *at;
    size_t line;
} place;

typedef struct {
    data_file *file;
    const char *end;
    char separator;
    place next, start; /* of the coming record, and of the current one */
    size_t count, capacity;
    field *fields;
    size_t comments; /* lines that were passed over */
} record_reader;

/* The start of the line after the one that `at` is in, or else `end`. */
const char *next_line(const char *at, const char *end);

bool is_comment(const char *line);

/* Passes over blank lines and comments. False at the end of the text. */
bool next_record(record_reader *reader);

/* The count of the record's fields, up to the last that is not empty. */
size_t record_extent(const record_reader *reader);

/* A new string. */
char *field_text(data_file *file, field cell);

#endif
