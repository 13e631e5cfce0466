#include "dataset/matching.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static jp_categories categorise(jp_job *job, const jp_input *input, size_t index) {
    jp_column column = jp_column_along(jp_input_load(job, input, index), 0);
    return jp_categorise(job, &column, input->rows, SIZE_MAX);
}

static bool is_distinct(jp_job *job, const jp_input *input, size_t index) {
    return categorise(job, input, index).present == input->rows;
}

static bool is_whole(const jp_input *input, size_t index) {
    jp_column column = jp_entry_column(input, index);
    return !input->entries[index].array->fault && !jp_column_has_fraction(&column, input->rows);
}

/* The columns that both have and that are named like ids; else the first that holds no fractions.
 */
static void find_shared(const jp_input *ours, const jp_variable *variable, jp_keys *keys) {
    const jp_input *theirs = variable->input;
    jp_keys plain = {0};
    for (size_t k = 0; k < theirs->count && keys->count < JAMPA_MAX_AXES; k++) {
        const char *name = theirs->entries[k].name;
        jp_heading heading = jp_entry_heading(theirs, k);
        bool is_own = variable->choice.count ? k == variable->choice.places[0] : theirs->count == 1;
        bool could = *name && heading != JP_HEADING_UNNAMED && !is_own &&
                     !theirs->entries[k].label_rank &&
                     (heading != JP_HEADING_PLAIN || !plain.count);
        for (size_t j = 0; could && j < ours->count; j++) {
            if (strcasecmp(ours->entries[j].name, name) == 0) {
                jp_keys *into = heading == JP_HEADING_PLAIN ? &plain : keys;
                into->ours[into->count] = j;
                into->theirs[into->count] = k;
                into->count += is_whole(ours, j) && is_whole(theirs, k);
                break;
            }
        }
    }
    *keys = keys->count ? *keys : plain;
}

/* A table's own id: a column that is named so, a count with no header, or words that all differ. */
static size_t find_own(jp_job *job, const jp_input *input) {
    for (size_t i = 0; input->count > 1 && i < input->count; i++) {
        jp_heading heading = jp_entry_heading(input, i);
        jp_column column = jp_entry_column(input, i);
        bool is_id = column.text ||
                     (heading == JP_HEADING_PLAIN ? i == 0 && !*input->entries[i].name &&
                                                        jp_counts_rows(&column, input->rows)
                                                  : heading <= JP_HEADING_ID && is_whole(input, i));
        bool is_free = input->entries[i].role != JP_ROLE_TAKEN && !input->entries[i].label_rank;
        if (is_id && is_free && is_distinct(job, input, i)) {
            return i;
        }
    }
    return JP_NONE;
}

/* Numbers the keys of both tables alike. A key that the other table lacks is −1 in `ours`. */
static void number_keys(jp_job *job, const jp_input *other, const jp_keys *keys, int32_t **ours,
                        int32_t **theirs) {
    *ours = JP_TAKE(job, job->main->rows, int32_t);
    *theirs = JP_TAKE(job, other->rows, int32_t);
    for (size_t k = 0; k < keys->count; k++) {
        jp_categories mine = categorise(job, job->main, keys->ours[k]);
        jp_categories yours = categorise(job, other, keys->theirs[k]);
        jp_numbering seen = {0};
        for (size_t row = 0; row < yours.rows; row++) {
            uint64_t pair = (uint64_t)(*theirs)[row] << 32 | (uint32_t)yours.of_row[row];
            (*theirs)[row] = jp_number_key(job, &seen, pair);
        }
        int32_t known = (int32_t)seen.count;
        for (size_t row = 0; row < mine.rows; row++) {
            const jp_category *same = jp_find_category(&yours, mine.items[mine.of_row[row]].name);
            uint64_t pair =
                (uint64_t)(*ours)[row] << 32 | (uint32_t)(same ? same - yours.items : -1);
            int32_t number = jp_number_key(job, &seen, pair);
            (*ours)[row] = number < known ? number : -1;
        }
    }
}

static bool agree(jp_job *job, const jp_input *other, const jp_keys *keys) {
    if (other->rows != job->main->rows) {
        return false;
    }
    int32_t *ours, *theirs;
    number_keys(job, other, keys, &ours, &theirs);
    return memcmp(ours, theirs, other->rows * sizeof *ours) == 0;
}

/* Ids with different names, or none, are trusted if they are words or if both are indices. But an
 * index that only counts the rows may have been made in saving, and then says nothing. */
static bool trusts_own(jp_job *job, const jp_input *other, jp_keys own) {
    const jp_input *inputs[] = {job->main, other};
    size_t places[] = {own.ours[0], own.theirs[0]};
    int words = 0, unnamed = 0, counting = 0, made_in_saving = 0;
    for (int i = 0; i < 2; i++) {
        jp_column column = jp_entry_column(inputs[i], places[i]);
        bool has_no_name = !*inputs[i]->entries[places[i]].name ||
                           jp_entry_heading(inputs[i], places[i]) == JP_HEADING_UNNAMED;
        bool counts = jp_counts_rows(&column, inputs[i]->rows);
        words += column.text != NULL;
        unnamed += has_no_name;
        counting += counts;
        made_in_saving += counts && has_no_name;
    }
    if (words == 2 || (unnamed == 2 && counting == 0)) {
        return true;
    }
    if (!words && counting < 2 && !(made_in_saving && unnamed == 1) && !agree(job, other, &own)) {
        JP_REFUSE(job,
                  "the ids disagree: '%s' is not %s; give %s to match rows by them, or %s by "
                  "position",
                  jp_entry_name(job, job->main, places[0]), jp_entry_title(job, other, places[1]),
                  jp_setting(job, "id", JP_TEXT(job, "%zu", places[0] + 1)),
                  jp_setting(job, "id", "none"));
    }
    return false;
}

jp_keys jp_find_keys(jp_job *job, const jp_variable *variable) {
    jp_input *ours = job->main, *theirs = variable->input;
    const char *name = job->options.id;
    jp_keys keys = {0};
    if (theirs == ours || !jp_is_table(theirs)) {
        return keys;
    }
    jp_keys own = {1, {JP_NONE}, {find_own(job, theirs)}};
    bool has_ids = jp_is_table(ours) && !(name && strcmp(name, "none") == 0);
    if (has_ids && name) {
        keys.ours[0] = jp_input_find(job, ours, name);
        size_t namesake = jp_input_find(job, theirs, jp_entry_name(job, ours, keys.ours[0]));
        keys.theirs[0] = namesake == JP_NONE ? own.theirs[0] : namesake;
        keys.count = keys.theirs[0] != JP_NONE;
    } else if (has_ids) {
        find_shared(ours, variable, &keys);
        /* Keys that repeat and agree, such as subjects, leave the order within them open. */
        bool is_open =
            !keys.count || (agree(job, theirs, &keys) && !is_distinct(job, theirs, keys.theirs[0]));
        own.ours[0] = is_open && own.theirs[0] != JP_NONE ? find_own(job, ours) : JP_NONE;
        keys = own.ours[0] != JP_NONE && trusts_own(job, theirs, own) ? own : keys;
    }
    for (size_t k = 0; k < keys.count; k++) {
        theirs->entries[keys.theirs[k]].role = JP_ROLE_SHARED_ID;
        if (!ours->entries[keys.ours[k]].role && is_distinct(job, ours, keys.ours[k])) {
            ours->entries[keys.ours[k]].role = JP_ROLE_SHARED_ID;
        }
    }
    if (own.theirs[0] != JP_NONE) {
        theirs->entries[own.theirs[0]].role = JP_ROLE_SHARED_ID;
    }
    keys.count = keys.count && agree(job, theirs, &keys) ? 0 : keys.count;
    return keys;
}

static bool are_same(const jp_column *column, size_t row, size_t other) {
    double first = jp_column_at(column, row), second = jp_column_at(column, other);
    return column->text ? strcmp(jp_column_word(column, row), jp_column_word(column, other)) == 0
                        : first == second || (isnan(first) && isnan(second));
}

void jp_match_rows(jp_job *job, const jp_keys *keys, size_t rows, jp_variable *variable) {
    const jp_input *other = variable->input;
    jp_column *column = &variable->column;
    if (!keys->count && variable->length != rows) {
        JP_REFUSE(job, "there are %zu %s for %zu rows, from %s; give one for each row",
                  variable->length, variable->option, rows, variable->title);
    } else if (!keys->count) {
        return;
    }
    int32_t *ours, *theirs;
    size_t size = jp_type_size(column->type), *row_of_key = JP_TAKE(job, other->rows, size_t);
    char *values = jp_take_matrix(job, rows, 1, size);
    number_keys(job, other, keys, &ours, &theirs);
    const char *key = jp_entry_name(job, job->main, keys->ours[0]);
    const char *advice = JP_TEXT(job, "correct it, or give %s to match rows by position",
                                 jp_setting(job, "id", "none"));
    for (size_t row = 0; row < other->rows; row++) {
        size_t *known = &row_of_key[theirs[row]]; /* from 1 */
        if (*known && !are_same(column, *known - 1, row)) {
            JP_REFUSE(job, "%s and %s of %s have the same '%s' and different %s; %s",
                      jp_row_name(job, other, *known - 1), jp_row_name(job, other, row),
                      jp_input_name(other), key, variable->option, advice);
        }
        *known = row + 1;
    }
    for (size_t row = 0; row < rows; row++) {
        if (ours[row] < 0) {
            JP_REFUSE(job, "the '%s' in %s is not in %s; %s", key, jp_row_name(job, job->main, row),
                      jp_input_name(other), advice);
        }
        ptrdiff_t from = (ptrdiff_t)row_of_key[ours[row]] - 1;
        memcpy(values + row * size, column->start + from * column->step, size);
    }
    column->start = values;
    column->step = (ptrdiff_t)size;
    variable->length = rows;
    variable->title = JP_TEXT(job, "%s, matched by '%s'", variable->title, key);
}
