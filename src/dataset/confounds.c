#include "dataset/confounds.h"

#include "dataset/matching.h"

static void read_entry(jp_job *job, const jp_variable *named, const jp_keys *keys, size_t index,
                       size_t rows, jp_variables *all) {
    const jampa_array *array = jp_input_load(job, named->input, index);
    jp_variable own = *named;
    own.title = jp_entry_title(job, named->input, index);
    own.heading = jp_entry_heading(named->input, index);
    if (array->storage) {
        JP_REFUSE(job, "the confound %s must be a dense array", own.title);
    }
    int axis = array->rank == 2 && array->shape[0] != rows && array->shape[1] == rows;
    jp_view view = jp_view_array(job, array, (jp_axes){array->rank ? axis : -1, -1, array});
    for (size_t j = 0; j < view.columns; j++) {
        jp_variable copy = own;
        copy.column = view.of_column[j];
        copy.length = view.rows;
        jp_match_rows(job, keys, rows, &copy);
        double *values = JP_TAKE(job, rows, double);
        jp_column_read(&copy.column, 0, rows, values, 1);
        copy.column = (jp_column){(const char *)values, sizeof *values, JAMPA_TYPE_FLOAT64,
                                  copy.column.text, NULL};
        JP_PUSH(job, all->items, all->count, copy);
    }
}

jp_variables jp_read_confounds(jp_job *job, const jp_variables *named, size_t rows) {
    jp_variables all = {0};
    for (size_t k = 0; k < named->count; k++) {
        jp_variable *own = &named->items[k];
        const jp_input *input = own->input;
        jp_settle_header(job, own->input, input->rows != rows);
        jp_keys keys = jp_find_keys(job, own);
        if (!jp_is_table(input)) {
            jp_find_default(job, own, NULL);
        }
        /* A table that is named as a whole gives all of its columns but the ids. */
        size_t count = own->choice.count ? own->choice.count : input->count;
        for (size_t i = 0; i < count; i++) {
            size_t index = own->choice.count ? own->choice.places[i] : i;
            if (own->choice.count || !input->entries[index].role) {
                read_entry(job, own, &keys, index, rows, &all);
            }
        }
    }
    return all;
}

/* Gives no categories for a confound that is used as a number. */
static jp_categories find_values(jp_job *job, const jp_variable *confound) {
    bool is_text = confound->column.text;
    if (!is_text && confound->heading != JP_HEADING_ID && confound->heading != JP_HEADING_DESIGN) {
        return (jp_categories){0};
    }
    size_t most = is_text ? confound->length / 2 + 1 : confound->length / 4;
    jp_categories values = jp_categorise(job, &confound->column, confound->length, most);
    if (is_text && !values.count) {
        JP_REFUSE(job,
                  "the confound %s is text with more than %zu values; give numbers, or "
                  "fewer values",
                  confound->title, most);
    }
    return values;
}

void jp_encode_confounds(jp_job *job, const jp_variables *confounds, jp_subset rows,
                         jampa_dataset *data) {
    jp_categories *values = JP_TAKE(job, confounds->count, jp_categories);
    jp_line titles = {""};
    for (size_t i = 0; i < confounds->count; i++) {
        const jp_variable *own = &confounds->items[i];
        values[i] = find_values(job, own);
        data->confound_count += values[i].count ? values[i].present : 1;
        if (i == 0 || own->title != own[-1].title) {
            jp_append(&titles, ", ", "%s%s", own->title, values[i].count ? " (by category)" : "");
        }
    }
    size_t width = data->confound_count;
    data->confounds = jp_take_matrix(job, rows.count, width, sizeof(double));
    for (size_t k = 0; k < rows.count; k++) {
        double *out = data->confounds + k * width;
        for (size_t i = 0; i < confounds->count; i++) {
            if (!values[i].count) {
                *out++ = jp_column_at(&confounds->items[i].column, rows.places[k]);
            }
            for (size_t value = 0; value < values[i].present; value++) {
                *out++ = (size_t)values[i].of_row[rows.places[k]] == value;
            }
        }
    }
    jp_append(&job->remarks, "; ", "confounds %.200s", titles.text);
}
