/* The size of an instance, for psat and simulate. */
#ifndef JP_SIZE_OPTIONS_H
#define JP_SIZE_OPTIONS_H

#include "commands/options/constraint.h"

extern const jampa_option jp_alpha_option, jp_size_option, jp_constraints_option;

#define SIZE_COLUMN                                                                                \
    { "size", "the number of variables N", "size N", JAMPA_HOLDS_INTEGERS }
#define CONSTRAINTS_COLUMN                                                                         \
    { "constraints", "the number of patterns M", "constraints M", JAMPA_HOLDS_INTEGERS }

/* Complains unless there is --alpha, or else --constraints with --size. */
jampa_status jp_check_sizes(jp_run *run);

jampa_finite_psat_options jp_finite_options(const jp_run *run);

#endif
