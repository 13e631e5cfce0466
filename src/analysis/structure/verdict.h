/* The tests that hold for any features, and the verdict that rests on them alone. */
#ifndef JP_STRUCTURE_VERDICT_H
#define JP_STRUCTURE_VERDICT_H

#include "analysis/structure/slice.h"
#include "numerics/defaults.h"

#include <math.h>

static inline bool jp_is_significant(const jampa_structure_test *test) {
    return test->log10_p < log10(JP_SIGNIFICANT_P);
}

jampa_structure_result jp_blank_result(void);

/* Fills in a slice's shuffled rows and accuracies, given its margins. A jp_item, whose data is the
 * slice. */
jampa_status jp_test_labels(size_t index, int worker, void *data, jampa_call *call);

/* Once every slice is tested. False without memory. */
bool jp_give_verdicts(const jp_study *study);

/* Takes a verdict, which allows for the others already, into that on them all. */
void jp_take_verdict(const jampa_structure_result *part, jampa_structure_result *all);

#endif
