#include "copied_labels.h"

#include "number.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool label_is(const array *labels, size_t row, double cell) {
    if (!labels->words) {
        return labels->numbers[row] == cell;
    }
    const char *word =
        labels->words[labels->from_text ? (size_t)labels->spelling_of_row[row] : row];
    double value;
    return parse_number(word, '.', &value) ? value == cell
                                           : strcasecmp(word, cell != 0 ? "true" : "false") == 0;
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

static void drop_column(source *parts, size_t column) {
    array *features = &parts->features;
    double *out = features->numbers;
    for (size_t i = 0; i < features->rows * features->columns; i++) {
        if (i % features->columns != column) {
            *out++ = features->numbers[i];
        }
    }
    char **name = parts->column_names + column;
    free(*name);
    memmove((void *)name, (void *)(name + 1), (--features->columns - column) * sizeof *name);
}

bool drop_copied_labels(source *parts, const report *to) {
    if (!parts->labels.place || !parts->column_names) {
        return true;
    }
    for (size_t column = parts->features.columns; column-- > 0;) {
        if (is_copy(parts, column)) {
            report_note(to, "left out as a copy of the labels: '%.60s'",
                        parts->column_names[column]);
            drop_column(parts, column);
        }
    }
    return parts->features.columns > 0 ||
           REFUSE(to, "its only column of numbers is a copy of the labels; give some features");
}
