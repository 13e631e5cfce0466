#ifndef JP_COLOURED_VOLUME_H
#define JP_COLOURED_VOLUME_H

#include "models/thermal/volume.h"

/* The perceptron's entropy for patterns with a spectrum, at a margin of 0 or more and a positive
 * load below the threshold. That problem is convex, so it has a single state. */
jampa_status jp_coloured_volume(const jampa_patterns *patterns, double margin, double alpha,
                                jp_volume *volume, jampa_call *call);

#endif
