/* What the tests of Gardner's volume share. */
#ifndef JP_TEST_ENTROPIES_H
#define JP_TEST_ENTROPIES_H

#include "testing.h"

#include <jampa/thermal.h>

static inline jampa_entropy_options options_for(double margin, double alpha, int steps) {
    jampa_entropy_options options = jampa_entropy_defaults();
    options.margin = margin;
    options.alpha = alpha;
    options.steps = steps;
    return options;
}

static inline jampa_entropy_result solve(jampa_entropy_options options) {
    jampa_entropy_result result;
    assert_int_equal(jampa_entropy(&options, &result, NULL), JAMPA_OK);
    return result;
}

static inline jampa_threshold_options threshold_of(jampa_entropy_options options) {
    jampa_threshold_options asked = jampa_threshold_defaults();
    asked.margin = options.margin;
    asked.constraint = options.constraint;
    asked.patterns = options.patterns;
    asked.steps = options.steps;
    asked.ansatz = JAMPA_ANSATZ_PARISI;
    asked.tolerance = 1e-10;
    return asked;
}

static inline double end_of(jampa_entropy_options options) {
    jampa_threshold_options asked = threshold_of(options);
    jampa_threshold_result end;
    assert_int_equal(jampa_threshold(&asked, &end, NULL), JAMPA_OK);
    return end.alpha_c;
}

#endif
