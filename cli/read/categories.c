#include "categories.h"

#include "number.h"
#include "records.h"
#include "spellings.h"
#include "words.h"

#include <jampa/labels.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMERAL_SIZE = 32 };

static bool spell_words(const array *labels, spellings *seen, int32_t *of_row, const report *to) {
    for (size_t row = 0; row < labels->rows; row++) {
        of_row[row] = spellings_add(seen, labels->words[row], strlen(labels->words[row]));
        if (of_row[row] == NO_SPELLING) {
            return NO_MEMORY(to);
        }
    }
    return true;
}

/* Only the distinct numbers are written out, since that is slow. */
static bool spell_numbers(const array *labels, spellings *seen, int32_t *of_row, const report *to) {
    for (size_t row = 0; row < labels->rows; row++) {
        if (fabs(labels->numbers[row]) >= LAST_EXACT_INTEGER) {
            return REFUSE(to,
                          "the label in row %zu is too large to tell from its neighbours; "
                          "number the classes from 0, or save them as text",
                          row + 1);
        }
        of_row[row] = spellings_add(seen, &labels->numbers[row], sizeof(double));
        if (of_row[row] == NO_SPELLING) {
            return NO_MEMORY(to);
        }
    }
    for (size_t i = 0; i < seen->count; i++) {
        double value;
        memcpy(&value, seen->texts[i], sizeof value);
        if (!GROW(seen->texts[i], NUMERAL_SIZE)) {
            return NO_MEMORY(to);
        }
        (void)snprintf(seen->texts[i], NUMERAL_SIZE, "%.17g", value);
    }
    return true;
}

static bool sort_spellings(const jampa_labels *labels, categories *out, const report *to) {
    jampa_classes classes;
    jampa_call call = {0};
    jampa_status status = jampa_sort_labels(labels, out->of_row, &classes, &call);
    if (status != JAMPA_OK) {
        report_problem(to, status, "%s", call.message);
        return false;
    }
    out->count = classes.count;
    out->names = classes.names;
    classes.names = NULL;
    jampa_classes_free(&classes);
    return true;
}

static bool sort_rows(array *values, jampa_labels labels, categories *out, const report *to) {
    labels.rows = values->rows;
    if (values->from_text) {
        labels.count = values->spelling_count;
        labels.spellings = (const char *const *)values->words;
        labels.lines = values->first_lines;
        out->of_row = values->spelling_of_row;
        values->spelling_of_row = NULL;
        return sort_spellings(&labels, out, to);
    }
    spellings seen = {0};
    bool done = (GROW(out->of_row, values->rows) || NO_MEMORY(to)) &&
                (values->words ? spell_words : spell_numbers)(values, &seen, out->of_row, to);
    labels.count = seen.count;
    labels.spellings = (const char *const *)seen.texts;
    done = done && sort_spellings(&labels, out, to);
    spellings_free(&seen);
    return done;
}

bool categories_of_labels(array *labels, const char *list, categories *out, const report *to) {
    field_list named = {0};
    bool done = (!list || fields_split(list, ',', &named, to)) &&
                sort_rows(labels,
                          (jampa_labels){.chosen_count = named.count,
                                         .chosen = (const char *const *)named.words,
                                         .labels_option = "--labels",
                                         .classes_option = "--classes"},
                          out, to);
    words_free(named.words, named.count);
    return done;
}

bool categories_of_groups(array *groups, categories *out, const report *to) {
    return sort_rows(groups, (jampa_labels){.are_groups = true}, out, to);
}

void categories_free(categories *sorted) {
    words_free(sorted->names, sorted->count);
    free(sorted->of_row);
    *sorted = (categories){0};
}

bool categories_prune(categories *sorted, size_t rows, const report *to) {
    int *places = calloc(sorted->count, sizeof *places);
    if (!places) {
        return NO_MEMORY(to);
    }
    for (size_t row = 0; row < rows; row++) {
        places[sorted->of_row[row]] = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        if (places[i]) {
            sorted->names[kept] = sorted->names[i];
            places[i] = (int)kept++;
        } else {
            free(sorted->names[i]);
        }
    }
    sorted->count = kept;
    for (size_t row = 0; row < rows; row++) {
        sorted->of_row[row] = places[sorted->of_row[row]];
    }
    free(places);
    return true;
}
