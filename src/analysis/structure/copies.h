/* Rows that were copied along with their labels are one observation, not several. */
#ifndef JP_STRUCTURE_COPIES_H
#define JP_STRUCTURE_COPIES_H

#include "analysis/structure/design.h"

/* Counts the distinct rows. If `design` is not null and the repeats look like copies, it receives
 * the design that moves each distinct row whole, with its commonest class. False without memory. */
bool jp_find_copies(const jampa_data *data, size_t *distinct_rows, jp_design *design);

#endif
