/* Features from a source of arrays: which array, and which of its axes is which. */
#ifndef JP_ARRAYS_H
#define JP_ARRAYS_H

#include "dataset/variables.h"
#include "dataset/view.h"

/* Whether the entry could be the features: a matrix, or something that cannot be read. */
bool jp_is_candidate(const jp_input *input, size_t index);

/* JP_NONE where every array is a class. If the option `features` names the array, it is cleared, so
 * that what is left there is a list of columns. */
size_t jp_find_features(jp_job *job, bool has_labels);

/* Views the array with a row for each label, and fills in the data set's axis and coordinates.
 * Where each class is an array, it makes the labels too. */
jp_view jp_view_features(jp_job *job, size_t index, jp_variable *labels, jampa_dataset *data);

#endif
