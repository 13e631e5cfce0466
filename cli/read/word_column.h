/* A text file's column of words, gathered a row at a time. */
#ifndef CLI_READ_WORD_COLUMN_H
#define CLI_READ_WORD_COLUMN_H

#include "array.h"
#include "spellings.h"

/* Start it as {0}. */
typedef struct {
    spellings seen;
    size_t rows, capacity;
    int32_t *spelling_of_row;
    size_t *first_lines; /* of each spelling */
} word_column;

/* These are false if there is no memory. */
bool word_column_reserve(word_column *column, size_t rows);
bool word_column_add(word_column *column, const char *text, size_t length, size_t line);
bool word_column_append(word_column *column, const word_column *more);

/* Moves the words out, and leaves the column empty. */
array word_column_take(word_column *column);
void word_column_free(word_column *column);

#endif
