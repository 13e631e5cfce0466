/* Rows, written as a table, CSV or JSON. Fill a row's cells by key, then end it. A cell left
 * unset, or set to NaN, is unknown; a key that is not a column is passed over. A failure to write
 * sticks, and table_flush() and table_finish() report it. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <jampa/common.h>

enum { MAX_COLUMNS = 40 };

typedef struct {
    const char *key;
    const char *help;
    const char *label; /* on an axis, in gnuplot's markup ("α_c"); the key if null */
} column;

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_BY_ENDING } table_format;

typedef enum {
    CELL_UNSET,
    CELL_UNKNOWN,
    CELL_EXACT,
    CELL_ESTIMATE,
    CELL_SAMPLED,
    CELL_ERROR,
    CELL_INTEGER,
    CELL_BOOL,
    CELL_TEXT
} cell_kind;

typedef struct {
    cell_kind kind;
    double number, error;
    char *text;
} cell;

typedef struct table table;

/* Settles FORMAT_BY_ENDING, or complains. */
jampa_status table_format_for(const char *path, table_format *format);

/* `columns` ends with {0}, and is copied. A null path is standard output. */
jampa_status table_create(table **rows, const char *path, table_format format,
                          const column *columns);

/* A number with no error, such as an input. A table shows all of it. */
void put_exact(table *rows, const char *key, double value);
/* A table shows the digits that an absolute or standard error leaves sure. */
void put_estimate(table *rows, const char *key, double value, double error);
/* The same for a mean of samples, with its standard error. */
void put_sampled(table *rows, const char *key, double value, double std_error);
/* The error itself. A table shows two digits. */
void put_error(table *rows, const char *key, double error);
void put_integer(table *rows, const char *key, long long value);
void put_bool(table *rows, const char *key, bool value);
/* Any bytes: they are copied, and stay text in a terminal, a spreadsheet and a plot. */
void put_text(table *rows, const char *key, const char *text);
void table_end_row(table *rows);

/* A paragraph under the rows so far. CSV and JSON leave it out. */
void table_remark(table *rows, const char *text);

/* Writes out the ended rows. Stop the work if it fails. */
jampa_status table_flush(table *rows, bool more_to_come);

/* Takes the status of the work, and returns the worse of it and its own. Without a result, a file
 * stays PATH.partial if it has rows, and is removed if not. `rows` may be null. */
jampa_status table_finish(table *rows, jampa_status status);

/* The current row's cell and its column, or null. */
const cell *table_cell(const table *rows, const char *key);
const column *table_column(const table *rows, const char *key);
/* That cell's number, or NaN. */
double table_number(const table *rows, const char *key);

/* Whether the reader of the rows has gone, as `head` does. */
bool table_reader_left(const table *rows);

#endif
