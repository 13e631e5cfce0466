/* The distinct values of a column, once spellings that mean the same are merged: text is compared
 * when clean, and numbers by value, so that 1 and 1.0 are one. */
#ifndef JP_CATEGORIES_H
#define JP_CATEGORIES_H

#include "dataset/column.h"

typedef struct {
    char *name;
    double value; /* NaN unless the name is a number */
    size_t rows, first_row;
    bool is_missing;
} jp_category;

typedef struct {
    size_t count, present; /* the missing ones come last */
    jp_category *items;    /* by value if all that are present are numbers, or else by alphabet */
    bool are_numbers;
    size_t rows;
    int32_t *of_row;
} jp_categories;

/* Gives no categories at all if there are more than `most` spellings. */
jp_categories jp_categorise(jp_job *job, const jp_column *column, size_t rows, size_t most);

/* The category with this clean name or value, or null. */
const jp_category *jp_find_category(const jp_categories *all, const char *name);

/* Distinct keys, numbered in the order that they come. Start it as {0}. */
typedef struct {
    size_t count, capacity;
    struct jp_slot *slots;
} jp_numbering;

int32_t jp_number_key(jp_job *job, jp_numbering *seen, uint64_t key);

#endif
