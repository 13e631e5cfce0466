/* First lines that passed for data, and are headers after all. pandas writes numbers there: 0 above
 * a series with no name, and wavelengths or times above the columns of a spectrum. */
#ifndef CLI_READ_LOOSE_HEADERS_H
#define CLI_READ_LOOSE_HEADERS_H

#include "source.h"

#include <math.h>

/* For wavelengths or times, which a header may round. */
static inline bool is_same_step(double step, double first_step) {
    return fabs(step - first_step) < fabs(first_step) / 100;
}

/* Drops them from the features, the labels and the groups. Refuses what cannot be told. */
bool drop_loose_headers(source *parts, const report *to);

#endif
