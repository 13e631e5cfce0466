#include "tables/categories.h"

#include <jampa/table.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double LAST_EXACT_INTEGER = 0x1p53;

/* NaN for text, and for a number too long to tell from its neighbours. */
static double value_of(const char *word, locale_t plain) {
    locale_t own = uselocale(plain);
    char *end = NULL;
    double value = word[strspn(word, "+-.0123456789eE")] ? NAN : strtod(word, &end);
    (void)uselocale(own);
    return end && end > word && !*end && fabs(value) < LAST_EXACT_INTEGER ? value : NAN;
}

static char *shortest_name(double value, locale_t plain) {
    locale_t own = uselocale(plain);
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value + 0.0);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    (void)uselocale(own);
    return strdup(text);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const jp_category *)a)->name, ((const jp_category *)b)->name);
}

static int compare_values(const void *a, const void *b) {
    double first = ((const jp_category *)a)->value;
    double second = ((const jp_category *)b)->value;
    return (first > second) - (first < second);
}

/* A category for each spelling that occurs, with the spelling's number as its class. */
static bool list_spellings(jp_categories *all, locale_t plain) {
    const jampa_labels *labels = all->labels;
    for (size_t row = 0; row < labels->rows; row++) {
        all->items[all->spelling_of_row[row]].rows++;
    }
    for (size_t i = 0; i < labels->count; i++) {
        all->of_spelling[i] = -1;
        if (all->items[i].rows == 0) {
            continue;
        }
        char *name = jampa_clean_word(labels->spellings[i]);
        if (!name) {
            return false;
        }
        double value = value_of(name, plain);
        all->are_numbers = all->are_numbers && !isnan(value);
        all->items[all->count++] =
            (jp_category){name, value, all->items[i].rows, (int32_t)i, false};
    }
    return true;
}

static void merge(jp_categories *all) {
    int (*compare)(const void *, const void *) = all->are_numbers ? compare_values : compare_names;
    qsort(all->items, all->count, sizeof *all->items, compare);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        jp_category item = all->items[i];
        if (kept > 0 && compare(&all->items[kept - 1], &item) == 0) {
            all->items[kept - 1].rows += item.rows;
            free(item.name);
        } else {
            all->items[kept] = item;
            all->items[kept].class = (int32_t)kept;
            kept++;
        }
        all->of_spelling[item.class] = (int32_t)kept - 1;
    }
    all->count = kept;
}

bool jp_categories_make(jp_categories *all, const jampa_labels *labels,
                        const int32_t *spelling_of_row) {
    *all = (jp_categories){.labels = labels,
                           .spelling_of_row = spelling_of_row,
                           .items = calloc(labels->count, sizeof *all->items),
                           .are_numbers = true,
                           .of_spelling = calloc(labels->count, sizeof *all->of_spelling)};
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    bool done = all->items && all->of_spelling && list_spellings(all, plain);
    if (done) {
        merge(all);
    }
    for (size_t i = 0; done && all->are_numbers && i < all->count; i++) {
        free(all->items[i].name);
        done = (all->items[i].name = shortest_name(all->items[i].value, plain)) != NULL;
    }
    freelocale(plain);
    return done;
}

void jp_categories_release(jp_categories *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->items[i].name);
    }
    free(all->items);
    free(all->of_spelling);
}

bool jp_categories_find(const jp_categories *all, const char *name, jp_category **found) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    double value = value_of(name, plain);
    freelocale(plain);
    *found = NULL;
    for (jp_category *item = all->items; item < all->items + all->count; item++) {
        if (strcmp(item->name, name) == 0 || (!*found && item->value == value)) {
            *found = item;
        }
    }
    return true;
}
