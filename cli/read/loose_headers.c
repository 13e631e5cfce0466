#include "loose_headers.h"

#include "number.h"
#include "words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Below these numbers of rows, a toy's first row is often odd, or 1, 2, 3. */
enum { ROWS_TO_STAND_OUT = 5, ROWS_TO_TELL_STEPS = 8, ROWS_TO_TELL_RANGE = 12 };

enum { CLUES_TO_DOUBT = 2, CLUES_TO_BE_SURE = 3, NUMERAL_SIZE = 32 };

static bool is_whole_above_fractions(const array *features) {
    size_t count = features->rows * features->columns;
    size_t whole = 0;
    for (size_t i = 0; i < count && 100 * whole <= count; i++) {
        bool is_whole = features->numbers[i] == floor(features->numbers[i]);
        if (i < features->columns && !is_whole) {
            return false;
        }
        whole += i >= features->columns && is_whole;
    }
    return 100 * whole <= count;
}

/* In most columns, further from the other rows than they are from each other. */
static bool lies_far_out(const array *features) {
    size_t near = 0;
    for (size_t j = 0; j < features->columns && 4 * near <= features->columns; j++) {
        const double *column = features->numbers + j;
        double least = INFINITY, most = -INFINITY;
        bool is_far = true;
        for (size_t row = 1; is_far && row < features->rows; row++) {
            least = fmin(least, column[row * features->columns]);
            most = fmax(most, column[row * features->columns]);
            is_far = fmax(column[0] - most, least - column[0]) > most - least;
        }
        near += !is_far;
    }
    return 4 * near <= features->columns;
}

static bool takes_even_steps(const double *row, size_t count) {
    if (count < 3) {
        return row[0] == 0 && row[count - 1] == (double)(count - 1);
    }
    double step = row[1] - row[0];
    bool even = true;
    for (size_t j = 2; even && j < count; j++) {
        even = is_same_step(row[j] - row[j - 1], step);
    }
    return even;
}

/* Ratings and counts often run 0, 1 or 1, 2, 3 by chance. */
static bool is_few_digits(const array *features) {
    enum { FEW = 4 };
    bool small = features->columns <= FEW;
    for (size_t j = 0; small && j < features->columns; j++) {
        small = fabs(features->numbers[j]) < 10;
    }
    return small;
}

typedef struct {
    bool whole, far, even;
} clues;

static clues find_clues(const source *parts) {
    const array *features = &parts->features;
    const double *first = features->numbers;
    size_t columns = features->columns;
    bool could_name = columns > 1 || first[0] == 0;
    for (size_t j = 1; could_name && j < columns; j++) {
        could_name = first[j] != first[j - 1];
    }
    if (!could_name || features->rows < ROWS_TO_STAND_OUT) {
        return (clues){0};
    }
    return (clues){.whole = !parts->starts_with_points && is_whole_above_fractions(features),
                   .far = features->rows >= ROWS_TO_TELL_RANGE && lies_far_out(features),
                   .even = features->rows >= ROWS_TO_TELL_STEPS &&
                           takes_even_steps(first, columns) &&
                           (columns < 3 ? !parts->starts_with_points && !parts->is_spaced
                                        : !takes_even_steps(first + columns, columns))};
}

static void drop_first(int32_t *of_row, size_t *rows) {
    if (of_row) {
        memmove(of_row, of_row + 1, --*rows * sizeof *of_row);
    }
}

static bool name_columns_by_first_row(source *parts, const report *to) {
    array *features = &parts->features;
    bool done = (parts->column_names = (char **)calloc(features->columns, sizeof(char *))) != NULL;
    for (size_t j = 0; done && j < features->columns; j++) {
        done = (parts->column_names[j] = malloc(NUMERAL_SIZE)) &&
               snprintf(parts->column_names[j], NUMERAL_SIZE, "%.15g", features->numbers[j]) > 0;
    }
    memmove(features->numbers, features->numbers + features->columns,
            --features->rows * features->columns * sizeof(double));
    source_list *lists[] = {&parts->labels, &parts->groups};
    for (size_t i = 0; i < 2; i++) {
        word_column *ids = &lists[i]->feature_ids.values;
        drop_first(ids->spelling_of_row, &ids->rows);
        if (!lists[i]->place) {
            drop_first(lists[i]->values.spelling_of_row, &lists[i]->values.rows);
        }
    }
    parts->numeric_header = true;
    report_note(to, "took the numbers in the first line as the columns' names");
    return done || NO_MEMORY(to);
}

static bool may_have_header(const source_list *list) {
    return list->place && list->headless && list->values.rows > 1 && list->ids.count == 0;
}

static bool starts_with_zero(const source_list *list) {
    return may_have_header(list) && strcmp(list->values.words[0], "0") == 0;
}

static bool starts_with_name(const source_list *list) {
    const char *first = may_have_header(list) ? list->values.words[0] : "";
    return first[strspn(first, "+-.0123456789e")] && array_is_lone_word(&list->values, 0);
}

/* Among rows that mostly share their labels. */
static bool has_odd_first_label(const array *labels) {
    return 2 * labels->spelling_count <= labels->rows && array_is_lone_word(labels, 0);
}

/* pandas heads one or two nameless columns with 0 or 0,1, and then gives each decimal a point. */
static int weigh_default_names(const source *parts) {
    const array *features = &parts->features;
    size_t columns = features->columns;
    if (columns > 2 || parts->starts_with_points || parts->is_spaced ||
        !takes_even_steps(features->numbers, columns)) {
        return 0;
    }
    if (parts->goes_on_with_points) {
        return CLUES_TO_BE_SURE;
    }
    bool has_neighbour = false;
    for (size_t row = 1; !has_neighbour && row < features->rows; row++) {
        const double *cells = features->numbers + row * columns;
        has_neighbour = columns == 1 ? fabs(cells[0]) <= 1 : cells[0] == 0 && cells[1] == 1;
    }
    return has_neighbour ? 0 : CLUES_TO_DOUBT;
}

static int weigh_clues(const source *parts) {
    const source_list *labels = &parts->labels;
    size_t rows = parts->features.rows;
    clues found = find_clues(parts);
    if (!found.whole && !found.far && !found.even) {
        return 0;
    }
    if (labels->place && labels->values.rows + 1 == rows) {
        return CLUES_TO_BE_SURE;
    }
    if (labels->place &&
        (labels->values.rows != rows || !(starts_with_zero(labels) || starts_with_name(labels)))) {
        return 0;
    }
    bool even = found.even && (found.whole || !is_few_digits(&parts->features));
    /* Half of all files of labels start with 0, so that only backs up a clue like it. */
    bool labels_agree =
        labels->place && (starts_with_name(labels) || (even && !parts->starts_with_points));
    return found.whole + found.far + even + labels_agree + has_odd_first_label(&labels->values);
}

static bool settle_features(source *parts, const report *to) {
    const source_list *labels = &parts->labels;
    bool both_start_with_zero =
        starts_with_zero(labels) && labels->values.rows == parts->features.rows;
    int weight = weigh_clues(parts);
    int of_names = both_start_with_zero ? weigh_default_names(parts) : 0;
    weight = of_names > weight ? of_names : weight;
    if (weight >= CLUES_TO_BE_SURE) {
        return name_columns_by_first_row(parts, to);
    }
    return weight < CLUES_TO_DOUBT ||
           REFUSE(to, "the first line may be a header of numbers, as pandas writes one, or a row "
                      "of data; give the file a header of words");
}

static bool are_others_words(const array *list) {
    for (size_t i = 1; i < list->spelling_count; i++) {
        if (parse_number(list->words[i], '.', &(double){0})) {
            return false;
        }
    }
    return true;
}

/* A first label 0 that recurs is one too many only if the features come from pandas too. */
static void settle_list(source_list *list, const source *parts) {
    array *values = &list->values;
    if (!may_have_header(list)) {
        return;
    }
    bool is_lone = array_is_lone_word(values, 0);
    bool is_header = values->rows == parts->features.rows + 1
                         ? starts_with_name(list) ||
                               (starts_with_zero(list) && (is_lone || parts->numeric_header))
                         : is_lone && (jampa_label_rank(values->words[0]) > 1 ||
                                       (starts_with_zero(list) && are_others_words(values)));
    if (is_header) {
        drop_first(values->spelling_of_row, &values->rows);
        list->headless = false;
    }
}

bool drop_loose_headers(source *parts, const report *to) {
    if (parts->features.from_text && !parts->column_names && !settle_features(parts, to)) {
        return false;
    }
    settle_list(&parts->labels, parts);
    settle_list(&parts->groups, parts);
    return true;
}
