/* Options and columns that several commands have. */
#ifndef CLI_SHARED_H
#define CLI_SHARED_H

#include "frame/invocation.h"

#include <stdint.h>

extern const option margin_option; /* required */
extern const option steps_option, ansatz_option, tolerance_option, one_tolerance_option,
    seed_option;
extern const option one_seed_option; /* takes no list */

#define MARGIN_COLUMN                                                                              \
    { "margin", "the margin σ", "margin σ" }
#define ALPHA_COLUMN                                                                               \
    { "alpha", "constraints per variable", "constraints per variable α" }
#define ANSATZ_COLUMN                                                                              \
    { "ansatz", "jammed or parisi", NULL }
#define STEPS_COLUMN                                                                               \
    { "steps", "steps of replica symmetry breaking", "steps k" }

uint64_t seed_or(const invocation *run, uint64_t usual);

/* A number, or "full". */
void put_steps(table *rows, int steps);

/* For a quantity that has no Parisi version: lets --ansatz jammed pass, and refuses the other. */
jampa_status require_jammed(const invocation *run);

#endif
