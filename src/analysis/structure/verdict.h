/* The tests that hold for any features, and the verdict that rests on them alone. */
#ifndef JP_STRUCTURE_VERDICT_H
#define JP_STRUCTURE_VERDICT_H

#include "analysis/structure/study.h"

#include <math.h>

static inline bool jp_is_significant(const jampa_structure_test *test) {
    return test->log10_p < log10(0.05);
}

/* Fills in the shuffled rows and the verdict of each comparison, given their margins. */
jampa_status jp_test_labels(const jp_study *study, jampa_call *call);

#endif
