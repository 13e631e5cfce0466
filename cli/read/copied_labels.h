/* Labels from another file that the features' file holds too. They would make any data separable.
 */
#ifndef CLI_READ_COPIED_LABELS_H
#define CLI_READ_COPIED_LABELS_H

#include "source.h"

/* Leaves out a column that is named as labels are, and has their values. */
bool drop_copied_labels(source *parts, const report *to);

#endif
