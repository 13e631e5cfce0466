#include "row_ids.h"

#include "number.h"

#include <jampa/table.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Numbers go by value, since pandas writes 7 as 7.0 in a column that once had a gap. */
static bool append_cell(char **id, size_t *length, const char *text) {
    char numeral[24];
    double value;
    if (parse_number(text, '.', &value) && fabs(value) < LAST_EXACT_INTEGER &&
        value == floor(value)) {
        (void)snprintf(numeral, sizeof numeral, "%lld", (long long)value);
        text = numeral;
    }
    char *clean = jampa_clean_word(text);
    char *longer = clean ? realloc(*id, *length + strlen(clean) + 1) : NULL;
    if (longer) {
        *id = longer;
        *length = (size_t)(stpcpy(longer + *length, clean) - longer);
        longer[(*length)++] = ',';
    }
    free(clean);
    return longer != NULL;
}

bool row_ids_add(row_ids *ids, const record *line, char separator) {
    char *copy = strndup(line->text, line->length);
    const char *cells[MOST_ID_COLUMNS] = {0};
    size_t found = 0;
    char *at = copy;
    for (size_t column = 0; at && found < ids->count; column++) {
        const char *text = field_next(&at, separator);
        for (size_t i = 0; i < ids->count; i++) {
            cells[i] = ids->columns[i] == column ? text : cells[i];
            found += ids->columns[i] == column;
        }
    }
    char *text = NULL;
    size_t length = 0;
    bool done = copy != NULL;
    for (size_t i = 0; done && i < ids->count; i++) {
        done = append_cell(&text, &length, cells[i] ? cells[i] : "");
    }
    done = done && word_column_add(&ids->values, text, length - 1, line->line);
    free(text);
    free(copy);
    return done;
}

static const char *id_at(const row_ids *ids, size_t row) {
    return ids->values.seen.texts[ids->values.spelling_of_row[row]];
}

static bool counts_rows(const row_ids *ids) {
    double first = strcmp(id_at(ids, 0), "1") == 0;
    bool counts = true;
    for (size_t row = 0; counts && row < ids->values.rows; row++) {
        double value;
        counts = parse_number(id_at(ids, row), '.', &value) && value == first + (double)row;
    }
    return counts;
}

typedef struct {
    const row_ids *features, *list;
    int32_t *in_list; /* for each row of features: its id's number in the list, if below `known` */
    size_t known;     /* ids in the list */
    size_t found;     /* rows of features whose id is there */
    size_t first_clash; /* the first row with two ids, or the end of the shorter file */
} comparison;

static bool compare(comparison *both, spellings *listed) {
    const word_column *ours = &both->features->values, *theirs = &both->list->values;
    for (size_t row = 0; row < ours->rows; row++) {
        const char *id = id_at(both->features, row);
        int32_t number = both->in_list[row] = spellings_add(listed, id, strlen(id));
        if (number == NO_SPELLING) {
            return false;
        }
        both->found += (size_t)number < both->known;
        both->first_clash += both->first_clash == row && row < theirs->rows &&
                             number == theirs->spelling_of_row[row];
    }
    return true;
}

typedef enum { BY_POSITION, BY_ID, UNSURE } matching;

/* A column that just counts the rows may have been made up in saving, and so proves no order. */
static matching choose_matching(const comparison *both) {
    const row_ids *ours = both->features, *theirs = both->list;
    bool same_length = ours->values.rows == theirs->values.rows;
    if (same_length && both->first_clash == ours->values.rows) {
        return BY_POSITION;
    }
    if (ours->kind == IDS_SHARED) {
        return BY_ID;
    }
    int counters = counts_rows(ours) + counts_rows(theirs);
    if (ours->kind == IDS_UNNAMED && theirs->kind == IDS_UNNAMED && counters < 2) {
        return counters == 0 ? BY_ID : both->found > 0 ? UNSURE : BY_POSITION;
    }
    bool all_found = both->found == ours->values.rows;
    if (all_found && !parse_number(id_at(ours, 0), '.', &(double){0})) {
        return BY_ID; /* words do not agree by chance */
    }
    if (counters == 2 || ours->values.seen.count < ours->values.rows ||
        both->known < theirs->values.rows) {
        return BY_POSITION;
    }
    bool is_weak = counters > 0 || ours->kind == IDS_GUESSED || theirs->kind == IDS_GUESSED;
    return is_weak && !all_found ? BY_POSITION : UNSURE;
}

static bool refuse_unsure(const comparison *both, const report *to) {
    size_t row = both->first_clash;
    if (row == both->features->values.rows || row == both->list->values.rows) {
        return true; /* one is cut short, which their lengths will show */
    }
    return REFUSE(to,
                  "the ids disagree: row %zu is '%.40s' here, and '%.40s' among the features; to "
                  "match rows by id, give both columns one name, or to match them by position, "
                  "save this file without its ids",
                  row + 1, id_at(both->list, row), id_at(both->features, row));
}

/* Sets each id's word, from 1. */
static bool look_up_words(const comparison *both, const array *list, int32_t *words,
                          const report *to) {
    for (size_t row = 0; row < list->rows; row++) {
        int32_t *word = &words[both->list->values.spelling_of_row[row]];
        if (*word && *word != list->spelling_of_row[row] + 1) {
            return REFUSE(to,
                          "the id '%.40s' has both '%.40s' and '%.40s', and the features' rows "
                          "are not in this order; give each row an id of its own",
                          id_at(both->list, row), list->words[*word - 1],
                          list->words[list->spelling_of_row[row]]);
        }
        *word = list->spelling_of_row[row] + 1;
    }
    return true;
}

static bool join(comparison *both, array *list, const report *to) {
    const word_column *ours = &both->features->values;
    int32_t *words = calloc(both->known, sizeof *words);
    bool done = (words || NO_MEMORY(to)) && look_up_words(both, list, words, to);
    for (size_t row = 0; done && row < ours->rows; row++) {
        done = (size_t)both->in_list[row] < both->known ||
               REFUSE(to,
                      "the id '%.40s', on line %zu of the features, is not in this file; add it, "
                      "or delete that row",
                      id_at(both->features, row), ours->first_lines[ours->spelling_of_row[row]]);
        both->in_list[row] = done ? words[both->in_list[row]] - 1 : 0;
    }
    free(words);
    if (done) {
        report_note(to, "matched to the features' rows by id");
        free(list->spelling_of_row);
        list->spelling_of_row = both->in_list;
        list->rows = ours->rows;
        both->in_list = NULL;
    }
    return done;
}

bool row_ids_match(const row_ids *of_features, row_ids *of_list, array *list, const report *to) {
    if (of_features->count == 0 || of_list->count == 0) {
        return true;
    }
    comparison both = {of_features, of_list, .known = of_list->values.seen.count};
    bool done =
        (GROW(both.in_list, of_features->values.rows) && compare(&both, &of_list->values.seen)) ||
        NO_MEMORY(to);
    matching way = done ? choose_matching(&both) : BY_POSITION;
    if (way != BY_POSITION) {
        done = way == BY_ID ? join(&both, list, to) : refuse_unsure(&both, to);
    }
    free(both.in_list);
    return done;
}
