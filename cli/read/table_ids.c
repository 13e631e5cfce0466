/* Which columns of two tables identify the same rows, as far as their first rows show. */
#include "number.h"
#include "table.h"
#include "words.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const table *file;
    size_t rows;
    field_list fields[SAMPLED_RECORDS];
} head;

static bool open_head(head *top, const report *to) {
    const table *file = top->file;
    bool done = true;
    for (size_t i = file->first_data; done && i < file->sampled; i++) {
        done = fields_split(file->sample[i].text, file->separator, &top->fields[top->rows++], to);
    }
    return done;
}

static void close_head(head *top) {
    for (size_t row = 0; row < top->rows; row++) {
        words_free(top->fields[row].words, top->fields[row].count);
    }
}

static const char *cell_at(const head *top, size_t row, size_t column) {
    return column < top->fields[row].count ? top->fields[row].words[column] : "";
}

/* NaN for text. */
static double number_at(const head *top, size_t row, size_t column) {
    double value;
    return parse_either_mark(cell_at(top, row, column), &value) ? value : NAN;
}

/* Labels are no ids, and nor are measurements, which two files may round differently. */
static bool could_identify(const head *top, size_t column) {
    bool has_fraction = false;
    for (size_t row = 0; row < top->rows; row++) {
        has_fraction |= fabs(fmod(number_at(top, row, column), 1)) > 0;
    }
    jampa_heading heading = table_heading(top->file, column);
    return column != top->file->word_columns[0] &&
           (!has_fraction || heading == JAMPA_HEADING_INDEX || heading == JAMPA_HEADING_ID);
}

static size_t find_namesake(const table *features, const table *list, size_t column) {
    if (column == list->word_columns[0] || table_heading(list, column) == JAMPA_HEADING_UNNAMED) {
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

/* Those that are named as ids, or failing that the first, such as "sample". */
static void find_shared(const table *features, const head *list, row_ids *ours, row_ids *theirs) {
    size_t namesakes = 0, first = NO_COLUMN;
    for (size_t column = 0; column < list->file->width && ours->count < MOST_ID_COLUMNS; column++) {
        size_t other = find_namesake(features, list->file, column);
        namesakes += other != NO_COLUMN;
        if (other == NO_COLUMN || !could_identify(list, column)) {
            continue;
        }
        first = first == NO_COLUMN ? column : first;
        if (table_heading(list->file, column) != JAMPA_HEADING_PLAIN) {
            add_column(ours, other, IDS_SHARED);
            add_column(theirs, column, IDS_SHARED);
        }
    }
    if (ours->count == 0 && first != NO_COLUMN) {
        add_column(ours, find_namesake(features, list->file, first), IDS_SHARED);
        add_column(theirs, first, IDS_SHARED);
        ours->is_only_link = namesakes == 1;
    }
}

/* A subject's id does not tell its rows apart, and an index that was kept from a frame does. */
static bool needs_index_too(const head *list, const row_ids *ids) {
    bool repeats = false, counts = true;
    for (size_t row = 1; row < list->rows; row++) {
        bool same = true;
        for (size_t i = 0; i < ids->count; i++) {
            same &= strcmp(cell_at(list, row, ids->columns[i]),
                           cell_at(list, row - 1, ids->columns[i])) == 0;
        }
        repeats |= same;
        counts &= number_at(list, row, 0) == number_at(list, row - 1, 0) + 1;
    }
    return repeats && !counts && table_heading(list->file, 0) == JAMPA_HEADING_UNNAMED;
}

static void find_own(const head *top, row_ids *ids) {
    size_t words = NO_COLUMN;
    for (size_t column = 0; column < top->file->width; column++) {
        jampa_heading heading = table_heading(top->file, column);
        if (heading != JAMPA_HEADING_PLAIN && (heading != JAMPA_HEADING_UNNAMED || column == 0) &&
            could_identify(top, column)) {
            add_column(ids, column, heading == JAMPA_HEADING_UNNAMED ? IDS_UNNAMED : IDS_NAMED);
            return;
        }
        if (words == NO_COLUMN && top->rows > 0 && isnan(number_at(top, 0, column)) &&
            could_identify(top, column)) {
            words = column;
        }
    }
    if (top->file->width > 1 && (words != NO_COLUMN || could_identify(top, 0))) {
        add_column(ids, words != NO_COLUMN ? words : 0, IDS_GUESSED);
    }
}

static void pair(const head *features, const head *list, row_ids *ours, row_ids *theirs) {
    if (features->file->names && list->file->names) {
        find_shared(features->file, list, ours, theirs);
    }
    if (ours->count > 0 && ours->count < MOST_ID_COLUMNS && needs_index_too(list, theirs) &&
        table_heading(features->file, 0) == JAMPA_HEADING_UNNAMED) {
        add_column(ours, 0, IDS_SHARED);
        add_column(theirs, 0, IDS_SHARED);
        ours->is_only_link = false;
    }
    if (theirs->count == 0) {
        find_own(list, theirs);
    }
    if (theirs->count > 0 && ours->count == 0) {
        find_own(features, ours);
    }
}

bool table_pair_ids(table *features, size_t which, table *list, const report *to) {
    head ours = {.file = features}, theirs = {.file = list};
    bool done = open_head(&ours, to) && open_head(&theirs, to);
    if (done) {
        pair(&ours, &theirs, &features->ids[which], &list->ids[0]);
    }
    close_head(&ours);
    close_head(&theirs);
    return done;
}
