#include "dataset/classes.h"

#include "dataset/words.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A slip of the keyboard is rare beside the right spelling. Short labels, such as the genotypes
 * AA and Aa, often differ by case alone. */
enum { RARITY = 5, SHORTEST_SLIP = 3, FEW_CLASSES = 10 };

/* Conditions such as angles are each repeated alike, where measurements thin out into rare values.
 * Whole numbers get more trust, and full trust if they count the classes. */
static bool are_measurements(const jp_categories *all) {
    if (!all->are_numbers || all->present <= FEW_CLASSES) {
        return false;
    }
    size_t lone = 0, fewest = SIZE_MAX, most = 0;
    bool has_fraction = false;
    for (const jp_category *item = all->items; item < all->items + all->present; item++) {
        lone += item->rows == 1;
        fewest = item->rows < fewest ? item->rows : fewest;
        most = item->rows > most ? item->rows : most;
        has_fraction |= item->value != floor(item->value);
    }
    if (has_fraction) {
        return lone > 0 || (fewest == 2 && RARITY * fewest <= most);
    }
    bool count_classes =
        all->items[0].value >= 0 && all->items[all->present - 1].value <= (double)all->present;
    return !count_classes && RARITY * lone >= all->present;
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

static void find_slips(jp_job *job, const jp_input *input, const jp_categories *all,
                       const bool *is_named) {
    folded *list = JP_TAKE(job, all->present, folded);
    for (size_t i = 0; i < all->present; i++) {
        list[i] = (folded){jp_fold_word(job, all->items[i].name), &all->items[i]};
    }
    qsort(list, all->present, sizeof *list, compare_folded);
    const folded *common = list;
    for (const folded *rare = list; rare < list + all->present; rare++) {
        if (!job->options.classes && rare->item->rows == 1 && all->rows > 2 * all->present &&
            jp_is_listed(rare->word, strlen(rare->word), " total totals sum mean average ")) {
            JP_FAULT(job,
                     "%s, with the label '%s', looks like a summary; delete it, or name the "
                     "classes in %s",
                     jp_row_name(job, input, rare->item->first_row), rare->item->name,
                     jp_option(job, "classes"));
        }
        common = strcmp(common->word, rare->word) == 0 ? common : rare;
        if (!is_named[rare->item - all->items] && RARITY * rare->item->rows <= common->item->rows &&
            strlen(rare->word) >= SHORTEST_SLIP) {
            JP_FAULT(job,
                     "the label '%.40s' in %s differs from '%.40s' only in case, width or a full "
                     "stop; correct it, or name it in %s to keep it",
                     rare->item->name, jp_row_name(job, input, rare->item->first_row),
                     common->item->name, jp_option(job, "classes"));
        }
    }
}

/* Failing its name, 1 finds true, and a float's digits in full find its short name. */
static const jp_category *find_class(const jp_categories *all, const char *name) {
    const jp_category *found = jp_find_category(all, name);
    double value = jp_word_value(name);
    for (size_t i = 0; !found && i < all->present; i++) {
        double own = jp_word_value(all->items[i].name);
        bool is_same =
            own == value || (own != floor(own) && fabs(own) < FLT_MAX && (float)own == value);
        found = is_same && fabs(value) < JP_LAST_EXACT_INTEGER ? &all->items[i] : NULL;
    }
    return found;
}

static _Noreturn void refuse_unknown(jp_job *job, const jp_categories *all, const char *name) {
    jp_names known = {0};
    for (size_t i = 0; i < all->present; i++) {
        jp_names_add(&known, all->items[i].name);
    }
    JP_REFUSE(job, "there is no class '%.60s'; the classes are %s", name,
              jp_names_text(job, &known));
}

/* Fills in the class of each category that is named, and gives that of the others. */
static int32_t take_named(jp_job *job, const jp_categories *all, jampa_categories *classes,
                          int32_t *class_of, bool *is_named) {
    int32_t rest = JP_NOT_CHOSEN;
    classes->names = jp_split_list(job, job->options.classes);
    for (classes->count = 0; classes->names[classes->count]; classes->count++) {
        char *name = jp_clean_word(job, classes->names[classes->count]);
        classes->names[classes->count] = name;
        const jp_category *found = find_class(all, name);
        if (found && is_named[found - all->items]) {
            JP_REFUSE(job, "%s names '%.60s' twice", jp_option(job, "classes"), name);
        } else if (found) {
            class_of[found - all->items] = (int32_t)classes->count;
            is_named[found - all->items] = true;
        } else if (rest < 0 && strcmp(name, "rest") == 0) {
            rest = (int32_t)classes->count;
        } else {
            refuse_unknown(job, all, name);
        }
    }
    return rest;
}

jampa_categories jp_choose_classes(jp_job *job, const jp_categories *labels) {
    jampa_categories classes = {labels->present, JP_TAKE(job, labels->count, char *),
                                jp_take_matrix(job, labels->rows, 1, sizeof(int32_t))};
    int32_t *class_of = JP_TAKE(job, labels->count, int32_t);
    bool *is_named = JP_TAKE(job, labels->count, bool);
    const char *chosen = job->options.classes;
    int32_t rest = chosen ? take_named(job, labels, &classes, class_of, is_named) : JP_NOT_CHOSEN;
    for (size_t i = 0; i < labels->count; i++) {
        if (!is_named[i]) {
            class_of[i] = i >= labels->present ? JP_UNLABELLED : chosen ? rest : (int32_t)i;
        }
        if (!chosen) {
            classes.names[i] = labels->items[i].name;
        }
    }
    for (size_t row = 0; row < labels->rows; row++) {
        classes.of_row[row] = class_of[labels->of_row[row]];
    }
    if (!chosen && are_measurements(labels)) {
        JP_REFUSE(job,
                  "the labels look like measurements, with %zu values from %s to %s in %zu "
                  "rows; give the classes with %s, or if these are classes, number them "
                  "from 0",
                  labels->present, labels->items[0].name, labels->items[labels->present - 1].name,
                  labels->rows, jp_option(job, "labels"));
    }
    if (!labels->are_numbers) {
        find_slips(job, job->main, labels, is_named);
    }
    return classes;
}

void jp_keep_rows(jp_job *job, jampa_categories *sorted, jp_subset rows) {
    int32_t *renumbered = JP_TAKE(job, sorted->count, int32_t);
    for (size_t i = 0; i < rows.count; i++) {
        sorted->of_row[i] = sorted->of_row[rows.places[i]];
        renumbered[sorted->of_row[i]] = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        sorted->names[kept] = sorted->names[i];
        kept += (size_t)renumbered[i];
        renumbered[i] = (int32_t)kept - 1;
    }
    for (size_t i = 0; kept < sorted->count && i < rows.count; i++) {
        sorted->of_row[i] = renumbered[sorted->of_row[i]];
    }
    sorted->count = kept;
}
