/* Matching the rows of a second source to those of the features. */
#ifndef JP_MATCHING_H
#define JP_MATCHING_H

#include "dataset/variables.h"

/* The columns that tell which row is which, in the main table and in another. */
typedef struct {
    size_t count;
    size_t ours[JAMPA_MAX_AXES], theirs[JAMPA_MAX_AXES];
} jp_keys;

/* Finds the keys for a variable's source, and takes those columns for that role. There are none
 * where rows go by position. */
jp_keys jp_find_keys(jp_job *job, const jp_variable *variable);

/* Puts a variable that has been read in the order of the features' `rows`. */
void jp_match_rows(jp_job *job, const jp_keys *keys, size_t rows, jp_variable *variable);

#endif
