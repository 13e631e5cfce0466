/* The observed margin against the nulls. */
#ifndef CLI_STRUCTURE_PLOT_H
#define CLI_STRUCTURE_PLOT_H

#include <jampa/structure.h>

#include "frame/figure.h"
#include "read/read.h"

void plot_structure(figure *plot, const dataset *data, size_t count,
                    const jampa_structure_result *results, const jampa_structure_curves *curves);

#endif
