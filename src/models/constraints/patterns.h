/* Structured patterns: checks a jampa_patterns and hands it to its model. */
#ifndef JP_PATTERNS_H
#define JP_PATTERNS_H

#include <jampa/perceptron.h>

#include "models/constraints/symmetric.h"

bool jp_is_structured(const jampa_patterns *patterns);

/* Whether they are balls that differ from points. */
bool jp_is_extended(const jampa_patterns *patterns);

/* Checks the margin too, since a spectrum sets its scale. */
jampa_status jp_check_patterns(const jampa_patterns *patterns, double margin, jampa_call *call);

/* The ansatz with no steps, for patterns of any kind, plain ones too. */
jp_symmetric jp_patterns_threshold(const jampa_patterns *patterns, double margin, bool jammed);
jp_rates jp_patterns_rates(const jampa_patterns *patterns, double margin, double alpha);

#endif
