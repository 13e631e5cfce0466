/* The perceptron at a negative margin, where steps lower the threshold and the rate. */
#ifndef JP_PERCEPTRON_STEPPED_H
#define JP_PERCEPTRON_STEPPED_H

#include <jampa/perceptron.h>

/* `result` comes in holding the answer with no steps, whose s is `flat_s`. `order` may be null. */
jampa_status jp_stepped_threshold(const jampa_threshold_options *options, double flat_s,
                                  jampa_threshold_result *result, jampa_order_parameter *order,
                                  jampa_call *call);
jampa_status jp_stepped_psat(const jampa_psat_options *options, double flat_s,
                             jampa_psat_result *result, jampa_order_parameter *order,
                             jampa_call *call);

#endif
