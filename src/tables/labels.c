/* From categories to the classes that the user has chosen. */
#include "numerics/task.h"
#include "tables/label_faults.h"

#include <jampa/table.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_SHOWN = 10, LONGEST_SHOWN = 40 };

static jampa_status refuse_unknown(const jp_categories *all, const char *name, jampa_call *call) {
    char known[JAMPA_MESSAGE_SIZE / 2 + LONGEST_SHOWN] = "";
    size_t shown = 0;
    for (size_t used = 0;
         shown < all->count && shown < NAMES_SHOWN && used + LONGEST_SHOWN + 4 < sizeof known;
         shown++) {
        used += (size_t)snprintf(known + used, sizeof known - used, "%s'%.*s'", shown ? ", " : "",
                                 LONGEST_SHOWN, all->items[shown].name);
    }
    return jp_fail(call, JAMPA_BAD_INPUT, "there is no class '%.40s'; the classes are %s%s", name,
                   known, shown < all->count ? ", ..." : "");
}

static jampa_status choose_one(jp_categories *all, int32_t class, char **name, int32_t *rest,
                               jampa_call *call) {
    const jampa_labels *labels = all->labels;
    jp_category *found;
    *name = jampa_clean_word(labels->chosen[class]);
    if (!*name || !jp_categories_find(all, *name, &found)) {
        return JAMPA_NO_MEMORY;
    }
    if (!found) {
        bool is_rest =
            *rest < 0 && strcmp(*name, "rest") == 0 && labels->chosen_count <= all->count;
        *rest = class;
        return is_rest ? JAMPA_OK : refuse_unknown(all, *name, call);
    }
    if (found->is_named) {
        return jp_fail(call, JAMPA_BAD_INPUT, "%s names '%.60s' twice", labels->classes_option,
                       *name);
    }
    found->is_named = true;
    found->class = class;
    return JAMPA_OK;
}

static jampa_status choose(jp_categories *all, jampa_classes *classes, jampa_call *call) {
    int32_t rest = -1;
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; status == JAMPA_OK && i < classes->count; i++) {
        status = choose_one(all, (int32_t)i, &classes->names[i], &rest, call);
    }
    for (jp_category *item = all->items; item < all->items + all->count; item++) {
        item->class = item->is_named ? item->class : rest;
    }
    return status;
}

static jampa_status keep_all(const jp_categories *all, jampa_classes *classes) {
    for (size_t i = 0; i < all->count; i++) {
        if (!(classes->names[i] = strdup(all->items[i].name))) {
            return JAMPA_NO_MEMORY;
        }
    }
    return JAMPA_OK;
}

static jampa_status name_classes(jp_categories *all, jampa_classes *classes, jampa_call *call) {
    const jampa_labels *labels = all->labels;
    classes->count = labels->chosen_count ? labels->chosen_count : all->count;
    classes->names = (char **)calloc(classes->count, sizeof(char *));
    if (!classes->names) {
        return JAMPA_NO_MEMORY;
    }
    jampa_status status =
        labels->chosen_count ? choose(all, classes, call) : keep_all(all, classes);
    status = status ? status : jp_refuse_label_faults(all, call);
    if (status || classes->count > 1 || labels->are_groups) {
        return status;
    }
    return jp_fail(
        call, JAMPA_BAD_INPUT, "there is only one class, '%.60s'; %s %s", classes->names[0],
        labels->chosen_count ? "add another, or rest, to" : "give data with two or more, or other",
        labels->chosen_count ? labels->classes_option : labels->labels_option);
}

static jampa_status check(const jampa_labels *labels, const int32_t *of_row, jampa_call *call) {
    if (labels->rows == 0 || labels->rows > INT32_MAX || labels->count > INT32_MAX) {
        return jp_fail(call, JAMPA_BAD_INPUT, "there are %zu rows; give from 1 to %d", labels->rows,
                       INT32_MAX);
    }
    for (size_t row = 0; row < labels->rows; row++) {
        if ((size_t)of_row[row] >= labels->count) {
            return jp_fail(call, JAMPA_BAD_INPUT, "row %zu has spelling %d of %zu; count from 0",
                           row + 1, (int)of_row[row], labels->count);
        }
    }
    return JAMPA_OK;
}

jampa_status jampa_sort_labels(const jampa_labels *labels, int32_t *of_row, jampa_classes *classes,
                               jampa_call *call) {
    *classes = (jampa_classes){0};
    jampa_status status = check(labels, of_row, call);
    if (status) {
        return status;
    }
    jampa_labels worded = *labels;
    worded.labels_option = labels->labels_option ? labels->labels_option : "labels";
    worded.classes_option = labels->classes_option ? labels->classes_option : "the chosen classes";
    jp_categories all;
    status = jp_categories_make(&all, &worded, of_row) ? name_classes(&all, classes, call)
                                                       : JAMPA_NO_MEMORY;
    if (status == JAMPA_OK) {
        int32_t *places = classes->of_spelling = all.of_spelling;
        all.of_spelling = NULL;
        for (size_t i = 0; i < labels->count; i++) {
            places[i] = places[i] < 0 ? -1 : all.items[places[i]].class;
        }
        for (size_t row = 0; row < labels->rows; row++) {
            of_row[row] = places[of_row[row]];
        }
    } else {
        jampa_classes_free(classes);
    }
    jp_categories_release(&all);
    return status == JAMPA_NO_MEMORY ? jp_fail(call, status, "%s", jampa_status_name(status))
                                     : status;
}

void jampa_classes_free(jampa_classes *classes) {
    for (size_t i = 0; classes->names && i < classes->count; i++) {
        free(classes->names[i]);
    }
    free((void *)classes->names);
    free(classes->of_spelling);
    *classes = (jampa_classes){0};
}
