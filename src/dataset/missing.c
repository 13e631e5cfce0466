#include "dataset/missing.h"

#include <math.h>
#include <string.h>

/* Adding 1 to an exponent of all ones carries into the sign. On integers, this vectorises. */
#define ANY_FULL_EXPONENT(type, exponent, one)                                                     \
    type carries = 0;                                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
        type bits;                                                                                 \
        memcpy(&bits, (const char *)matrix->values + i * sizeof bits, sizeof bits);                \
        carries |= (bits & (exponent)) + (one);                                                    \
    }                                                                                              \
    return carries >> (8 * sizeof carries - 1) == 0

bool jp_is_finite(const jp_matrix *matrix) {
    size_t count = matrix->slices * matrix->rows * matrix->columns;
    if (matrix->holds_floats) {
        ANY_FULL_EXPONENT(uint32_t, 0x7f800000U, 1U << 23);
    }
    ANY_FULL_EXPONENT(uint64_t, 0x7ffULL << 52, 1ULL << 52);
}

/* The gaps in some of a matrix's rows and columns. */
typedef struct {
    jp_subset rows, columns;
    size_t *in_row, *in_column;
    size_t gaps, infinities, rows_with_gaps, columns_with_gaps;
    size_t first_gap[2], first_infinity[2];
} census;

static void count_gaps(const jp_matrix *matrix, census *seen) {
    memset(seen->in_row, 0, matrix->rows * sizeof *seen->in_row);
    memset(seen->in_column, 0, matrix->columns * sizeof *seen->in_column);
    seen->gaps = seen->infinities = seen->rows_with_gaps = seen->columns_with_gaps = 0;
    for (size_t i = 0; i < matrix->slices * seen->rows.count; i++) {
        size_t row = seen->rows.places[i % seen->rows.count];
        size_t start = (i / seen->rows.count * matrix->rows + row) * matrix->columns;
        for (size_t j = 0; j < seen->columns.count; j++) {
            size_t column = seen->columns.places[j];
            double value = jp_matrix_at(matrix, start + column);
            if (isfinite(value)) {
                continue;
            }
            bool is_gap = isnan(value);
            if ((*(is_gap ? &seen->gaps : &seen->infinities))++ == 0) {
                memcpy(is_gap ? seen->first_gap : seen->first_infinity, (size_t[]){row, column},
                       sizeof seen->first_gap);
            }
            seen->rows_with_gaps += is_gap && seen->in_row[row]++ == 0;
            seen->columns_with_gaps += is_gap && seen->in_column[column]++ == 0;
        }
    }
}

static void drop_rows(jp_job *job, census *seen, size_t least, const char *reason) {
    size_t kept = 0;
    for (size_t i = 0; i < seen->rows.count; i++) {
        size_t row = seen->rows.places[kept] = seen->rows.places[i];
        kept += seen->in_row[row] < least;
    }
    jp_tell_count_left_out(job, seen->rows.count - kept, "row", reason);
    seen->rows.count = kept;
}

static void drop_columns(jp_job *job, census *seen, jp_subset in_source, size_t least,
                         const char *reason) {
    jp_names names = {0};
    size_t kept = 0;
    for (size_t j = 0; j < seen->columns.count; j++) {
        size_t column = seen->columns.places[kept] = seen->columns.places[j];
        if (seen->in_column[column] < least) {
            kept++;
        } else {
            jp_names_add(&names, jp_feature_name(job, in_source.places[column]));
        }
    }
    seen->columns.count = kept;
    jp_tell_left_out(job, &names, reason);
}

static const char *place_of(jp_job *job, const size_t *cell, jp_subset rows, jp_subset columns) {
    return JP_TEXT(job, "on %s, in '%s'", jp_row_name(job, job->main, rows.places[cell[0]]),
                   jp_feature_name(job, columns.places[cell[1]]));
}

static void treat_scattered(jp_job *job, const jp_matrix *matrix, const bool *lacks_other,
                            census *seen, jp_subset rows, jp_subset columns) {
    jampa_missing choice = job->options.missing;
    const char *advice = jp_setting(job, "missing", "drop-rows");
    if (seen->gaps && choice == JAMPA_MISSING_REFUSE) {
        JP_FAULT(job,
                 "%s in %zu of %zu rows and %zu of %zu columns, the first %s; give %s or "
                 "drop-columns",
                 jp_count(job, seen->gaps, "missing value"), seen->rows_with_gaps, seen->rows.count,
                 seen->columns_with_gaps, seen->columns.count,
                 place_of(job, seen->first_gap, rows, columns), advice);
    }
    size_t lacking = 0, first = 0;
    for (size_t i = seen->rows.count; lacks_other && i-- > 0;) {
        size_t row = seen->rows.places[i];
        if (lacks_other[rows.places[row]]) {
            seen->in_row[row]++;
            lacking++;
            first = rows.places[row];
        }
    }
    if (lacking && choice != JAMPA_MISSING_DROP_ROWS) {
        JP_FAULT(job, "a group or a confound is a missing value in %s, the first on %s; give %s",
                 jp_count(job, lacking, "row"), jp_row_name(job, job->main, first), advice);
    }
    if (choice == JAMPA_MISSING_DROP_ROWS) {
        drop_rows(job, seen, 1, "missing values");
    } else if (choice == JAMPA_MISSING_DROP_COLUMNS) {
        drop_columns(job, seen, columns, 1, "missing values");
    }
    if (seen->infinities) {
        count_gaps(matrix, seen);
    }
    if (seen->infinities) {
        JP_FAULT(job, "%s, the first %s; correct that, or leave the column out with %s",
                 jp_count(job, seen->infinities, "infinite value"),
                 place_of(job, seen->first_infinity, rows, columns), jp_option(job, "ignore"));
    }
}

static void narrow(jp_subset *in_source, jp_subset kept) {
    for (size_t i = 0; i < kept.count; i++) {
        in_source->places[i] = in_source->places[kept.places[i]];
    }
    in_source->count = kept.count;
}

void jp_close_gaps(jp_job *job, jp_matrix *matrix, const bool *lacks_other, jp_subset *rows,
                   jp_subset *columns) {
    census seen = {jp_subset_of_all(job, matrix->rows), jp_subset_of_all(job, matrix->columns),
                   JP_TAKE(job, matrix->rows, size_t), JP_TAKE(job, matrix->columns, size_t)};
    count_gaps(matrix, &seen);
    drop_rows(job, &seen, matrix->slices * matrix->columns, "empty");
    drop_columns(job, &seen, *columns, matrix->slices * matrix->rows, "empty");
    count_gaps(matrix, &seen);
    treat_scattered(job, matrix, lacks_other, &seen, *rows, *columns);
    if (!seen.rows.count || !seen.columns.count) {
        JP_REFUSE(job, "no %s is left without %s", seen.rows.count ? "column" : "row",
                  job->left_out.text);
    }
    jp_refuse_any_faults(job);
    narrow(rows, seen.rows);
    narrow(columns, seen.columns);
    jp_view view = jp_view_matrix(job, matrix);
    matrix->values = NULL;
    jp_gather(job, &view, seen.rows, seen.columns, matrix);
}
