#include "analysis/structure/copies.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

/* From this many distinct rows on, a test on them alone has power whatever the features are. */
enum { MANY_DISTINCT_ROWS = 16 };
enum { CELLS_A_ROW = 4 };

typedef struct {
    const double *values;
    size_t columns;
} row_view;

static int compare_rows(const void *first, const void *second) {
    const row_view *a = first;
    const row_view *b = second;
    size_t j = 0;
    while (j + 1 < a->columns && a->values[j] == b->values[j]) {
        j++;
    }
    return (a->values[j] > b->values[j]) - (a->values[j] < b->values[j]);
}

/* Gives equal rows one number, and moves one of each to the front. Returns how many there are. */
static size_t number_rows(const jampa_data *data, row_view *views, int32_t *numbers) {
    for (size_t row = 0; row < data->rows; row++) {
        views[row] = (row_view){data->features + row * data->columns, data->columns};
    }
    qsort(views, data->rows, sizeof *views, compare_rows);
    size_t distinct = 0;
    for (size_t i = 0; i < data->rows; i++) {
        if (i == 0 || compare_rows(&views[distinct - 1], &views[i]) != 0) {
            views[distinct++] = views[i];
        }
        numbers[(size_t)(views[i].values - data->features) / data->columns] = (int32_t)distinct - 1;
    }
    return distinct;
}

typedef struct {
    size_t values;
    bool monotone; /* along the sorted rows */
} column_kind;

static column_kind kind_of(const row_view *views, size_t distinct, size_t column, double *work) {
    bool rises = false, falls = false;
    for (size_t i = 0; i < distinct; i++) {
        work[i] = views[i].values[column];
        rises |= i > 0 && work[i] > work[i - 1];
        falls |= i > 0 && work[i] < work[i - 1];
    }
    column_kind kind = {1, !rises || !falls};
    if (!kind.monotone) {
        gsl_sort(work, 1, distinct);
    }
    for (size_t i = 1; i < distinct; i++) {
        kind.values += work[i] != work[i - 1];
    }
    return kind;
}

/* Whether the rows take up a good part of the grid that their columns' values span. */
static bool fill_grid(const row_view *views, size_t distinct, double *work) {
    size_t cells = 1;
    for (size_t column = 0; column < views->columns; column++) {
        size_t values = kind_of(views, distinct, column, work).values;
        cells *= values;
        if (2 * values > distinct || cells > CELLS_A_ROW * distinct) {
            return false;
        }
    }
    return true;
}

/* Whether a few rows are the levels of a design, where measured ones differ in column after column.
 * Columns in one order, such as a dose and its logarithm, are one factor. */
static bool are_levels(const row_view *views, size_t distinct, double *work) {
    size_t varying = 0, telling = 0;
    bool has_ordered = false;
    for (size_t column = 0; column < views->columns; column++) {
        column_kind kind = kind_of(views, distinct, column, work);
        bool tells_apart = kind.values > 2 && 2 * kind.values > distinct;
        varying += kind.values > 1;
        telling += tells_apart && !kind.monotone;
        has_ordered |= tells_apart && kind.monotone;
    }
    return varying <= distinct && telling + has_ordered < 2;
}

/* Discrete features repeat by themselves. */
static bool are_discrete(const row_view *views, size_t distinct, double *work) {
    return fill_grid(views, distinct, work) ||
           (distinct < MANY_DISTINCT_ROWS && are_levels(views, distinct, work));
}

/* Gives each row the commonest class of its equals. Returns the chance that a repeated row has the
 * class of another of its equals. */
static double vote(const jp_grouped_row *sorted, size_t rows, int32_t *classes) {
    double agreeing = 0, repeated = 0;
    for (size_t first = 0, end = 0; first < rows; first = end) {
        size_t votes = 0, most_votes = 0, pairs = 0;
        int32_t winner = 0;
        for (; end < rows && sorted[end].group == sorted[first].group; end++) {
            votes = end > first && sorted[end].class == sorted[end - 1].class ? votes + 1 : 1;
            pairs += 2 * (votes - 1);
            winner = votes > most_votes ? sorted[end].class : winner;
            most_votes = votes > most_votes ? votes : most_votes;
        }
        for (size_t i = first; i < end; i++) {
            classes[sorted[i].row] = winner;
        }
        if (end - first > 1) {
            agreeing += (double)pairs / (double)(end - first - 1);
            repeated += (double)(end - first);
        }
    }
    return agreeing / repeated;
}

/* `sizes` is a zero for each class. */
static double agreement_by_chance(const jampa_data *data, int32_t *sizes) {
    double pairs = 0;
    for (size_t row = 0; row < data->rows; row++) {
        pairs += 2.0 * sizes[data->classes[row]]++;
    }
    return pairs / ((double)data->rows * (double)(data->rows - 1));
}

/* A few stray labels do not make copies independent, so agreement halfway from chance to complete
 * is enough. Below that, the commonest class would throw away most of a true signal. */
static bool design_copies(const jampa_data *data, const int32_t *numbers, jp_design *design) {
    jp_grouped_row *sorted = jp_sort_by_group(data, numbers);
    int32_t *classes = calloc(data->rows, sizeof *classes);
    bool made = sorted && classes;
    double chance = made ? agreement_by_chance(data, classes) : 0;
    if (made && vote(sorted, data->rows, classes) >= (1 + chance) / 2) {
        jampa_data voted = *data;
        voted.classes = classes;
        made = jp_design_make(&voted, numbers, design);
        design->shuffling = JAMPA_SHUFFLE_DISTINCT_ROWS;
    }
    free(sorted);
    free(classes);
    return made;
}

bool jp_find_copies(const jampa_data *data, size_t *distinct_rows, jp_design *design) {
    row_view *views = calloc(data->rows, sizeof *views);
    int32_t *numbers = calloc(data->rows, sizeof *numbers);
    double *work = calloc(data->rows, sizeof *work);
    bool made = views && numbers && work;
    if (made) {
        *distinct_rows = number_rows(data, views, numbers);
        if (design && *distinct_rows < data->rows && !are_discrete(views, *distinct_rows, work)) {
            made = design_copies(data, numbers, design);
        }
    }
    free(views);
    free(numbers);
    free(work);
    return made;
}
