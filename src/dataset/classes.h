/* From the labels' categories to the classes that the user has chosen. */
#ifndef JP_CLASSES_H
#define JP_CLASSES_H

#include "dataset/categories.h"
#include "dataset/view.h"

enum { JP_UNLABELLED = -1, JP_NOT_CHOSEN = -2 }; /* in place of a row's class */

/* Gives a class, or one of the two above, for every row. Labels that are more likely a mistake than
 * a class go to the job's faults. */
jampa_categories jp_choose_classes(jp_job *job, const jp_categories *labels);

/* Narrows categories to some of their rows, and drops those that are then empty. */
void jp_keep_rows(jp_job *job, jampa_categories *sorted, jp_subset rows);

#endif
