/* Labels, as numbers or words, sorted into classes. */
#ifndef CLI_READ_CATEGORIES_H
#define CLI_READ_CATEGORIES_H

#include "array.h"

/* Numbers are compared by value, so 1 and 1.0 are one category. */
bool categories_make(const array *labels, categories *out, const report *to);
void categories_free(categories *sorted);

/* Refuses a blank or NaN label. `what` is "label" or "group". */
bool categories_check_present(const categories *sorted, const array *labels, const char *what,
                              const bool *asked_for, const report *to);

/* Checks the classes, and keeps those in `list`, which may be null. Other rows get -1. */
bool categories_choose_classes(categories *classes, const array *labels, const char *list,
                               const report *to);

/* Drops the categories that none of the first `rows` rows has. */
bool categories_prune(categories *sorted, size_t rows, const report *to);

#endif
