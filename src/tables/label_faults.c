#include "tables/label_faults.h"

#include "numerics/task.h"
#include "tables/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A slip of the keyboard is rare beside the right spelling. Short labels, such as the genotypes
 * AA and Aa, often differ by case alone. */
enum { RARITY = 5, SHORTEST_SLIP = 3, FEW_CLASSES = 10 };

typedef struct {
    char text[48];
} place;

static place first_place(const jp_categories *all, const jp_category *item) {
    size_t row = 0;
    while (all->items + all->of_spelling[all->spelling_of_row[row]] != item) {
        row++;
    }
    const size_t *lines = all->labels->lines;
    place found;
    (void)snprintf(found.text, sizeof found.text, lines ? "line %zu" : "row %zu (counting from 1)",
                   lines ? lines[all->spelling_of_row[row]] : row + 1);
    return found;
}

static jampa_status refuse_missing(const jp_categories *all, jampa_call *call) {
    for (const jp_category *item = all->items; item < all->items + all->count; item++) {
        if (jampa_means_missing(item->name) && !item->is_named) {
            return jp_fail(call, JAMPA_BAD_INPUT,
                           "missing value: the %s in %s is '%s'; fill it in, or delete the row",
                           all->labels->are_groups ? "group" : "label", first_place(all, item).text,
                           item->name);
        }
    }
    return JAMPA_OK;
}

/* Conditions such as angles are each repeated alike, where measurements thin out into rare values.
 * Whole numbers get more trust, and full trust if they count the classes. */
static bool are_measurements(const jp_categories *all) {
    if (!all->are_numbers || all->count <= FEW_CLASSES) {
        return false;
    }
    size_t lone = 0, fewest = SIZE_MAX, most = 0;
    bool has_fraction = false;
    for (const jp_category *item = all->items; item < all->items + all->count; item++) {
        lone += item->rows == 1;
        fewest = item->rows < fewest ? item->rows : fewest;
        most = item->rows > most ? item->rows : most;
        has_fraction |= item->value != floor(item->value);
    }
    if (has_fraction) {
        return lone > 0 || (fewest == 2 && RARITY * fewest <= most);
    }
    bool count_classes =
        all->items[0].value >= 0 && all->items[all->count - 1].value <= (double)all->count;
    return !count_classes && RARITY * lone >= all->count;
}

static jampa_status refuse_measurements(const jp_categories *all, jampa_call *call) {
    const jampa_labels *labels = all->labels;
    if (labels->chosen_count > 0 || !are_measurements(all)) {
        return JAMPA_OK;
    }
    return jp_fail(call, JAMPA_BAD_INPUT,
                   "the labels look like measurements, with %zu values from %s to %s in %zu rows; "
                   "give the classes with %s, or if these are classes, number them from 0",
                   all->count, all->items[0].name, all->items[all->count - 1].name, labels->rows,
                   labels->labels_option);
}

typedef struct {
    char *word;
    const jp_category *item;
} folded;

/* The commonest of those that fold alike comes first. */
static int compare_folded(const void *a, const void *b) {
    const folded *first = a, *second = b;
    int order = strcmp(first->word, second->word);
    return order ? order
                 : (first->item->rows < second->item->rows) -
                       (first->item->rows > second->item->rows);
}

static jampa_status refuse_rare_twin(const jp_categories *all, const folded *sorted,
                                     jampa_call *call) {
    const folded *common = sorted;
    for (const folded *rare = sorted; rare < sorted + all->count; rare++) {
        common = strcmp(common->word, rare->word) == 0 ? common : rare;
        if (!rare->item->is_named && RARITY * rare->item->rows <= common->item->rows &&
            strlen(rare->word) >= SHORTEST_SLIP) {
            return jp_fail(call, JAMPA_BAD_INPUT,
                           "the label '%.40s' in %s differs from '%.40s' only in case, width or a "
                           "full stop; correct it, or name it in %s to keep it",
                           rare->item->name, first_place(all, rare->item).text, common->item->name,
                           all->labels->classes_option);
        }
    }
    return JAMPA_OK;
}

static jampa_status refuse_slips(const jp_categories *all, jampa_call *call) {
    folded *list = calloc(all->count, sizeof *list);
    bool done = list != NULL;
    for (size_t i = 0; done && i < all->count; i++) {
        list[i] = (folded){jp_fold_word(all->items[i].name), &all->items[i]};
        done = list[i].word != NULL;
    }
    if (done) {
        qsort(list, all->count, sizeof *list, compare_folded);
    }
    jampa_status status = done ? refuse_rare_twin(all, list, call) : JAMPA_NO_MEMORY;
    for (size_t i = 0; list && i < all->count; i++) {
        free(list[i].word);
    }
    free(list);
    return status;
}

jampa_status jp_refuse_label_faults(const jp_categories *all, jampa_call *call) {
    jampa_status status = refuse_missing(all, call);
    if (status || all->labels->are_groups) {
        return status;
    }
    return all->are_numbers ? refuse_measurements(all, call) : refuse_slips(all, call);
}
