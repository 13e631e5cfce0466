/* Telling a column that identifies the rows from one that measures them. */
#include <jampa/table.h>

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_TO_TELL = 8 };   /* a toy feature may well run 1, 2, 3 */
enum { ROWS_TO_DOUBT = 20 }; /* and a small table is often sorted by a true feature */

typedef struct {
    const double *cells;
    size_t rows, stride;
} column;

static double cell(column values, size_t row) {
    return values.cells[row * values.stride];
}

static bool is_whole(double value) {
    return isfinite(value) && value == floor(value);
}

static bool has_fraction(column values) {
    for (size_t row = 0; row < values.rows; row++) {
        if (isfinite(cell(values, row)) && !is_whole(cell(values, row))) {
            return true;
        }
    }
    return false;
}

static bool counts_rows(column values) {
    double first = cell(values, 0);
    bool counts = first == 0 || first == 1;
    for (size_t row = 1; counts && row < values.rows; row++) {
        counts = cell(values, row) == first + (double)row;
    }
    return counts;
}

/* Whole numbers, with no two neighbours equal, that either rise or fall in runs of `run` rows on
 * average, as an index does with rows dropped or blocks moved, or that span no more than the rows,
 * as it does when shuffled. A `run` of 0 asks for no order. */
static bool runs_like_index(column values, size_t run) {
    size_t most_runs = run ? values.rows / run : values.rows;
    size_t rises = 0;
    double least = cell(values, 0);
    double most = least;
    bool could = most_runs > 0 && is_whole(least);
    for (size_t row = 1; could && row < values.rows; row++) {
        double value = cell(values, row);
        rises += value > cell(values, row - 1);
        least = value < least ? value : least;
        most = value > most ? value : most;
        could =
            is_whole(value) && value != cell(values, row - 1) &&
            (rises < most_runs || row - rises < most_runs || most - least < (double)values.rows);
    }
    return could;
}

/* Gives `role` to a column with no value twice. */
static bool mark_if_distinct(column values, jampa_column_role role, jampa_column_role *out) {
    double *sorted = malloc(values.rows * sizeof *sorted);
    if (!sorted) {
        return false;
    }
    bool in_order = true;
    for (size_t row = 0; row < values.rows; row++) {
        sorted[row] = cell(values, row);
        in_order = in_order && (row == 0 || sorted[row - 1] < sorted[row]);
    }
    if (!in_order) {
        gsl_sort(sorted, 1, values.rows);
    }
    size_t row = 1;
    while (row < values.rows && sorted[row - 1] != sorted[row]) {
        row++;
    }
    *out = row == values.rows ? role : *out;
    free(sorted);
    return true;
}

static column column_of(const jampa_table *table, size_t place) {
    return (column){table->cells + place, table->rows, table->columns};
}

static jampa_heading heading_at(const jampa_table *table, size_t place) {
    return table->names ? jampa_heading_of(table->names[place]) : JAMPA_HEADING_PLAIN;
}

static bool is_called(const jampa_table *table, size_t place, const char *name) {
    return table->names && strcmp(table->names[place], name) == 0;
}

/* The columns that their names leave as features. */
typedef struct {
    size_t count, first, last;
    bool has_y; /* beside which X is a coordinate */
} candidates;

static candidates judge_names(const jampa_table *table, jampa_column_role *roles) {
    candidates left = {0};
    for (size_t place = 0; place < table->columns; place++) {
        if (roles[place] != JAMPA_COLUMN_FEATURE) {
            continue;
        }
        jampa_heading heading = heading_at(table, place);
        if (heading == JAMPA_HEADING_UNNAMED || heading == JAMPA_HEADING_INDEX ||
            (heading == JAMPA_HEADING_ID && !has_fraction(column_of(table, place)))) {
            roles[place] = JAMPA_COLUMN_INDEX;
        } else {
            left.first = left.count++ ? left.first : place;
            left.last = place;
            left.has_y |= is_called(table, place, "Y");
        }
    }
    return left;
}

static bool judge_values(const jampa_table *table, const candidates *left, size_t place,
                         jampa_column_role *role) {
    column values = column_of(table, place);
    /* pandas calls the first column of a file with no header 0. */
    bool is_nameless = place == left->first && (!table->names || is_called(table, place, "0"));
    bool is_from_r = heading_at(table, place) == JAMPA_HEADING_R_ROW_NAMES && !left->has_y;
    bool is_small = table->rows < ROWS_TO_DOUBT;
    bool counts = counts_rows(values);
    if ((is_nameless || is_from_r) && counts) {
        *role = JAMPA_COLUMN_INDEX;
        return true;
    }
    if (is_small && !is_from_r) {
        return true;
    }
    /* Among many columns of counts, some are in order by chance. */
    bool is_outer = place == left->first || place == left->last;
    size_t run = ROWS_TO_TELL + (is_outer || is_from_r ? 0 : (size_t)ilogb((double)left->count));
    if (counts || runs_like_index(values, run)) {
        return mark_if_distinct(
            values, is_from_r && !is_small ? JAMPA_COLUMN_INDEX : JAMPA_COLUMN_DOUBTFUL, role);
    }
    return !is_from_r || is_small || !runs_like_index(values, 0) ||
           mark_if_distinct(values, JAMPA_COLUMN_DOUBTFUL, role);
}

jampa_status jampa_find_indices(const jampa_table *table, jampa_column_role *roles) {
    candidates left = judge_names(table, roles);
    bool can_tell = left.count > 1 && table->rows >= ROWS_TO_TELL;
    for (size_t place = 0; can_tell && place < table->columns; place++) {
        if (roles[place] == JAMPA_COLUMN_FEATURE &&
            !judge_values(table, &left, place, &roles[place])) {
            return JAMPA_NO_MEMORY;
        }
    }
    return JAMPA_OK;
}
