/* A volume so near its threshold that the layers of its minimum are too thin to integrate. */
#ifndef JP_BRINK_H
#define JP_BRINK_H

#include "models/thermal/solutions.h"

/* As jp_find_solutions. But where that fails, or is left with hardly a digit, this extrapolates
 * from lighter loads, and returns JAMPA_INACCURATE. */
jampa_status jp_find_solutions_to_brink(const jp_gibbs *gibbs, jp_accuracy accuracy,
                                        jp_end_finder find_end, void *data, jp_solutions *solutions,
                                        jampa_call *call);

#endif
