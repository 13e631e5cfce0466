/* Features that only repeat the labels, the groups or a confound. Both calls take such columns from
 * `columns`, unless the user named them, and list them in `taken`. */
#ifndef JP_COPIES_H
#define JP_COPIES_H

#include "dataset/variables.h"
#include "dataset/view.h"

/* A column recodes the labels if it has one value in each class, and not the same in all. */
void jp_take_recodes(jp_job *job, const jp_view *view, const jp_categories *labels,
                     const bool *is_named, jp_subset *columns, jp_names *taken);

void jp_take_copies(jp_job *job, const jp_view *view, const jp_variable *variables, size_t count,
                    const bool *is_named, jp_subset *columns, jp_names *taken);

#endif
