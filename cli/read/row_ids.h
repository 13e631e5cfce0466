/* The columns that identify a table's rows, so that another file's rows can be matched to them. */
#ifndef CLI_READ_ROW_IDS_H
#define CLI_READ_ROW_IDS_H

#include "records.h"
#include "word_column.h"

enum { MOST_ID_COLUMNS = 4 };

typedef enum {
    IDS_SHARED,  /* both files have columns of these names */
    IDS_UNNAMED, /* an index from pandas or R */
    IDS_NAMED,   /* as an id, but not as in the other file */
    IDS_GUESSED  /* the first column of words, or else the first */
} id_kind;

/* Start it as {0}, which stands for no ids. */
typedef struct {
    size_t count;
    size_t columns[MOST_ID_COLUMNS];
    id_kind kind;
    bool is_only_link;  /* the two files have no other column in common */
    word_column values; /* a row's cells, with commas between */
} row_ids;

/* Adds a row's id, and leaves the line as it is. False if there is no memory. */
bool row_ids_add(row_ids *ids, const record *line, char separator);

/* Brings the `list` of labels or groups into the order of the features' rows, where the ids show
 * how. Refuses ids that disagree in any other way. */
bool row_ids_match(const row_ids *of_features, row_ids *of_list, array *list, const report *to);

#endif
