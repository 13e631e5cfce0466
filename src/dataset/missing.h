/* Missing values. */
#ifndef JP_MISSING_H
#define JP_MISSING_H

#include "dataset/view.h"

bool jp_is_finite(const jp_matrix *matrix);

/* Leaves out rows and columns that are wholly empty, and treats other gaps as the option `missing`
 * says. `rows` and `columns` give each one's place in the source, and shrink with the matrix.
 * `lacks_other` is null, or marks the source's rows that have no group or no confound. */
void jp_close_gaps(jp_job *job, jp_matrix *matrix, const bool *lacks_other, jp_subset *rows,
                   jp_subset *columns);

#endif
