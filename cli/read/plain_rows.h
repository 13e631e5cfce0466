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
    cell_kind *kinds; /* of each column */
    char mark;
    bool has_mark; /* out: some number had it */
} row_pattern;

/* Adds rows until the table has `most`. False if there is no memory. */
bool take_plain_rows(table *file, row_pattern *pattern, size_t most);

#endif
