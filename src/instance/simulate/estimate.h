/* log P(SAT) of an ensemble, with a standard error. */
#ifndef JP_ESTIMATE_H
#define JP_ESTIMATE_H

#include "instance/simulate/parts.h"

/* Sets log_psat, std_error, samples and the stage count. `samples` may be 0, for the default. */
jampa_status jp_estimate_psat(const jp_ensemble *ensemble, size_t samples, jp_team *team,
                              jampa_simulate_result *result, jampa_call *call);

#endif
