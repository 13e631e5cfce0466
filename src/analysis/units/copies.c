#include "analysis/units/copies.h"

#include "analysis/units/near_copies.h"
#include "analysis/units/partition.h"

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
static size_t number_rows(const jp_probe *data, row_view *views, int32_t *numbers) {
    for (size_t row = 0; row < data->points; row++) {
        views[row] = (row_view){data->values + row * data->columns, data->columns};
    }
    qsort(views, data->points, sizeof *views, compare_rows);
    size_t distinct = 0;
    for (size_t i = 0; i < data->points; i++) {
        if (i == 0 || compare_rows(&views[distinct - 1], &views[i]) != 0) {
            views[distinct++] = views[i];
        }
        numbers[(size_t)(views[i].values - data->values) / data->columns] = (int32_t)distinct - 1;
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

/* Whether a few rows are the conditions of a design, where measured ones differ in column after
 * column. Columns in one order, such as a dose and its logarithm, are one factor. */
static bool are_conditions(const row_view *views, size_t distinct, double *work) {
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
           (distinct < MANY_DISTINCT_ROWS && are_conditions(views, distinct, work));
}

/* The chance that a repeated row has the class of another of its copies. */
static double agreement(const jp_grouped_row *sorted, size_t rows) {
    double agreeing = 0, repeated = 0;
    for (size_t first = 0, end = 0; first < rows; first = end) {
        size_t votes = 0, pairs = 0;
        for (; end < rows && sorted[end].group == sorted[first].group; end++) {
            votes = end > first && sorted[end].class == sorted[end - 1].class ? votes + 1 : 1;
            pairs += 2 * (votes - 1);
        }
        if (end - first > 1) {
            agreeing += (double)pairs / (double)(end - first - 1);
            repeated += (double)(end - first);
        }
    }
    return repeated > 0 ? agreeing / repeated : 0;
}

/* `copies->keys` numbers the distinct rows, which are at the front of `views`. */
static bool find_among_distinct(const jp_probe *probe, const int32_t *classes,
                                const row_view *views, jp_copies *copies) {
    size_t rows = probe->points, distinct = copies->distinct_rows;
    jp_candidate *candidates = calloc(distinct, sizeof *candidates);
    int32_t *sizes = calloc(rows, sizeof *sizes);
    bool made = candidates && sizes;
    double chance = 0;
    for (size_t row = 0; made && row < rows; row++) {
        chance += 2.0 * sizes[classes[row]]++ / ((double)rows * (double)(rows - 1));
    }
    for (size_t i = 0; made && i < distinct; i++) {
        size_t row = (size_t)(views[i].values - probe->values) / probe->columns;
        candidates[i] = (jp_candidate){views[i].values, row, (size_t)sizes[classes[row]],
                                       classes[row], (int32_t)i};
    }
    made =
        made && jp_find_near_copies(distinct, probe->columns, candidates, chance, &copies->found);
    for (size_t row = 0; made && copies->found && row < rows; row++) {
        copies->keys[row] = candidates[copies->keys[row]].leader;
    }
    if (made && !copies->found && distinct < rows) {
        jp_grouped_row *sorted = jp_sort_by_group(rows, copies->keys, classes);
        made = sorted != NULL;
        copies->found = made && agreement(sorted, rows) >= jp_enough_agreement(chance);
        free(sorted);
    }
    free(candidates);
    free(sizes);
    return made;
}

bool jp_find_copies(const jp_probe *probe, const int32_t *classes, jp_copies *copies) {
    size_t rows = probe->points;
    *copies = (jp_copies){.keys = calloc(rows, sizeof(int32_t))};
    row_view *views = calloc(rows, sizeof *views);
    double *work = calloc(rows, sizeof *work);
    bool made = views && copies->keys && work;
    if (made) {
        size_t distinct = copies->distinct_rows = number_rows(probe, views, copies->keys);
        if (distinct == rows || !are_discrete(views, distinct, work)) {
            made = find_among_distinct(probe, classes, views, copies);
        }
    }
    free(views);
    free(work);
    return made;
}

/* Whether most copies are in the group of the one before. `latest` is a zero for each row. */
static bool stay_in_groups(size_t rows, const int32_t *keys, const int32_t *groups,
                           size_t *latest) {
    size_t copied = 0, staying = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t before = latest[keys[row]];
        copied += before > 0;
        staying += before > 0 && groups[before - 1] == groups[row];
        latest[keys[row]] = row + 1;
    }
    return 2 * staying > copied;
}

/* Rows keep one key only if they also have one value. */
static bool refine_keys(size_t rows, const int32_t *values, int32_t *keys) {
    jp_grouped_row *sorted = jp_sort_by_group(rows, keys, values);
    bool made = sorted != NULL;
    for (size_t i = 0, first = 0; made && i < rows; i++) {
        if (sorted[i].group != sorted[first].group || sorted[i].class != sorted[first].class) {
            first = i;
        }
        keys[sorted[i].row] = (int32_t)first;
    }
    free(sorted);
    return made;
}

bool jp_confine_copies(size_t rows, const int32_t *classes, const int32_t *groups, int32_t *keys) {
    size_t *latest = calloc(rows, sizeof *latest);
    bool made = latest && (!stay_in_groups(rows, keys, groups, latest) ||
                           (refine_keys(rows, groups, keys) && refine_keys(rows, classes, keys)));
    free(latest);
    return made;
}
