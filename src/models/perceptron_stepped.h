/* The perceptron at a negative margin, where steps lower the threshold and the rate. */
#ifndef JP_PERCEPTRON_STEPPED_H
#define JP_PERCEPTRON_STEPPED_H

#include "parisi/solve.h"

#include <jampa/perceptron.h>

/* The rate at alpha, or the threshold if that is NaN. The question keeps the pointer. */
jp_question jp_perceptron_question(const double *margin, double alpha, int steps);

/* `result` comes in holding the answer with no steps. `order` may be null. */
jampa_status jp_stepped_threshold(const jampa_threshold_options *options,
                                  jampa_threshold_result *result, jampa_order_parameter *order,
                                  jampa_call *call);
jampa_status jp_stepped_psat(const jampa_psat_options *options, jampa_psat_result *result,
                             jampa_order_parameter *order, jampa_call *call);

#endif
