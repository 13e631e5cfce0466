/* Which columns are the features. */
#ifndef JP_FEATURES_H
#define JP_FEATURES_H

#include "dataset/variables.h"
#include "dataset/view.h"

/* Takes the columns that `ignore` and `id` name in the main table, and marks those of `keep`. */
void jp_take_named_columns(jp_job *job);

/* Applies the options, and then the rules. `others` are the groups and the confounds. */
jp_subset jp_choose_features(jp_job *job, const jp_view *view, jp_subset rows,
                             const jp_variable *named_labels, const jp_categories *labels,
                             const jp_variable *others, size_t other_count);

#endif
