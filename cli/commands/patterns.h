/* --spectrum and --ball: structure in the perceptron's patterns. */
#ifndef CLI_PATTERNS_H
#define CLI_PATTERNS_H

#include "frame/invocation.h"

#include <jampa/perceptron.h>

extern const option spectrum_option, ball_option;

/* Free them whatever the status. */
jampa_status read_patterns(const invocation *run, jampa_patterns *patterns);
void free_patterns(jampa_patterns *patterns);

#endif
