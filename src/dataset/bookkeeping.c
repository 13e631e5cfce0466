#include "dataset/bookkeeping.h"

#include "dataset/words.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_TO_TELL = 8,   /* a toy feature may well run 1, 2, 3 */
    ROWS_TO_DOUBT = 20, /* and a small table is often sorted by a true feature */
    FEWEST_STAIRS = 4,
    FEW_COLUMNS = 2 /* more of one kind are measurements */
};
static const double STEP_ROUNDING = 0.01; /* by which even steps may differ, as a share of one */

bool jp_is_bookkeeping(const jp_input *table, size_t index, const jp_column *column) {
    jp_heading heading = jp_entry_heading(table, index);
    if (heading == JP_HEADING_ID || heading == JP_HEADING_DESIGN) {
        return !jp_column_has_fraction(column, table->rows);
    }
    return heading != JP_HEADING_PLAIN && heading != JP_HEADING_X;
}

/* A column over the labelled rows, read only for as long as it could be bookkeeping. */
typedef struct {
    size_t rows, rises, falls, unit_steps, longest_tie;
    double least, most;
    bool is_whole, is_even;
    bool returns; /* to its first value */
} profile;

/* Dates as spreadsheets and MATLAB count them (2000 to 2039), as 20240301, and in Unix's seconds
 * or milliseconds. Wider ranges would take in more salaries, prices and counts. */
static bool are_dates(const profile *seen) {
    return (seen->least >= 36526 && seen->most < 51136) ||
           (seen->least >= 730486 && seen->most < 745096) ||
           (seen->least >= 19500101 && seen->most <= 20391231 && seen->is_whole) ||
           (seen->least >= 1e9 && seen->most < 0x1p31) ||
           (seen->least >= 1e12 && seen->most < 1000 * 0x1p31);
}

static size_t fewer_turns(const profile *seen) {
    return seen->rises < seen->falls ? seen->rises : seen->falls;
}

/* As an index does with rows dropped or blocks moved, or when it is shuffled. */
static bool runs_like_index(const profile *seen, size_t most_turns, size_t rows) {
    return seen->is_whole && seen->longest_tie == 1 &&
           (fewer_turns(seen) < most_turns || seen->most - seen->least < (double)rows);
}

/* As a count does that starts again in each block. */
static bool mostly_counts(const profile *seen) {
    return seen->is_whole && 4 * (seen->unit_steps + FEWEST_STAIRS) >= 3 * seen->rows;
}

/* As a subject's number does, over two rows or more on average. */
static bool holds_still(const profile *seen, size_t spare_changes) {
    return seen->is_whole && !seen->returns &&
           2 * (seen->rises + seen->falls + 1) <= seen->rows + 2 * spare_changes;
}

static bool read_profile(const jp_column *column, const jp_categories *labels, size_t most_turns,
                         bool reads_all, profile *seen) {
    *seen = (profile){.least = INFINITY, .most = -INFINITY, .is_whole = true, .is_even = true};
    double first = NAN, last = NAN, step = NAN;
    for (size_t row = 0, tie = 0; row < labels->rows; row++) {
        double value = jp_column_at(column, row);
        if ((size_t)labels->of_row[row] >= labels->present || !isfinite(value)) {
            continue;
        }
        seen->returns |= value == first && value != last;
        first = seen->rows ? first : value;
        step = seen->rows++ == 1 ? value - last : step;
        seen->is_even &= !(fabs(value - last - step) > STEP_ROUNDING * fabs(step));
        seen->is_whole &= value == floor(value) && fabs(value) < JP_LAST_EXACT_INTEGER;
        seen->rises += value > last;
        seen->unit_steps += value == last + 1;
        seen->falls += value < last;
        tie = value == last ? tie + 1 : 1;
        seen->longest_tie = tie > seen->longest_tie ? tie : seen->longest_tie;
        seen->least = value < seen->least ? value : seen->least;
        seen->most = value > seen->most ? value : seen->most;
        last = value;
        bool could = runs_like_index(seen, most_turns, labels->rows) || are_dates(seen) ||
                     mostly_counts(seen) ||
                     ((fewer_turns(seen) == 0 || holds_still(seen, FEWEST_STAIRS)) &&
                      2 * seen->longest_tie <= labels->rows);
        if (!could && !(reads_all && seen->is_whole)) {
            return false;
        }
    }
    return seen->least < seen->most;
}

/* Stops once there have been too many repeats for the column to be of interest. */
static size_t count_distinct(jp_job *job, const jp_column *column, size_t rows,
                             size_t most_repeats) {
    jp_numbering seen = {0};
    size_t count = 0;
    for (size_t row = 0; row < rows && count - seen.count <= most_repeats; row++) {
        double value = jp_column_at(column, row);
        uint64_t key;
        memcpy(&key, &value, sizeof key);
        count += !isnan(value) && jp_number_key(job, &seen, key) >= 0;
    }
    return seen.count;
}

/* Whether the values lie at even steps and each is as common as the others, in any order of the
 * rows. A grid or a column of ranks does so too, so this tells nothing without a name. */
static bool ticks_evenly(jp_job *job, const jp_column *column, size_t rows) {
    jp_categories all = jp_categorise(job, column, rows, SIZE_MAX);
    const jp_category *ticks = all.items;
    bool is_even = all.present >= FEWEST_STAIRS;
    for (size_t i = 1; is_even && i < all.present; i++) {
        double steps = (ticks[i].value - ticks[i - 1].value) / (ticks[1].value - ticks[0].value);
        is_even = fabs(steps - 1) <= STEP_ROUNDING && ticks[i].rows == ticks[0].rows;
    }
    return is_even;
}

/* Whether the label changes less than half as often as it would in shuffled rows. */
static bool come_in_blocks(const jp_categories *labels) {
    if (labels->count < 2) {
        return true; /* they are not known yet, and may */
    }
    double changes = 0, expected = (double)labels->rows;
    for (size_t row = 1; row < labels->rows; row++) {
        changes += labels->of_row[row] != labels->of_row[row - 1];
    }
    for (size_t i = 0; i < labels->count; i++) {
        expected -= pow((double)labels->items[i].rows, 2) / (double)labels->rows;
    }
    return 2 * changes < expected;
}

typedef enum {
    MEASURE,
    ROW_NUMBER,
    INDEX,
    BLOCKS,
    TIME,
    SORTED,
    COUNT,
    DATES,
    SERIALS,
    KINDS
} kind;

typedef struct {
    const jp_categories *labels;
    size_t columns;
    bool has_y;
} setting;

static kind judge(jp_job *job, const setting *table, const jp_column *column, size_t index,
                  bool is_first, bool is_last) {
    size_t rows = table->labels->rows;
    const char *name = job->main->entries[index].name;
    bool is_x = jp_entry_heading(job->main, index) == JP_HEADING_X && !table->has_y;
    /* pandas calls the first column of a file with no header 0. */
    bool is_nameless = !*name || (is_first && strcmp(name, "0") == 0);
    if (jp_counts_rows(column, rows)) {
        return (is_first && is_nameless) || is_x ? ROW_NUMBER : INDEX;
    }
    if ((strcmp(name, "t") == 0 || strcmp(name, "TR") == 0) && rows >= ROWS_TO_DOUBT &&
        ticks_evenly(job, column, rows)) {
        return TIME;
    }
    /* Among many columns of counts, some are in order by chance. */
    size_t run = ROWS_TO_TELL + (is_first || is_last ? 0 : (size_t)ilogb((double)table->columns));
    profile seen;
    if (!read_profile(column, table->labels, rows / run, is_x || is_nameless, &seen) ||
        seen.rows < ROWS_TO_DOUBT) {
        return MEASURE;
    }
    bool is_index = runs_like_index(&seen, rows / run, rows);
    bool is_long = is_nameless && seen.least >= (double)rows && (is_first || seen.least >= 1e4);
    bool is_key = is_nameless && is_first;
    double share = seen.is_whole && (is_index || is_x || is_long || is_key)
                       ? (double)count_distinct(job, column, rows, rows / 4) / (double)seen.rows
                       : 0;
    if (share >= 1 && (is_index || is_x)) {
        return is_x && is_index ? ROW_NUMBER : INDEX;
    }
    size_t stairs = seen.rises + seen.falls + 1;
    if (stairs >= FEWEST_STAIRS && 2 * seen.longest_tie <= seen.rows) {
        if (fewer_turns(&seen) == 0 && (seen.is_even || come_in_blocks(table->labels))) {
            return SORTED;
        }
        if (holds_still(&seen, 0) && come_in_blocks(table->labels) &&
            count_distinct(job, column, rows, rows) == stairs) {
            return BLOCKS;
        }
    }
    if (mostly_counts(&seen) && seen.most - seen.least >= ROWS_TO_DOUBT - 1) {
        return COUNT;
    }
    bool are_serials = is_long ? share > 0.8 : is_key && share >= 1;
    return are_dates(&seen) ? DATES : are_serials ? SERIALS : MEASURE;
}

static const char *advice(jp_job *job, const char *columns) {
    return JP_TEXT(
        job, "and could separate the classes by itself; leave it out with %s, or use it with %s",
        jp_setting(job, "ignore", columns), jp_option(job, "keep"));
}

void jp_find_counters(jp_job *job, const jp_view *view, const jp_categories *labels,
                      jp_subset *columns, jp_names *left_out, jp_line *doubts) {
    static const char *const looks[KINDS] = {
        [INDEX] = "an index, with a different whole number in each row",
        [SORTED] = "a count or a time, since the rows are sorted by it",
        [BLOCKS] = "a subject or a session, since each of its values fills one block of rows",
        [COUNT] = "a count, since it mostly rises by 1",
        [TIME] = "a time, by its name and its even steps",
        [DATES] = "dates",
        [SERIALS] = "record numbers"};
    if (columns->count < 2 || view->rows < ROWS_TO_TELL) {
        return;
    }
    setting table = {labels, columns->count, false};
    for (size_t i = 0; i < job->main->count; i++) {
        table.has_y |= strcmp(job->main->entries[i].name, "Y") == 0;
    }
    jp_names found[KINDS] = {0};
    jp_line numbers[KINDS] = {0};
    size_t kept = 0;
    for (size_t j = 0; j < table.columns; j++) {
        size_t index = columns->places[j];
        kind seen = job->main->entries[index].role == JP_ROLE_KEPT
                        ? MEASURE
                        : judge(job, &table, &view->of_column[index], index, j == 0,
                                j + 1 == table.columns);
        if (seen != MEASURE) {
            jp_names_add(seen == ROW_NUMBER ? left_out : &found[seen],
                         jp_entry_name(job, job->main, index));
            jp_append(&numbers[seen], ",", "%s", jp_entry_word(job, job->main, index));
        }
        columns->places[kept] = index;
        kept += seen != ROW_NUMBER;
    }
    columns->count = kept;
    for (kind seen = INDEX; seen < KINDS; seen++) {
        if (found[seen].count && (seen < SORTED || found[seen].count <= FEW_COLUMNS)) {
            jp_append(doubts, ". Also, ", "%s looks like %s, %s", jp_names_text(job, &found[seen]),
                      looks[seen], advice(job, numbers[seen].text));
        }
    }
}

void jp_doubt_array_ends(jp_job *job, const jp_view *view, jp_subset columns,
                         const bool *is_named) {
    if (!view->of_column || columns.count < 2 || view->rows < ROWS_TO_DOUBT) {
        return;
    }
    for (size_t j = 0; j < columns.count; j += columns.count - 1) {
        size_t place = columns.places[j];
        if (!is_named[place] && jp_counts_rows(&view->of_column[place], view->rows)) {
            const char *name = JP_TEXT(job, job->loader.keywords ? "column %zu" : "%zu", place + 1);
            JP_FAULT(job, "'%s' counts the rows, %s", jp_feature_name(job, place),
                     advice(job, name));
        }
    }
}
