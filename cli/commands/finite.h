/* The size of an instance, for psat and simulate, and the rows of psat --size. */
#ifndef CLI_FINITE_H
#define CLI_FINITE_H

#include "frame/invocation.h"

#include <jampa/finite.h>

extern const option alpha_option, size_option, constraints_option;
extern const layout finite_layout;

#define SIZE_COLUMN                                                                                \
    { "size", "the number of variables N", "size N" }
#define CONSTRAINTS_COLUMN                                                                         \
    { "constraints", "the number of patterns M", "constraints M" }

/* Complains unless there is --alpha, or else --constraints with --size. */
jampa_status check_sizes(const invocation *run);

jampa_finite_psat_options finite_options(const invocation *run, const jampa_patterns *patterns);
jampa_status run_finite_psat(invocation *run, const jampa_patterns *patterns);

#endif
