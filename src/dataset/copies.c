#include "dataset/copies.h"

#include "dataset/words.h"

#include <math.h>

/* A column of random bits matches the labels in n further rows with a chance of 2^−n. This many
 * more than log2 of the columns that repeat a value at all make that rare among them. */
enum { SPARE_ROWS = 5 };

/* Of the columns that repeat a value, about 2^−3 at most are sparse in just the same way. */
enum { SPARSE_BITS = 3 };

/* A table may have one-hot labels besides. More could be the centres of classes with no noise. */
enum { MOST_CODES = 2 };

typedef struct {
    const jp_view *view;
    const jp_categories *labels;
    double *of_class;
    size_t repeating; /* columns that had a value twice in a class */
} search;

/* The classes with one row say nothing, so it is the others that must differ. Returns the rows
 * that bear out a recode, or 0. */
static size_t count_repeats(search *work, size_t slice, size_t column) {
    const jp_categories *labels = work->labels;
    double some = NAN;
    bool varies = false, has_gap = false;
    size_t repeats = 0;
    /* First one row of each class, which is enough to pass over a constant. */
    for (size_t i = 0; i < labels->present + labels->rows; i++) {
        if (i == labels->present && !varies && !has_gap) {
            return 0;
        }
        size_t row = i < labels->present ? labels->items[i].first_row : i - labels->present;
        size_t class = (size_t)labels->of_row[row];
        if (i >= labels->present &&
            (class >= labels->present || labels->items[class].first_row == row)) {
            continue;
        }
        double value = jp_view_at(work->view, slice, row, column), *known = &work->of_class[class];
        if (i >= labels->present && !isnan(*known)) {
            if (value != *known && !isnan(value)) {
                return 0;
            }
            work->repeating += !repeats && value == *known;
            repeats += value == *known;
            continue;
        }
        *known = value;
        has_gap |= isnan(value);
        if (labels->items[class].rows > 1 && !isnan(value)) {
            varies |= !isnan(some) && value != some;
            some = value;
        }
    }
    return varies ? repeats : 0;
}

/* A sparse column may well have its few values just in a tiny class, however many rows agree on 0.
 * Gives log2 of the ways to place the rows that differ from the largest class, after the first of
 * each kind. */
static double placement_bits(const search *work) {
    const jp_category *items = work->labels->items;
    size_t largest = 0, rows = 0, others = 0;
    for (size_t i = 0; i < work->labels->present; i++) {
        largest = items[i].rows > items[largest].rows ? i : largest;
    }
    for (size_t i = 0; i < work->labels->present; i++) {
        rows += items[i].rows;
        others += work->of_class[i] != work->of_class[largest] ? items[i].rows : 0;
    }
    double bits = 0;
    for (size_t i = 1; i < others && i < rows - others; i++) {
        bits += log2((double)(rows - 1 - i) / (double)i);
    }
    return bits;
}

void jp_take_recodes(jp_job *job, const jp_view *view, const jp_categories *labels,
                     const bool *is_named, jp_subset *columns, jp_names *taken) {
    search work = {view, labels, JP_TAKE(job, labels->count, double), 0};
    bool *is_marked = JP_TAKE(job, columns->count, bool);
    double *evidence = JP_TAKE(job, columns->count, double); /* in bits, as chance is 2^−bits */
    for (size_t j = 0; j < columns->count; j++) {
        size_t place = columns->places[j], repeats = 0;
        for (size_t slice = 0; !is_named[place] && !repeats && slice < view->slices; slice++) {
            repeats = count_repeats(&work, slice, place);
        }
        evidence[j] = repeats ? fmin((double)repeats, placement_bits(&work) + SPARSE_BITS) : 0;
    }
    size_t count = 0;
    for (size_t j = 0; j < columns->count; j++) {
        count += is_marked[j] = evidence[j] >= SPARE_ROWS + ilogb((double)work.repeating + 1);
    }
    if (count > MOST_CODES && count == columns->count && count != labels->present) {
        return; /* each class is one point, and these are not one-hot */
    }
    bool are_many = count > MOST_CODES + (jp_is_table(job->main) ? labels->present : 0);
    jp_names many = {0};
    jp_take_marked(job, is_marked, columns, are_many ? &many : taken);
    if (are_many) {
        JP_FAULT(
            job,
            "%s have one value in each class, and may be the labels again; leave them out with "
            "%s, or use them with %s",
            jp_names_text(job, &many), jp_option(job, "ignore"),
            jp_setting(job, "keep", "first:last"));
    }
}

static bool is_copy(const jp_view *view, size_t column, const jp_variable *variable) {
    const jp_column *values = &variable->column;
    bool same = true;
    for (size_t row = 0; same && row < view->rows; row++) {
        double own = jp_view_at(view, 0, row, column);
        double other =
            values->text ? jp_word_value(jp_column_word(values, row)) : jp_column_at(values, row);
        same = own == other || (isnan(own) && isnan(other));
    }
    return same;
}

void jp_take_copies(jp_job *job, const jp_view *view, const jp_variable *variables, size_t count,
                    const bool *is_named, jp_subset *columns, jp_names *taken) {
    bool *is_marked = JP_TAKE(job, columns->count, bool);
    for (size_t j = 0; j < columns->count; j++) {
        for (size_t i = 0; i < count && !is_named[columns->places[j]]; i++) {
            is_marked[j] |= is_copy(view, columns->places[j], &variables[i]);
        }
    }
    jp_take_marked(job, is_marked, columns, taken);
}
