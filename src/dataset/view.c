#include "dataset/view.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A tile of rows stays in the cache between reading by columns and writing by rows. */
enum { TILE_ROWS = 32, TILE_CELLS = 1 << 12, LARGEST_TILE = 1 << 21, LONG_RUN = 8 };

jp_subset jp_subset_of_all(jp_job *job, size_t count) {
    jp_subset all = {count, jp_take_matrix(job, count, 1, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        all.places[i] = i;
    }
    return all;
}

void jp_take_marked(jp_job *job, const bool *is_marked, jp_subset *columns, jp_names *taken) {
    size_t kept = 0;
    for (size_t j = 0; j < columns->count; j++) {
        if (is_marked[j]) {
            jp_names_add(taken, jp_feature_name(job, columns->places[j]));
        } else {
            columns->places[kept++] = columns->places[j];
        }
    }
    columns->count = kept;
}

int jp_list_flattened(jp_axes axes, int *order) {
    int count = 0;
    for (int axis = axes.model->rank; axis-- > 0;) {
        if (axis == axes.samples || axis == axes.slices) {
            continue;
        }
        int place = count++;
        for (; place > 0 && axes.model->strides[order[place - 1]] > axes.model->strides[axis];
             place--) {
            order[place] = order[place - 1];
        }
        order[place] = axis;
    }
    return count;
}

jp_view jp_view_array(jp_job *job, const jampa_array *array, jp_axes axes) {
    int order[JAMPA_MAX_AXES];
    int count = jp_list_flattened(axes, order);
    jp_view view = {.columns = 1};
    view.rows = axes.samples < 0 ? 1 : array->shape[axes.samples];
    view.slices = axes.slices < 0 ? 1 : array->shape[axes.slices];
    view.slice_step = axes.slices < 0 ? 0 : jp_column_along(array, axes.slices).step;
    for (int i = 0; i < count; i++) {
        view.columns *= array->shape[order[i]];
    }
    jp_column *columns = view.of_column = jp_take_matrix(job, view.columns, 1, sizeof *columns);
    columns[0] = jp_column_along(array, axes.samples < 0 ? 0 : axes.samples);
    size_t filled = 1;
    for (int i = 0; i < count; filled *= array->shape[order[i++]]) {
        ptrdiff_t step = jp_column_along(array, order[i]).step;
        for (size_t j = filled; j < filled * array->shape[order[i]]; j++) {
            columns[j] = columns[j - filled];
            columns[j].start += step;
        }
    }
    return view;
}

jp_view jp_view_matrix(jp_job *job, const jp_matrix *matrix) {
    jampa_array array = {
        .rank = 3,
        .shape = {matrix->slices, matrix->rows, matrix->columns},
        .strides = {(ptrdiff_t)(matrix->rows * matrix->columns), (ptrdiff_t)matrix->columns, 1},
        .type = matrix->holds_floats ? JAMPA_TYPE_FLOAT32 : JAMPA_TYPE_FLOAT64,
        .values = matrix->values};
    jp_view view = jp_view_array(job, &array, (jp_axes){1, 0, &array});
    view.is_expendable = matrix->is_writable;
    return view;
}

static int compare_indices(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

double jp_view_at(const jp_view *view, size_t slice, size_t row, size_t column) {
    const jampa_sparse_data *sparse = &view->sparse;
    if (sparse->starts) {
        const int32_t *found =
            bsearch(&(int32_t){(int32_t)column}, sparse->indices + sparse->starts[row],
                    (size_t)(sparse->starts[row + 1] - sparse->starts[row]), sizeof *found,
                    compare_indices);
        return found ? sparse->values[found - sparse->indices] : 0;
    }
    jp_column values = view->of_column[column];
    values.start += (ptrdiff_t)slice * view->slice_step;
    return jp_column_at(&values, row);
}

bool jp_view_is_narrow(const jp_view *view, jp_subset columns) {
    bool is_narrow = !view->sparse.starts;
    for (size_t j = 0; is_narrow && j < columns.count; j++) {
        const jp_column *column = &view->of_column[columns.places[j]];
        is_narrow = !column->text && jp_type_precision(column->type) <= FLT_MANT_DIG;
    }
    return is_narrow;
}

/* For each column, how many from it on lie side by side in memory. */
static size_t *find_runs(jp_job *job, const jp_view *view, jp_subset columns) {
    size_t *runs = JP_TAKE(job, columns.count, size_t);
    for (size_t j = columns.count; j-- > 0;) {
        const jp_column *own = &view->of_column[columns.places[j]];
        const jp_column *next =
            j + 1 < columns.count ? &view->of_column[columns.places[j + 1]] : own;
        bool adjoins = next->start == own->start + jp_type_size(own->type) &&
                       next->type == own->type && next->step == own->step && !own->text &&
                       !next->text;
        runs[j] = adjoins ? runs[j + 1] + 1 : 1;
    }
    return runs;
}

/* The view's first cell, if it has rows of the wanted type that are at least as wide as the
 * matrix's. Writing the matrix from there never overtakes the reading. */
static const char *own_room(const jp_view *view, jp_subset columns, jampa_type type) {
    const jp_column *first = &view->of_column[columns.places[0]];
    uintptr_t size = jp_type_size(type), lowest = UINTPTR_MAX, highest = 0;
    const char *room = NULL;
    for (size_t j = 0; j < columns.count; j++) {
        const jp_column *column = &view->of_column[columns.places[j]];
        if (column->type != type || column->step != first->step) {
            return NULL;
        }
        uintptr_t start = (uintptr_t)column->start;
        room = start < lowest ? column->start : room;
        lowest = start < lowest ? start : lowest;
        highest = start > highest ? start : highest;
    }
    bool is_in_order = view->slices == 1 || view->slice_step == first->step * (ptrdiff_t)view->rows;
    bool has_rows = first->step > 0 && highest - lowest < (uintptr_t)first->step;
    return !first->text && is_in_order && has_rows && lowest % size == 0 ? room : NULL;
}

static void read_tile(const jp_view *view, jp_subset columns, const size_t *runs, size_t slice,
                      size_t first_row, size_t height, double *tile) {
    for (size_t j = 0; j < columns.count;) {
        jp_column column = view->of_column[columns.places[j]];
        column.start += (ptrdiff_t)slice * view->slice_step + (ptrdiff_t)first_row * column.step;
        if (runs[j] < LONG_RUN) {
            jp_column_read(&column, 0, height, tile + j++, columns.count);
            continue;
        }
        jp_column across = column;
        across.step = (ptrdiff_t)jp_type_size(column.type);
        for (size_t i = 0; i < height; i++) {
            across.start = column.start + (ptrdiff_t)i * column.step;
            jp_column_read(&across, 0, runs[j], tile + i * columns.count + j, 1);
        }
        j += runs[j];
    }
}

static void copy_tiles(jp_job *job, const jp_view *view, jp_subset rows, jp_subset columns,
                       const size_t *runs, const jp_matrix *matrix) {
    size_t cells = columns.count * (runs[0] < LONG_RUN ? TILE_ROWS : 1);
    cells = cells < TILE_CELLS ? TILE_CELLS : cells < LARGEST_TILE ? cells : LARGEST_TILE;
    size_t most = (cells + columns.count - 1) / columns.count;
    most = most < rows.count ? most : rows.count;
    double *tile = jp_take_matrix(job, most, columns.count, sizeof *tile);
    size_t written = 0;
    for (size_t slice = 0; slice < view->slices; slice++) {
        for (size_t i = 0, height; i < rows.count; i += height) {
            height = 1;
            while (height < most && i + height < rows.count &&
                   rows.places[i + height] == rows.places[i] + height) {
                height++;
            }
            read_tile(view, columns, runs, slice, rows.places[i], height, tile);
            cells = height * columns.count;
            for (size_t k = 0; matrix->holds_floats && k < cells; k++) {
                ((float *)matrix->values)[written + k] = (float)tile[k];
            }
            if (!matrix->holds_floats) {
                memcpy((double *)matrix->values + written, tile, cells * sizeof *tile);
            }
            written += cells;
        }
    }
    JP_DROP(job, tile);
}

void jp_gather(jp_job *job, const jp_view *view, jp_subset rows, jp_subset columns,
               jp_matrix *matrix) {
    jampa_type type = matrix->holds_floats ? JAMPA_TYPE_FLOAT32 : JAMPA_TYPE_FLOAT64;
    size_t size = jp_type_size(type);
    matrix->slices = view->slices;
    matrix->rows = rows.count;
    matrix->columns = columns.count;
    size_t *runs = find_runs(job, view, columns);
    const char *room = matrix->values ? NULL : own_room(view, columns, type);
    bool is_as_wanted = room && rows.count == view->rows && runs[0] == columns.count &&
                        view->of_column[columns.places[0]].step == (ptrdiff_t)(runs[0] * size);
    if (is_as_wanted && (view->is_expendable || !matrix->is_writable)) {
        matrix->values = (void *)room;
        matrix->is_writable = view->is_expendable;
        return;
    }
    matrix->is_writable = true;
    matrix->values = matrix->values ? matrix->values
                     : room && view->is_expendable
                         ? (void *)room
                         : jp_take_matrix(job, view->slices * rows.count, columns.count, size);
    copy_tiles(job, view, rows, columns, runs, matrix);
    JP_DROP(job, runs);
}

jp_view jp_view_numbers(jp_job *job, const jp_input *table, jp_subset columns) {
    jp_view view = {1, table->rows, columns.count, JP_TAKE(job, columns.count, jp_column)};
    for (size_t j = 0; j < columns.count; j++) {
        view.of_column[j] = jp_read_as_numbers(job, jp_input_load(job, table, columns.places[j]));
    }
    return view;
}

jp_view jp_view_table(jp_job *job) {
    const jp_input *table = job->main;
    jp_view view = {1, table->rows, table->count, JP_TAKE(job, table->count, jp_column),
                    .is_expendable = table->source->is_expendable};
    for (size_t i = 0; i < table->count; i++) {
        view.of_column[i] = jp_entry_column(table, i);
    }
    return view;
}
