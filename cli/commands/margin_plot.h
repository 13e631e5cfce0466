/* Two classes' distances from their plane, or several classes' margins. */
#ifndef CLI_MARGIN_PLOT_H
#define CLI_MARGIN_PLOT_H

#include <jampa/margin.h>

#include "frame/figure.h"
#include "read/read.h"

void plot_margin(figure *plot, const dataset *data, size_t count,
                 const jampa_margin_result *results, const double *weights);

#endif
