/* Which columns of two tables identify the same rows. */
#include "number.h"
#include "table.h"
#include "words.h"

#include <strings.h>

static bool is_list_column(const table *file, size_t column) {
    return column == file->word_columns[0];
}

static size_t find_namesake(const table *features, const table *list, size_t column) {
    if (is_list_column(list, column) || table_heading(list, column) == JAMPA_HEADING_UNNAMED) {
        return NO_COLUMN;
    }
    for (size_t other = 0; other < features->width; other++) {
        if (strcasecmp(features->names[other], list->names[column]) == 0) {
            return other;
        }
    }
    return NO_COLUMN;
}

static void add_column(row_ids *ids, size_t column, id_kind kind) {
    ids->columns[ids->count++] = column;
    ids->kind = kind;
}

/* A first column such as "sample" is an id if it holds words, or is all there is besides. */
static bool leads_as_id(const table *list, size_t column, bool *leads, const report *to) {
    field_list row = {0};
    bool done = list->sampled < 2 ||
                fields_split(list->sample[list->first_data].text, list->separator, &row, to);
    *leads = list->width == column + 2 ||
             (column < row.count && !parse_number(row.words[column], '.', &(double){0}) &&
              !parse_number(row.words[column], ',', &(double){0}));
    words_free(row.words, row.count);
    return done;
}

static bool find_shared(const table *features, const table *list, row_ids *ours, row_ids *theirs,
                        const report *to) {
    for (size_t column = 0; column < list->width && ours->count < MOST_ID_COLUMNS; column++) {
        size_t other = table_heading(list, column) == JAMPA_HEADING_PLAIN
                           ? NO_COLUMN
                           : find_namesake(features, list, column);
        if (other != NO_COLUMN) {
            add_column(ours, other, IDS_SHARED);
            add_column(theirs, column, IDS_SHARED);
        }
    }
    size_t first = list->width > 1 && table_heading(list, 0) == JAMPA_HEADING_UNNAMED;
    size_t other = ours->count ? NO_COLUMN : find_namesake(features, list, first);
    bool leads = false;
    bool done = other == NO_COLUMN || leads_as_id(list, first, &leads, to);
    if (leads) {
        add_column(ours, other, IDS_SHARED);
        add_column(theirs, first, IDS_SHARED);
    }
    return done;
}

static void find_own(const table *file, row_ids *ids) {
    for (size_t column = 0; column < file->width; column++) {
        jampa_heading heading = table_heading(file, column);
        if (heading != JAMPA_HEADING_PLAIN && !is_list_column(file, column) &&
            (heading != JAMPA_HEADING_UNNAMED || column == 0)) {
            add_column(ids, column, heading == JAMPA_HEADING_UNNAMED ? IDS_UNNAMED : IDS_NAMED);
            return;
        }
    }
    if (file->width > 1 && !is_list_column(file, 0)) {
        add_column(ids, 0, IDS_GUESSED);
    }
}

bool table_pair_ids(table *features, size_t which, table *list, const report *to) {
    row_ids *ours = &features->ids[which], *theirs = &list->ids[0];
    if (features->names && list->names && !find_shared(features, list, ours, theirs, to)) {
        return false;
    }
    if (theirs->count == 0) {
        find_own(list, theirs);
    }
    if (theirs->count > 0 && ours->count == 0) {
        find_own(features, ours);
    }
    return true;
}
