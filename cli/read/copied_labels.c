#include "copied_labels.h"

#include "number.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

static bool label_is(const array *labels, size_t row, double cell) {
    if (!labels->words) {
        return labels->numbers[row] == cell;
    }
    const char *word =
        labels->words[labels->from_text ? (size_t)labels->spelling_of_row[row] : row];
    double value;
    return parse_number(word, '.', &value)
               ? value == cell
               : parse_truth(word, strlen(word), &value) && (value != 0) == (cell != 0);
}

static bool is_copy(const source *parts, size_t column) {
    const array *features = &parts->features;
    bool same = jampa_label_rank(parts->column_names[column]) > 0;
    for (size_t row = 0; same && row < features->rows; row++) {
        same = label_is(&parts->labels.values, row,
                        features->numbers[row * features->columns + column]);
    }
    return same;
}

bool drop_copied_labels(source *parts, const report *to) {
    if (!parts->labels.place || !parts->column_names) {
        return true;
    }
    size_t *kept = calloc(parts->features.columns, sizeof *kept);
    if (!kept) {
        return NO_MEMORY(to);
    }
    char **names = parts->column_names;
    for (size_t column = parts->features.columns; column-- > 0;) {
        if (is_copy(parts, column)) {
            report_note(to, "left out as a copy of the labels: '%.60s'", names[column]);
            free(names[column]);
            names[column] = NULL;
        }
    }
    size_t count = 0;
    for (size_t column = 0; column < parts->features.columns; column++) {
        if (names[column]) {
            names[count] = names[column];
            kept[count++] = column;
        }
    }
    array_keep_columns(&parts->features, kept, count);
    free(kept);
    return count > 0 ||
           REFUSE(to, "its only column of numbers is a copy of the labels; give some features");
}
