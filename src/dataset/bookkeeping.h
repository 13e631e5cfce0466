/* Telling a column that notes how the rows were gathered from one that measures them. Rows are
 * often sorted by class, and then such a column would separate the classes by itself. */
#ifndef JP_BOOKKEEPING_H
#define JP_BOOKKEEPING_H

#include "dataset/categories.h"
#include "dataset/view.h"

/* Whether a column of numbers in the main table is bookkeeping by its name. */
bool jp_is_bookkeeping(const jp_input *table, size_t index, const jp_column *column);

/* Takes from `columns` those that only count the rows, and names them in `left_out`. Those that
 * may or may not be bookkeeping go to `doubts`, as faults. */
void jp_find_counters(jp_job *job, const jp_view *view, const jp_categories *labels,
                      jp_subset *columns, jp_names *left_out, jp_line *doubts);

/* An array's first or last column goes to the faults if it counts the rows, unless it is named. */
void jp_doubt_array_ends(jp_job *job, const jp_view *view, jp_subset columns, const bool *is_named);

#endif
