/* The distinct labels, once spellings that mean the same are merged. */
#ifndef JP_CATEGORIES_H
#define JP_CATEGORIES_H

#include <jampa/labels.h>

typedef struct {
    char *name;
    double value; /* NaN unless the name is a number */
    size_t rows;
    int32_t class; /* −1 if it is not kept */
    bool is_named; /* among the chosen */
} jp_category;

typedef struct {
    const jampa_labels *labels;
    const int32_t *spelling_of_row;
    size_t count;
    jp_category *items; /* by value if all are numbers, and else by alphabet */
    bool are_numbers;
    int32_t *of_spelling; /* −1 for one that no row has */
} jp_categories;

/* False if there is no memory. Release them either way. */
bool jp_categories_make(jp_categories *all, const jampa_labels *labels,
                        const int32_t *spelling_of_row);
void jp_categories_release(jp_categories *all);

/* Sets `found` to the category with this name or value, or to null. False if there is no memory. */
bool jp_categories_find(const jp_categories *all, const char *name, jp_category **found);

#endif
