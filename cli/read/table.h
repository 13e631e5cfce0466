/* A text file as a table: first its layout, then its rows, then the columns that are features. */
#ifndef CLI_READ_TABLE_H
#define CLI_READ_TABLE_H

#include "row_ids.h"

#include <jampa/table.h>

enum { SAMPLED_RECORDS = 12, WORD_COLUMNS = 2 };

#define NO_COLUMN SIZE_MAX

/* The first cell of some kind in a column; `line` is 0 if there is none. */
typedef struct {
    size_t line;
    char *text;
} example;

typedef struct {
    size_t numbers;        /* how many cells are numbers */
    example missing, text; /* and the others */
} column_summary;

typedef struct {
    record_stream stream;
    record sample[SAMPLED_RECORDS]; /* read ahead, to find the layout */
    size_t sampled, first_data;
    char separator;
    size_t width;
    char **names;       /* null without a header */
    size_t header_line; /* or the first line, without a header */
    bool numeric_header;

    size_t word_columns[WORD_COLUMNS]; /* labels and groups are kept as text */
    word_column words[WORD_COLUMNS];
    row_ids ids[WORD_COLUMNS]; /* for labels and groups that are in another file */
    array cells;               /* the other columns; what is not a number is 0 */
    column_summary *summaries;
    bool unfinished; /* the last row has no line break */
} table;

/* Finds the separator and the header. A column called `label_name`, which may be null, marks the
 * header. With `spaces_split` false, a line that has no other separator is one field. */
bool table_open(table *file, const char *label_name, bool spaces_split, const report *to);

/* For a list of numbers: skips a first line 0 that is a header, or refuses one that may be. */
bool table_settle_lone_zero(table *file, const report *to);

/* Chooses the columns for `ids[which]` of the features and `ids[0]` of a list of labels or groups.
 */
bool table_pair_ids(table *features, size_t which, table *list, const report *to);

/* Reads every row, with up to `threads`, or every core for 0. Set `word_columns` first. */
bool table_read_rows(table *file, int threads, const report *to);
void table_close(table *file);

/* The column with this name, or number from 1, or "first" or "last"; or else NO_COLUMN. */
size_t table_find_column(const table *file, const char *name);

jampa_heading table_heading(const table *file, size_t column);
name_list table_list_columns(const table *file);

/* Moves the features and their names out of the table, once its rows are read. */
bool table_take_features(table *file, const dataset_request *request, array *features,
                         char ***names, const report *to);

#endif
