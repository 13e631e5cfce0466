#include "word_column.h"

#include <stdlib.h>

bool word_column_add(word_column *column, const char *text, size_t length, size_t line) {
    if (column->rows == column->capacity) {
        column->capacity += column->capacity / 2 + 4;
        if (!GROW(column->spelling_of_row, column->capacity)) {
            return false;
        }
    }
    size_t known = column->seen.count;
    size_t room = column->seen.capacity;
    int32_t spelling = spellings_add(&column->seen, text, length);
    if (spelling == NO_SPELLING ||
        (column->seen.capacity > room && !GROW(column->first_lines, column->seen.capacity))) {
        return false;
    }
    if (column->seen.count > known) {
        column->first_lines[spelling] = line;
    }
    column->spelling_of_row[column->rows++] = spelling;
    return true;
}

array word_column_take(word_column *column) {
    array words = {.rows = column->rows,
                   .columns = 1,
                   .from_text = true,
                   .words = column->seen.texts,
                   .spelling_count = column->seen.count,
                   .spelling_of_row = column->spelling_of_row,
                   .first_lines = column->first_lines};
    column->seen.texts = NULL;
    spellings_free(&column->seen);
    *column = (word_column){0};
    return words;
}

void word_column_free(word_column *column) {
    array words = word_column_take(column);
    array_free(&words);
}
