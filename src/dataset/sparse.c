#include "dataset/sparse.h"

#include <string.h>

/* Each entry's row and column, as the array has them. */
typedef struct {
    size_t count;
    int32_t *places[2];
} cells;

static bool read_places(const jampa_array *part, size_t count, size_t bound, int32_t *places) {
    enum { CHUNK = 512 };
    jp_column column = jp_column_along(part, 0);
    bool fits = part->shape[0] >= count;
    for (size_t first = 0; fits && first < count; first += CHUNK) {
        double values[CHUNK];
        size_t size = count - first < CHUNK ? count - first : CHUNK;
        jp_column_read(&column, first, size, values, 1);
        for (size_t k = 0; k < size; k++) {
            fits &= values[k] >= 0 && values[k] < (double)bound;
            places[first + k] = fits ? (int32_t)values[k] : 0;
        }
    }
    return fits;
}

static bool expand_starts(const jampa_array *part, size_t lines, size_t *count, int32_t *places) {
    jp_column starts = jp_column_along(part, 0);
    bool fits = part->shape[0] == lines + 1 && jp_column_at(&starts, 0) == 0;
    size_t k = 0;
    for (size_t line = 0; fits && line < lines; line++) {
        double end = jp_column_at(&starts, line + 1);
        fits = end >= (double)k && end <= (double)*count;
        while (fits && (double)k < end) {
            places[k++] = (int32_t)line;
        }
    }
    *count = k;
    return fits;
}

static cells list_cells(jp_job *job, const jampa_array *array) {
    const jampa_array *parts = array->parts;
    bool fits = array->rank == 2 && array->shape[0] < INT32_MAX && array->shape[1] < INT32_MAX;
    for (int i = 0; i < 3; i++) {
        fits &= parts[i].rank == 1 && !parts[i].is_text && !parts[i].fault;
    }
    size_t count = fits ? parts[0].shape[0] : 0;
    cells all = {count, {JP_TAKE(job, count, int32_t), JP_TAKE(job, count, int32_t)}};
    int outer = array->storage == JAMPA_STORAGE_CSC;
    fits = fits &&
           (array->storage == JAMPA_STORAGE_COO
                ? read_places(&parts[2], all.count, array->shape[outer], all.places[outer])
                : expand_starts(&parts[2], array->shape[outer], &all.count, all.places[outer])) &&
           read_places(&parts[1], all.count, array->shape[!outer], all.places[!outer]);
    if (!fits) {
        JP_REFUSE(job, "the sparse matrix is damaged: its indices do not fit its shape");
    }
    return all;
}

/* A stable counting sort of the entries in `order`, or of all in turn if that is null. */
static size_t *sort_by(jp_job *job, const int32_t *keys, size_t bound, const size_t *order,
                       size_t count) {
    size_t *next = JP_TAKE(job, bound + 1, size_t), *sorted = JP_TAKE(job, count, size_t);
    for (size_t k = 0; k < count; k++) {
        next[keys[k] + 1]++;
    }
    for (size_t key = 0; key < bound; key++) {
        next[key + 1] += next[key];
    }
    for (size_t k = 0; k < count; k++) {
        size_t entry = order ? order[k] : k;
        sorted[next[keys[entry]]++] = entry;
    }
    return sorted;
}

jp_view jp_view_sparse(jp_job *job, const jampa_array *array, int sample_axis) {
    cells all = list_cells(job, array);
    size_t rows = array->shape[sample_axis], columns = array->shape[!sample_axis];
    int32_t *row_of = all.places[sample_axis], *column_of = all.places[!sample_axis];
    bool is_sorted = true;
    for (size_t k = 1; k < all.count; k++) {
        is_sorted &= row_of[k - 1] < row_of[k] ||
                     (row_of[k - 1] == row_of[k] && column_of[k - 1] <= column_of[k]);
    }
    size_t *by_column = is_sorted ? NULL : sort_by(job, column_of, columns, NULL, all.count);
    size_t *order = is_sorted ? NULL : sort_by(job, row_of, rows, by_column, all.count);
    int64_t *starts = JP_TAKE(job, rows + 1, int64_t);
    int32_t *indices = is_sorted ? column_of : JP_TAKE(job, all.count, int32_t);
    double *values = JP_TAKE(job, all.count, double);
    jp_column data = jp_column_along(array->parts, 0);
    for (size_t k = 0, kept = 0; k < all.count; k++) {
        size_t entry = order ? order[k] : k;
        int64_t *in_row = &starts[row_of[entry] + 1];
        if (*in_row == 0 || indices[kept - 1] != column_of[entry]) {
            indices[kept++] = column_of[entry];
            ++*in_row;
        }
        values[kept - 1] += jp_column_at(&data, entry);
    }
    for (size_t row = 0; row < rows; row++) {
        starts[row + 1] += starts[row];
    }
    return (jp_view){1, rows, columns, .sparse = {rows, columns, starts, indices, values, NULL}};
}

void jp_narrow_sparse(jp_job *job, jampa_sparse_data *sparse, jp_subset rows, jp_subset columns) {
    int32_t *renumbered = JP_TAKE(job, sparse->columns, int32_t); /* from 1 */
    int64_t *starts = JP_TAKE(job, rows.count + 1, int64_t);
    for (size_t j = 0; j < columns.count; j++) {
        renumbered[columns.places[j]] = (int32_t)j + 1;
    }
    int32_t *indices = (int32_t *)sparse->indices;
    double *values = (double *)sparse->values;
    int64_t kept = 0;
    for (size_t i = 0; i < rows.count; starts[++i] = kept) {
        const int64_t *range = sparse->starts + rows.places[i];
        for (int64_t k = range[0]; k < range[1]; k++) {
            if (renumbered[indices[k]]) {
                values[kept] = values[k];
                indices[kept++] = renumbered[indices[k]] - 1;
            }
        }
    }
    *sparse = (jampa_sparse_data){rows.count, columns.count, starts, indices, values, NULL};
}

jp_matrix jp_spread_sparse(jp_job *job, const jampa_sparse_data *sparse) {
    double *values = jp_take_matrix(job, sparse->rows, sparse->columns, sizeof *values);
    for (size_t row = 0; row < sparse->rows; row++) {
        double *out = memset(values + row * sparse->columns, 0, sparse->columns * sizeof *out);
        for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
            out[sparse->indices[k]] = sparse->values[k];
        }
    }
    return (jp_matrix){1, sparse->rows, sparse->columns, values, false, true};
}
