/* The options that say which constraint model is meant. */
#ifndef JP_CONSTRAINT_OPTIONS_H
#define JP_CONSTRAINT_OPTIONS_H

#include "commands/options/glass.h"

extern const jampa_option jp_constraint_margin_option, jp_allow_option, jp_activation_option,
    jp_constraint_mix_option, jp_constraint_spins_option, jp_spectrum_option, jp_ball_option;

#define CONSTRAINT_OPTIONS                                                                         \
    &jp_activation_option, &jp_constraint_mix_option, &jp_coefficient_option, &jp_allow_option,    \
        &jp_constraint_spins_option, &jp_constraint_margin_option

/* For the commands that need it and give it no further meaning. */
extern const jampa_option jp_required_alpha_option;

#define GIVEN_COLUMN(key)                                                                          \
    { key, "as given", .holds = JAMPA_HOLDS_WORDS }

/* Each but the margin is left out unless its option is given. */
#define CONSTRAINT_COLUMNS                                                                         \
    GIVEN_COLUMN("activation"), GIVEN_COLUMN("mix"), GIVEN_COLUMN("allow"), SPINS_COLUMN,          \
        MARGIN_COLUMN

/* Call it before the rows begin. With neither --margin nor --allow, the margin is 0 if there is an
 * activation or a mixture, and otherwise is missing. It sets the run's subject too. */
jampa_status jp_read_constraints(jp_run *run);

/* Those of run->row. The margin is 0 where there is none. */
jampa_constraint jp_row_constraint(const jp_run *run);
double jp_row_margin(const jp_run *run);

#endif
