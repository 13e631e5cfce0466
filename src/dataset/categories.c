#include "dataset/categories.h"

#include "dataset/words.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, CHUNK = 256, RECENT = 64 };

struct jp_slot {
    uint64_t key;
    int32_t number; /* from 1; 0 is a free slot */
};

static size_t hash_of(uint64_t key) {
    key *= 0x9e3779b97f4a7c15;
    return (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

static struct jp_slot *find_slot(const jp_numbering *seen, uint64_t key) {
    for (size_t at = hash_of(key);; at++) {
        struct jp_slot *slot = &seen->slots[at & (seen->capacity - 1)];
        if (!slot->number || slot->key == key) {
            return slot;
        }
    }
}

static void make_room(jp_job *job, jp_numbering *seen) {
    jp_numbering old = *seen;
    seen->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    seen->slots = JP_TAKE(job, seen->capacity, struct jp_slot);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].number) {
            *find_slot(seen, old.slots[i].key) = old.slots[i];
        }
    }
}

int32_t jp_number_key(jp_job *job, jp_numbering *seen, uint64_t key) {
    if (2 * seen->count >= seen->capacity) {
        make_room(job, seen);
    }
    struct jp_slot *slot = find_slot(seen, key);
    if (!slot->number) {
        *slot = (struct jp_slot){key, (int32_t)++seen->count};
    }
    return slot->number - 1;
}

static bool is_wide(const jp_column *column) {
    return !column->text && (column->type == JAMPA_TYPE_INT64 || column->type == JAMPA_TYPE_UINT64);
}

/* Numbers the stored values. Wide integers go by their own bits, which a double could not hold. */
static void number_values(jp_job *job, const jp_column *column, size_t most, jp_categories *all) {
    jp_column stored = {column->start, column->step,
                        is_wide(column) ? JAMPA_TYPE_FLOAT64 : column->type, NULL, NULL};
    jp_numbering seen = {0};
    struct jp_slot recent[RECENT] = {0}; /* spares most rows the search */
    for (size_t first = 0; first < all->rows && seen.count <= most; first += CHUNK) {
        union {
            double values[CHUNK];
            uint64_t keys[CHUNK];
        } chunk;
        size_t count = all->rows - first < CHUNK ? all->rows - first : CHUNK;
        jp_column_read(&stored, first, count, chunk.values, 1);
        for (size_t i = 0; i < count; i++) {
            struct jp_slot *known = &recent[hash_of(chunk.keys[i]) % RECENT];
            if (!known->number || known->key != chunk.keys[i]) {
                *known =
                    (struct jp_slot){chunk.keys[i], jp_number_key(job, &seen, chunk.keys[i]) + 1};
            }
            all->of_row[first + i] = known->number - 1;
        }
    }
    all->count = seen.count <= most ? seen.count : 0;
}

static char *spell(jp_job *job, const jp_column *column, size_t row) {
    if (column->text) {
        return jp_clean_word(job, jp_column_word(column, row));
    }
    if (!is_wide(column)) {
        return jp_spell_number(job, jp_column_at(column, row), jp_type_precision(column->type));
    }
    uint64_t bits;
    memcpy(&bits, column->start + (ptrdiff_t)row * column->step, sizeof bits);
    return column->type == JAMPA_TYPE_INT64 ? JP_TEXT(job, "%" PRId64, (int64_t)bits)
                                            : JP_TEXT(job, "%" PRIu64, bits);
}

/* NaN too for a number that is too long to tell from its neighbours. */
static double exact_value(const char *name) {
    double value = jp_word_number(name);
    return fabs(value) < JP_LAST_EXACT_INTEGER ? value : NAN;
}

static void describe(jp_job *job, const jp_column *column, jp_categories *all) {
    all->items = JP_TAKE(job, all->count, jp_category);
    for (size_t row = all->rows; row-- > 0;) {
        all->items[all->of_row[row]].rows++;
        all->items[all->of_row[row]].first_row = row;
    }
    all->are_numbers = true;
    for (jp_category *item = all->items; item < all->items + all->count; item++) {
        item->name = spell(job, column, item->first_row);
        item->value = exact_value(item->name);
        item->is_missing = jampa_means_missing(item->name);
        all->are_numbers &= item->is_missing || !isnan(item->value);
    }
}

static int compare_names(const void *a, const void *b) {
    const jp_category *first = a, *second = b;
    int order = first->is_missing - second->is_missing;
    return order ? order : strcmp(first->name, second->name);
}

static int compare_values(const void *a, const void *b) {
    const jp_category *first = a, *second = b;
    return first->is_missing || second->is_missing
               ? compare_names(a, b)
               : (first->value > second->value) - (first->value < second->value);
}

static void merge(jp_job *job, jp_categories *all) {
    int (*compare)(const void *, const void *) = all->are_numbers ? compare_values : compare_names;
    qsort(all->items, all->count, sizeof *all->items, compare);
    int32_t *merged = JP_TAKE(job, all->count, int32_t);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        jp_category item = all->items[i];
        jp_category *last = all->items + kept - (kept > 0);
        if (kept > 0 && compare(last, &item) == 0) {
            last->rows += item.rows;
            last->first_row = item.first_row < last->first_row ? item.first_row : last->first_row;
        } else {
            all->items[kept++] = item;
            all->present += !item.is_missing;
        }
        merged[all->of_row[item.first_row]] = (int32_t)kept - 1;
    }
    all->count = kept;
    for (size_t row = 0; row < all->rows; row++) {
        all->of_row[row] = merged[all->of_row[row]];
    }
}

jp_categories jp_categorise(jp_job *job, const jp_column *column, size_t rows, size_t most) {
    if (rows >= INT32_MAX) {
        JP_REFUSE(job, "there are %zu rows; give fewer than %d", rows, INT32_MAX);
    }
    jp_categories all = {.rows = rows, .of_row = jp_take_matrix(job, rows, 1, sizeof(int32_t))};
    number_values(job, column, most, &all);
    if (all.count) {
        describe(job, column, &all);
        merge(job, &all);
    }
    for (size_t i = 0; column->text && all.are_numbers && i < all.present; i++) {
        all.items[i].name = jp_spell_number(job, all.items[i].value, DBL_MANT_DIG);
    }
    return all;
}

const jp_category *jp_find_category(const jp_categories *all, const char *name) {
    jp_category key = {(char *)name, exact_value(name), 0, 0, jampa_means_missing(name)};
    if (all->are_numbers && !key.is_missing && isnan(key.value)) {
        return NULL;
    }
    return bsearch(&key, all->items, all->count, sizeof key,
                   all->are_numbers ? compare_values : compare_names);
}
