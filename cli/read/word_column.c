#include "word_column.h"

#include <stdlib.h>

bool word_column_reserve(word_column *column, size_t rows) {
    bool done = GROW(column->spelling_of_row, rows);
    column->capacity = done ? rows : column->capacity;
    return done;
}

static inline int32_t find_spelling(word_column *column, const char *text, size_t length,
                                    size_t line) {
    size_t known = column->seen.count;
    size_t room = column->seen.capacity;
    int32_t spelling = spellings_add(&column->seen, text, length);
    if (column->seen.capacity > room && !GROW(column->first_lines, column->seen.capacity)) {
        return NO_SPELLING;
    }
    if (column->seen.count > known) {
        column->first_lines[spelling] = line;
    }
    return spelling;
}

static inline bool make_room(word_column *column, size_t more) {
    return column->rows + more <= column->capacity ||
           word_column_reserve(column, column->rows + column->rows / 2 + more);
}

bool word_column_add(word_column *column, const char *text, size_t length, size_t line) {
    int32_t spelling = find_spelling(column, text, length, line);
    if (spelling == NO_SPELLING || !make_room(column, 1)) {
        return false;
    }
    column->spelling_of_row[column->rows++] = spelling;
    return true;
}

bool word_column_append(word_column *column, const word_column *more) {
    int32_t *places = NULL;
    bool done = GROW(places, more->seen.count) && make_room(column, more->rows);
    for (size_t i = 0; done && i < more->seen.count; i++) {
        places[i] =
            find_spelling(column, more->seen.texts[i], more->seen.sizes[i], more->first_lines[i]);
        done = places[i] != NO_SPELLING;
    }
    for (size_t row = 0; done && row < more->rows; row++) {
        column->spelling_of_row[column->rows++] = places[more->spelling_of_row[row]];
    }
    free(places);
    return done;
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
