/* What the perceptron's calls accept, for the other calls that take the same inputs. */
#ifndef JP_PERCEPTRON_H
#define JP_PERCEPTRON_H

#include "models/constraints/constraint.h"

#include <jampa/perceptron.h>

/* As jp_constraint_prepare. Structured patterns go with the perceptron alone, and set the range of
 * its margin. */
jampa_status jp_prepare_model(double margin, const jampa_constraint *model,
                              const jampa_patterns *patterns, jp_constraint *constraint,
                              jampa_call *call);

/* The steps that a result has. Balls take none, nor does a spectrum outside the flow's range. */
int jp_steps_taken(const jp_constraint *constraint, int steps, const jampa_patterns *patterns);

jampa_status jp_check_alpha(double alpha, jampa_call *call);
jampa_status jp_check_threshold(const jampa_threshold_options *options, jampa_call *call);
jampa_status jp_check_psat(const jampa_psat_options *options, jampa_call *call);

#endif
