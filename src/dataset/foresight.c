#include "dataset/foresight.h"

#include "dataset/bookkeeping.h"

#include <math.h>

static size_t count_rows_with_gaps(jp_job *job, const jp_view *view, jp_subset columns) {
    size_t *gaps = JP_TAKE(job, view->rows, size_t), rows = 0;
    for (size_t j = 0; j < columns.count; j++) {
        for (size_t row = 0; row < view->rows; row++) {
            gaps[row] += isnan(jp_view_at(view, 0, row, columns.places[j])) != 0;
        }
    }
    for (size_t row = 0; row < view->rows; row++) {
        rows += gaps[row] > 0 && gaps[row] < columns.count;
    }
    return rows;
}

static const char *foresee_doubts(jp_job *job, const jp_view *view, jp_subset columns) {
    jp_category all = {.rows = view->rows};
    jp_categories unknown = {1, 1, &all, false, view->rows, JP_TAKE(job, view->rows, int32_t)};
    jp_line doubts = {""};
    jp_find_counters(job, view, &unknown, &columns, &(jp_names){0}, &doubts);
    return doubts.text[0] ? JP_TEXT(job, ". Also, unless it is the labels, %s", doubts.text) : "";
}

const char *jp_foresee_faults(jp_job *job) {
    const jp_input *table = job->main;
    if (!jp_is_table(table) || job->options.features) {
        return "";
    }
    jp_view view = jp_view_table(job);
    jp_subset columns = {0, JP_TAKE(job, table->count, size_t)};
    for (size_t i = 0; i < table->count; i++) {
        const jp_entry *entry = &table->entries[i];
        columns.places[columns.count] = i;
        columns.count += !entry->role && !entry->array->is_text && !entry->array->fault &&
                         !jp_is_bookkeeping(table, i, &view.of_column[i]) &&
                         !jp_column_is_empty(&view.of_column[i], view.rows);
    }
    size_t rows = job->options.missing ? 0 : count_rows_with_gaps(job, &view, columns);
    const char *gaps =
        rows ? JP_TEXT(job, ". Also, there are missing values in %s; give %s or drop-columns",
                       jp_count(job, rows, "row"), jp_setting(job, "missing", "drop-rows"))
             : "";
    return JP_TEXT(job, "%s%s", gaps, job->options.keep ? "" : foresee_doubts(job, &view, columns));
}
