/* The fast way through a table: rows like those before, read where they lie in the buffer.
 *
 * It stops before any other row and refuses nothing, so table_rows.c alone says what a file means.
 */
#ifndef CLI_READ_PLAIN_ROWS_H
#define CLI_READ_PLAIN_ROWS_H

#include "table.h"

typedef enum {
    CELL_NUMBER,
    CELL_WORD,  /* a label or a group */
    CELL_TEXT,  /* in a column that has had text and no number */
    CELL_BLANK, /* in one that has had neither */
} cell_kind;

typedef struct {
    const table *file;
    const cell_kind *kinds; /* of each column */
    char mark;
    bool has_mark; /* out: some number had it */

    /* These move on with each row. */
    const char *at; /* in the file's buffer */
    size_t row, line;

    size_t end_row;
    word_column *words; /* WORD_COLUMNS of each */
    row_ids *ids;
} plain_run;

/* False if there is no memory. */
bool read_plain_rows(plain_run *run);

/* The same with the buffer's lines shared among threads, for a table with no ids to gather. */
bool share_plain_rows(plain_run *run, int threads);

#endif
