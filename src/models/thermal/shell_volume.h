#ifndef JP_SHELL_VOLUME_H
#define JP_SHELL_VOLUME_H

#include "models/thermal/solutions.h"
#include "models/thermal/volume.h"

/* The perceptron's solutions for patterns with a spectrum, at a negative margin and a positive
 * load. Their overlaps are the unit vectors' own. */
jampa_status jp_shell_volume(const jampa_patterns *patterns, double margin, double alpha,
                             jp_accuracy accuracy, jp_solutions *solutions, jampa_call *call);

#endif
