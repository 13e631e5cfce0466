/* A source that is just a list of numbers, such as a spectrum. */
#include "dataset/bookkeeping.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double *numbers;
    size_t count;
} number_list;

/* A table gives its one row, or its one column that is not an index. */
static jp_view view_table(jp_job *job) {
    jp_input *table = job->main;
    if (jp_is_doubtful(table) && table->count == 1 && table->rows > 1) {
        JP_REFUSE(job,
                  "the %s on %s may be a header or a value; delete it if it is a header, or "
                  "write it with a decimal point",
                  table->entries[0].name, jp_row_name(job, table, 0));
    }
    jp_settle_header(job, table, false);
    jp_view view = jp_view_numbers(job, table, jp_subset_of_all(job, table->count));
    view.columns = 0;
    for (size_t i = 0; i < table->count; i++) {
        view.of_column[view.columns] = view.of_column[i];
        view.columns += table->count == 1 || !jp_is_bookkeeping(table, i, &view.of_column[i]);
    }
    return view;
}

static jp_view view_array(jp_job *job) {
    size_t index = job->main->count > 1 ? jp_input_find(job, job->main, "X") : 0;
    if (index == JP_NONE) {
        JP_REFUSE(job, "it holds the arrays %s; save just the list",
                  jp_entry_names(job, job->main));
    }
    const jampa_array *array = jp_input_load(job, job->main, index);
    if (array->storage || array->is_text) {
        JP_REFUSE(job, "it is not a list of numbers");
    }
    return jp_view_array(job, array, (jp_axes){array->rank ? 0 : -1, -1, array});
}

static void read_list(void *argument) {
    jp_job *job = argument;
    number_list *list = job->result;
    jp_input_open_main(job);
    jp_view view = jp_is_table(job->main) ? view_table(job) : view_array(job);
    if ((view.rows > 1 && view.columns > 1) || !view.rows || !view.columns) {
        JP_REFUSE(job, "it is a %zu x %zu matrix; give one row or one column of numbers", view.rows,
                  view.columns);
    }
    list->count = view.rows * view.columns;
    if (!(list->numbers = malloc(list->count * sizeof *list->numbers))) {
        jp_run_out(&job->scope);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (!isfinite(list->numbers[i] = jp_view_at(&view, 0, i % view.rows, i / view.rows))) {
            JP_REFUSE(job, "value %zu, on %s, is missing or is not a finite number", i + 1,
                      jp_row_name(job, job->main, i % view.rows));
        }
    }
}

jampa_status jampa_number_list(const jampa_loader *loader, const char *name, double **numbers,
                               size_t *count, jampa_call *call) {
    number_list list = {0};
    jp_job job = {{call}, *loader, name, &list};
    jampa_status status = jp_attempt(&job.scope, read_list, &job);
    jp_release_holdings(job.scope.holdings);
    *numbers = status ? NULL : list.numbers;
    *count = list.count;
    free(status ? list.numbers : NULL);
    return status;
}
