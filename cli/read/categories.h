/* Labels and groups, as numbers or words, handed to the library to sort. */
#ifndef CLI_READ_CATEGORIES_H
#define CLI_READ_CATEGORIES_H

#include "array.h"

/* Both use up the array. Only the classes in `list` are kept, if there is one; other rows get -1.
 */
bool categories_of_labels(array *labels, const char *list, categories *out, const report *to);
bool categories_of_groups(array *groups, categories *out, const report *to);
void categories_free(categories *sorted);

/* Drops the categories that none of the first `rows` rows has. */
bool categories_prune(categories *sorted, size_t rows, const report *to);

#endif
