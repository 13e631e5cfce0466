#include "dataset/features.h"

#include "dataset/bookkeeping.h"
#include "dataset/copies.h"
#include "dataset/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_TO_SEE_TEXT = 200 };

static jp_choice choose(jp_job *job, const char *option, const char *list, size_t count) {
    jp_input *table = jp_is_table(job->main) ? job->main : NULL;
    jp_choice choice = list ? jp_choose_columns(job, table, count, list) : (jp_choice){0};
    if (choice.unknown) {
        JP_REFUSE(job, "there is no column or range '%.100s' for %s; the columns are %s",
                  choice.unknown, jp_option(job, option),
                  table ? jp_entry_names(job, table)
                        : JP_TEXT(job, "'column 1' to 'column %zu'", count));
    }
    return choice;
}

void jp_take_named_columns(jp_job *job) {
    jp_input *table = job->main;
    const char *id =
        job->options.id && strcmp(job->options.id, "none") != 0 ? job->options.id : NULL;
    jp_take_entries(table, choose(job, "ignore", job->options.ignore, table->count));
    jp_choice ids = choose(job, "id", id, table->count);
    if (ids.count > 1) {
        JP_REFUSE(job, "%s takes one column", jp_option(job, "id"));
    }
    jp_take_entries(table, ids);
}

typedef enum { USED, TEXT, BROKEN, BOOKKEEPING, LABEL_NAME, EMPTY_MARGIN, FATES } fate;

static bool is_gap(const char *word) {
    return jampa_means_missing(word + strspn(word, " "));
}

/* Text is a faulty feature if at least half of its first rows are numbers or quantities. Only the
 * rows that will be used count. Bounds, such as < 100, are bins unless plain numbers lie among
 * them. */
static fate judge_text(const jp_column *column, jp_subset rows, size_t *first_word) {
    size_t words = 0, numbers = 0, bounds = 0;
    bool has_plain = false;
    *first_word = JP_NONE;
    for (size_t i = 0; i < rows.count; i++) {
        bool is_counted = words + numbers < ROWS_TO_SEE_TEXT;
        if (!is_counted && *first_word != JP_NONE) {
            break;
        }
        const char *word = jp_column_word(column, rows.places[i]);
        bool is_number = !isnan(jp_word_value(word));
        if (is_number || !is_gap(word)) {
            *(is_number || jp_is_quantity(word) ? &numbers : &words) += is_counted;
            bounds += is_counted && (*word == '<' || *word == '>') && jp_is_quantity(word);
            has_plain |= is_number;
            *first_word = is_number || *first_word != JP_NONE ? *first_word : rows.places[i];
        }
    }
    size_t bins = has_plain ? 0 : bounds;
    return *first_word == JP_NONE ? USED : numbers - bins >= words + bins ? BROKEN : TEXT;
}

static fate judge_column(jp_job *job, const jp_view *view, jp_subset rows, size_t index,
                         size_t *first_word) {
    const jp_entry *entry = &job->main->entries[index];
    jp_column *column = &view->of_column[index];
    bool is_kept = entry->role == JP_ROLE_KEPT;
    if (entry->array->fault) {
        (void)jp_input_load(job, job->main, index); /* which refuses it */
    }
    if (!is_kept && !*entry->name && jp_column_is_empty(column, view->rows)) {
        return EMPTY_MARGIN;
    }
    if (!is_kept &&
        (entry->role == JP_ROLE_SHARED_ID || jp_is_bookkeeping(job->main, index, column))) {
        return BOOKKEEPING;
    }
    fate found = column->text ? judge_text(column, rows, first_word) : USED;
    if (found != USED) {
        return is_kept ? BROKEN : found;
    }
    if (!is_kept && entry->label_rank > 1) {
        return LABEL_NAME;
    }
    *column = jp_read_as_numbers(job, entry->array);
    return USED;
}

static void judge_table(jp_job *job, const jp_view *view, jp_subset rows, jp_subset *columns,
                        jp_names found[FATES]) {
    jp_line to_type = {""};
    const char *example = NULL;
    size_t kept = 0;
    for (size_t j = 0; j < columns->count; j++) {
        size_t index = columns->places[j], row = 0;
        fate own = judge_column(job, view, rows, index, &row);
        if (own == USED) {
            columns->places[kept++] = index;
            continue;
        }
        const char *name = jp_entry_name(job, job->main, index);
        jp_names_add(&found[own], name);
        if (own == BROKEN) {
            jp_append(&to_type, ",", "%s", jp_entry_word(job, job->main, index));
        }
        if (own == BROKEN && !example) {
            example = JP_TEXT(job, "'%.40s' on %s, in '%s', is not a number",
                              jp_column_word(&view->of_column[index], row),
                              jp_row_name(job, job->main, row), name);
        }
    }
    columns->count = kept;
    if (example) {
        JP_FAULT(job, "%s%s; correct that, or give %s", example,
                 found[BROKEN].count > 1
                     ? JP_TEXT(job, ", and %zu columns in all have text among numbers",
                               found[BROKEN].count)
                     : "",
                 jp_setting(job, "ignore", to_type.text));
    }
}

static int compare_places(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* `is_named` marks the columns that the user asked for one by one. */
static jp_subset apply_options(jp_job *job, const jp_view *view, bool *is_named) {
    jp_entry *entries = jp_is_table(job->main) ? job->main->entries : NULL;
    bool *is_ignored = JP_TAKE(job, view->columns, bool);
    jp_choice wanted = choose(job, "features", job->options.features, view->columns);
    jp_choice kept = choose(job, "keep", job->options.keep, view->columns);
    jp_choice ignored = choose(job, "ignore", entries ? NULL : job->options.ignore, view->columns);
    for (const jp_choice *choice = &wanted; choice; choice = choice == &wanted ? &kept : NULL) {
        for (size_t i = 0; i < choice->count; i++) {
            size_t place = choice->places[i];
            is_named[place] |= choice->is_named[i] || choice == &kept;
            if (entries && entries[place].role != JP_ROLE_TAKEN &&
                (is_named[place] || !entries[place].array->is_text)) {
                entries[place].role = JP_ROLE_KEPT;
            }
        }
    }
    for (size_t i = 0; i < ignored.count; i++) {
        is_ignored[ignored.places[i]] = true;
    }
    jp_subset all = wanted.count ? (jp_subset){wanted.count, wanted.places}
                                 : jp_subset_of_all(job, view->columns);
    size_t count = 0;
    for (size_t j = 0; j < all.count; j++) {
        size_t place = all.places[count] = all.places[j];
        count += !is_ignored[place] && !(entries && entries[place].role == JP_ROLE_TAKEN);
    }
    if (view->sparse.starts && wanted.count) {
        qsort(all.places, count, sizeof *all.places, compare_places);
    }
    return (jp_subset){count, all.places};
}

jp_subset jp_choose_features(jp_job *job, const jp_view *view, jp_subset rows,
                             const jp_variable *named_labels, const jp_categories *labels,
                             const jp_variable *others, size_t other_count) {
    bool *is_named = JP_TAKE(job, view->columns, bool), is_table = jp_is_table(job->main);
    jp_subset columns = apply_options(job, view, is_named);
    jp_names found[FATES] = {0}, like_labels = {0}, like_others = {0};
    if (is_table) {
        judge_table(job, view, rows, &columns, found);
    }
    /* Labels that are given beside a table, however small, may have been taken from it. */
    bool are_apart = is_table && named_labels->input != job->main;
    jp_take_copies(job, view, named_labels, are_apart, is_named, &columns, &like_labels);
    jp_take_recodes(job, view, labels, is_named, &columns, &like_labels);
    jp_take_copies(job, view, others, other_count, is_named, &columns, &like_others);
    /* Copies have gone by now, so a sorted code for the classes raises no doubt. */
    if (is_table) {
        jp_find_counters(job, view, labels, &columns, &found[BOOKKEEPING], &job->faults);
    } else {
        jp_doubt_array_ends(job, view, columns, is_named);
    }
    jp_tell_left_out(job, &found[BOOKKEEPING], "bookkeeping");
    jp_tell_left_out(job, &found[TEXT], "text");
    jp_tell_left_out(job, &found[LABEL_NAME], "named like labels");
    jp_tell_left_out(job, &like_labels, "the labels again");
    jp_tell_left_out(job, &like_others, "a group or a confound");
    if (!columns.count) {
        jp_refuse_any_faults(job);
        JP_REFUSE(job, "no column is left as a feature%s%s; name some with %s",
                  job->left_out.text[0] ? " without " : "", job->left_out.text,
                  jp_option(job, "keep"));
    }
    return columns;
}
