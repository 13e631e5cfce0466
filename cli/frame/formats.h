/* How each format spells a table. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "frame/table.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    column columns[MAX_COLUMNS];
    size_t width;
    size_t rows_written;
    bool more_to_come;
    size_t widths[MAX_COLUMNS]; /* of the columns of an aligned table */
} sheet;

typedef struct {
    /* Writes `count` rows of `width` cells. False if memory ran out. */
    bool (*rows)(sheet *out, const cell *cells, size_t count);
    void (*end)(sheet *out); /* may be null */
} format_writer;

extern const format_writer aligned_writer, csv_writer, json_writer;

#endif
