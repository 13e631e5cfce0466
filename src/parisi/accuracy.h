/* The options that say how accurate an answer should be, which all models share. */
#ifndef JP_ACCURACY_H
#define JP_ACCURACY_H

#include <jampa/common.h>

#define JP_DEFAULT_TOLERANCE 1e-8

jampa_status jp_check_accuracy(jampa_ansatz ansatz, int steps, double tolerance, jampa_call *call);

/* JAMPA_INACCURATE if the error is more than tolerance × scale. */
jampa_status jp_check_tolerance(double error, double scale, double tolerance, jampa_call *call);

#endif
