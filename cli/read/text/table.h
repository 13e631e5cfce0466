/* A table of text, in the steps that read it. */
#ifndef CLI_READ_TABLE_H
#define CLI_READ_TABLE_H

#include "../word_list.h"
#include "cells.h"

typedef struct {
    bool is_text;
    bool may_group; /* its thousands are separated by the other mark */
    size_t slot;    /* among the numbers of a row, or among its words */
    word_list words;
} text_column;

/* From this row on, the rows are on lines that follow one another. */
typedef struct {
    size_t row, line;
} line_mark;

typedef struct {
    data_file *file;
    record_reader reader;
    place first, body; /* the first record, which may be the header, and the one after it */
    place comment;     /* the last one above those, where NumPy puts a header; or zeros */
    size_t title_lines;
    size_t width;
    bool has_row_names; /* which R leaves out of the header */
    char mark;
    bool is_in_doubt; /* the sample did not show which mark is decimal */
    text_column *columns;

    size_t number_count, word_count; /* in a row */
    size_t rows, capacity;           /* with the first record, for which room is kept */
    size_t first_row;                /* 0 if that record is a row, and otherwise 1 */
    bool has_gap;                    /* or an infinity, among the numbers */
    double *numbers;
    int32_t *indices;
    size_t mark_count;
    line_mark *marks;
} text_table;

static inline double *number_at(const text_table *table, size_t row, size_t column) {
    return &table->numbers[row * table->number_count + table->columns[column].slot];
}

static inline int32_t *index_at(const text_table *table, size_t row, size_t column) {
    return &table->indices[row * table->word_count + table->columns[column].slot];
}

static inline const char *word_at(const text_table *table, size_t row, size_t column) {
    return table->columns[column].words.words[*index_at(table, row, column)];
}

/* The first lines give an outline, and are a sample of the columns' types. */
enum { SAMPLED_RECORDS = 64, SAMPLED_BYTES = 1 << 15 };

static inline bool is_in_sample(const record_reader *reader, place from, size_t records) {
    return records < SAMPLED_RECORDS && (records < 3 || reader->next.at - from.at < SAMPLED_BYTES);
}

/* Finds the separator, the title, the first record and the width. */
void find_outline(text_table *table);

/* Finds the decimal mark and the columns of text, from the sample or from the whole body. */
void survey_columns(text_table *table, bool is_whole);

/* Reads the next record, and refuses one that does not have the table's width. */
bool next_row(text_table *table);

/* Reads the body. It stops early, and returns false, at a cell that the survey did not foresee. */
bool read_rows(text_table *table);

/* Stores the reader's record. False if a cell does not fit its column. */
bool store_record(text_table *table, size_t row);

/* What the first record is, once the body has been read. The reader holds that record. */
jampa_source_kind judge_first_record(text_table *table);

#endif
