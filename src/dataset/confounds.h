/* Confounds: variables to allow for, as columns of numbers. */
#ifndef JP_CONFOUNDS_H
#define JP_CONFOUNDS_H

#include "dataset/variables.h"
#include "dataset/view.h"

typedef struct {
    size_t count;
    jp_variable *items;
} jp_variables;

/* Each column of those that the user named, in the order of the features' rows. The values are
 * copies, since gathering the features may overwrite the columns beside them. */
jp_variables jp_read_confounds(jp_job *job, const jp_variables *named, size_t rows);

/* Fills in the data set's confounds, for rows that have no gaps. Text gets a column of 0 and 1 for
 * each value, and so do numbers that name a subject, a run or the like. */
void jp_encode_confounds(jp_job *job, const jp_variables *confounds, jp_subset rows,
                         jampa_dataset *data);

#endif
