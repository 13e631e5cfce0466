/* Which of a table's columns are features. */
#include "table.h"
#include "words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_UNIT = 8 };

size_t table_find_column(const table *file, const char *name) {
    for (int any_case = 0; file->names && any_case < 2; any_case++) {
        for (size_t column = 0; column < file->width; column++) {
            if ((any_case ? strcasecmp : strcmp)(file->names[column], name) == 0) {
                return column;
            }
        }
    }
    if (strcmp(name, "first") == 0 || strcmp(name, "last") == 0) {
        return *name == 'f' ? 0 : file->width - 1;
    }
    size_t number = name[strspn(name, "0123456789")] ? 0 : strtoul(name, NULL, 10);
    return number >= 1 && number <= file->width ? number - 1 : NO_COLUMN;
}

jampa_heading table_heading(const table *file, size_t column) {
    return file->names ? jampa_heading_of(file->names[column]) : JAMPA_HEADING_PLAIN;
}

name_list table_list_columns(const table *file) {
    name_list list = {0};
    for (size_t column = 0; file->names && column < file->width; column++) {
        name_list_add(&list, file->names[column]);
    }
    if (!file->names) {
        (void)snprintf(list.text, sizeof list.text, "numbered 1 to %zu", file->width);
    }
    return list;
}

typedef struct {
    char text[64];
} column_title;

static column_title title_of(const table *file, size_t column) {
    column_title title;
    if (file->names && *file->names[column]) {
        (void)snprintf(title.text, sizeof title.text, "%s", file->names[column]);
    } else {
        (void)snprintf(title.text, sizeof title.text, "column %zu", column + 1);
    }
    return title;
}

static bool mark_item(const table *file, char *item, bool mark, bool *marks, const report *to) {
    size_t first = table_find_column(file, item);
    size_t last = first;
    char *colon = strchr(item, ':');
    if (first == NO_COLUMN && colon) {
        *colon = '\0';
        first = table_find_column(file, item);
        last = table_find_column(file, colon + 1);
        *colon = ':';
    }
    if (first > last || last == NO_COLUMN) {
        return REFUSE(to, "there is no column or range '%.60s'; the columns are %s", item,
                      table_list_columns(file).text);
    }
    for (size_t column = first; column <= last; column++) {
        marks[column] = mark;
    }
    return true;
}

static bool mark_listed(const table *file, const char *list, bool mark, bool *marks,
                        const report *to) {
    field_list items = {0};
    bool done = !list || fields_split(list, ',', &items, to);
    for (size_t i = 0; done && i < items.count; i++) {
        done = mark_item(file, items.words[i], mark, marks, to);
    }
    words_free(items.words, items.count);
    return done;
}

/* A column's place in `cells`, which leaves out the labels and the groups. */
static size_t place_in_cells(const table *file, size_t column) {
    const size_t *words = file->word_columns;
    return column - (words[0] < column) - (words[1] < column && words[1] != words[0]);
}

/* Such as "5 cm", "12%", "$3" or "1 234", but not a date or a name with a digit in it. */
static bool is_dressed_number(const char *text) {
    while (*text && !isalnum((unsigned char)*text)) {
        text++;
    }
    const char *rest = text + strspn(text, "0123456789.,' \xc2\xa0");
    return (isdigit((unsigned char)*text) && !strpbrk(rest, "0123456789") &&
            strlen(rest) <= LONGEST_UNIT) ||
           strcasecmp(text, "inf") == 0;
}

static void drop_wordy(const table *file, bool *chosen, const report *to) {
    name_list wordy = {0};
    for (size_t column = 0; column < file->width; column++) {
        const column_summary *summary = &file->summaries[column];
        if (!chosen[column] || summary->numbers > 0) {
            continue;
        }
        jampa_heading heading = table_heading(file, column);
        if (!summary->text.line && (!file->names || !*file->names[column])) {
            chosen[column] = false;
        } else if ((heading == JAMPA_HEADING_PLAIN || heading == JAMPA_HEADING_R_ROW_NAMES) &&
                   (!summary->text.line || !is_dressed_number(summary->text.text))) {
            name_list_add(&wordy, title_of(file, column).text);
            chosen[column] = false;
        }
    }
    if (wordy.count) {
        report_note(to, "left out for holding no numbers: %s", wordy.text);
    }
}

/* `roles` follows the columns of `cells`. */
static bool find_roles(const table *file, const bool *chosen, jampa_column_role *roles) {
    const char **names = (const char **)calloc(file->width, sizeof *names);
    for (size_t column = 0; names && column < file->width; column++) {
        if (chosen[column]) {
            roles[place_in_cells(file, column)] = JAMPA_COLUMN_FEATURE;
            names[place_in_cells(file, column)] = file->names ? file->names[column] : NULL;
        }
    }
    jampa_table view = {file->cells.rows, file->cells.columns, file->cells.numbers,
                        file->names ? names : NULL};
    bool done = names && jampa_find_indices(&view, roles) == JAMPA_OK;
    free((void *)names);
    return done;
}

/* A column that links each row to its label in another file is an id, whatever its name. */
static bool is_key(const table *file, size_t column) {
    bool found = false;
    for (const row_ids *ids = file->ids; ids < file->ids + WORD_COLUMNS; ids++) {
        found |= ids->is_only_link && ids->columns[0] == column && file->width > 1 &&
                 ids->values.seen.count == ids->values.rows;
    }
    return found;
}

static bool drop_indices(const table *file, bool *chosen, const report *to) {
    jampa_column_role *roles = calloc(file->width, sizeof *roles);
    bool done = (roles && find_roles(file, chosen, roles)) || NO_MEMORY(to);
    name_list indices = {0};
    for (size_t column = 0; done && column < file->width; column++) {
        jampa_column_role role =
            chosen[column] ? roles[place_in_cells(file, column)] : JAMPA_COLUMN_UNUSED;
        role = chosen[column] && is_key(file, column) ? JAMPA_COLUMN_INDEX : role;
        chosen[column] = role == JAMPA_COLUMN_FEATURE;
        if (role == JAMPA_COLUMN_INDEX) {
            name_list_add(&indices, title_of(file, column).text);
        }
        done = role != JAMPA_COLUMN_DOUBTFUL ||
               REFUSE(to,
                      "'%s' looks like an index, with a different whole number in each row, and "
                      "could separate the classes by itself; leave it out with --ignore %zu, or "
                      "keep it by listing the columns in --features",
                      title_of(file, column).text, column + 1);
    }
    if (indices.count) {
        report_note(to, "left out as an index: %s", indices.text);
    }
    free(roles);
    return done;
}

static bool check_cells(const table *file, const bool *chosen, const report *to) {
    const example *first = NULL;
    size_t place = 0;
    for (size_t column = 0; column < file->width; column++) {
        const example *odd[] = {&file->summaries[column].missing, &file->summaries[column].text};
        for (size_t i = 0; chosen[column] && i < 2; i++) {
            if (odd[i]->line && (!first || odd[i]->line < first->line)) {
                first = odd[i];
                place = column;
            }
        }
    }
    if (!first) {
        return true;
    }
    const char *hint = !file->names && first->line == file->header_line
                           ? "; if that line is a header, give it words in place of numbers"
                           : "";
    if (jampa_means_missing(first->text)) {
        return REFUSE(to,
                      "missing value on line %zu, in '%s'; fill it in, delete the row, or "
                      "leave the column out with --ignore%s",
                      first->line, title_of(file, place).text, hint);
    }
    return REFUSE(to,
                  "'%.40s' on line %zu, in '%s', is not a finite number; correct it, delete "
                  "the row, or leave the column out with --ignore%s",
                  first->text, first->line, title_of(file, place).text, hint);
}

static bool choose(const table *file, const dataset_request *request, bool *chosen,
                   const report *to) {
    for (size_t column = 0; column < file->width; column++) {
        chosen[column] = !request->features;
    }
    if (!mark_listed(file, request->features, true, chosen, to) ||
        !mark_listed(file, request->ignore, false, chosen, to)) {
        return false;
    }
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        if (file->word_columns[i] != NO_COLUMN) {
            chosen[file->word_columns[i]] = false;
        }
    }
    if (!request->features) {
        drop_wordy(file, chosen, to);
    }
    return (request->features || drop_indices(file, chosen, to)) && check_cells(file, chosen, to);
}

static bool take_chosen(table *file, size_t *kept, size_t count, array *features, char ***names,
                        const report *to) {
    if (count == 0) {
        return REFUSE(to, "no column of numbers is left as a feature; the columns are %s",
                      table_list_columns(file).text);
    }
    if (file->names && !(*names = (char **)calloc(count, sizeof(char *)))) {
        return NO_MEMORY(to);
    }
    for (size_t j = 0; file->names && j < count; j++) {
        (*names)[j] = file->names[kept[j]];
        file->names[kept[j]] = NULL;
    }
    for (size_t j = 0; j < count; j++) {
        kept[j] = place_in_cells(file, kept[j]);
    }
    array_keep_columns(&file->cells, kept, count);
    *features = file->cells;
    file->cells = (array){0};
    return true;
}

bool table_take_features(table *file, const dataset_request *request, array *features,
                         char ***names, const report *to) {
    bool *chosen = calloc(file->width, sizeof *chosen);
    size_t *kept = calloc(file->width, sizeof *kept);
    bool done = ((chosen && kept) || NO_MEMORY(to)) && choose(file, request, chosen, to);
    size_t count = 0;
    for (size_t column = 0; done && column < file->width; column++) {
        if (chosen[column]) {
            kept[count++] = column;
        }
    }
    for (row_ids *ids = file->ids; done && ids < file->ids + WORD_COLUMNS; ids++) {
        if (ids->count && ids->kind != IDS_SHARED && chosen[ids->columns[0]]) {
            ids->count = 0; /* it was a feature after all */
        }
    }
    done = done && take_chosen(file, kept, count, features, names, to);
    free(chosen);
    free(kept);
    return done;
}
