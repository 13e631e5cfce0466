#include "models/patterns.h"

#include "models/perceptron_symmetric.h"
#include "numerics/task.h"

#include <math.h>

bool jp_is_structured(const jampa_patterns *patterns) {
    return patterns->spectrum_size > 0 || patterns->ball_dimension != 0 ||
           patterns->ball_radius != 0;
}

jampa_status jp_check_patterns(const jampa_patterns *patterns, double margin, jampa_call *call) {
    (void)margin;
    return jp_is_structured(patterns)
               ? jp_fail(call, JAMPA_FAILED, "structured patterns are not available")
               : JAMPA_OK;
}

jp_symmetric jp_patterns_threshold(const jampa_patterns *patterns, double margin, bool jammed) {
    (void)patterns;
    return jp_perceptron_symmetric_threshold(margin, jammed);
}

jp_rates jp_patterns_rates(const jampa_patterns *patterns, double margin, double alpha) {
    (void)patterns;
    jp_rates rates = {.sat = jp_perceptron_symmetric_rate(margin, alpha),
                      .lower_bound = jp_perceptron_lower_bound(margin, alpha)};
    if (rates.sat.value == 0) {
        rates.unsat = margin >= 0 || alpha == 0 ? jp_perceptron_unsat_rate(margin, alpha)
                                                : (jp_symmetric){.value = NAN};
    }
    return rates;
}
