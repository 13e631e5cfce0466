/* The options that say which spin glass is meant. */
#ifndef JP_GLASS_H
#define JP_GLASS_H

#include "commands/options/shared.h"

extern const jampa_option jp_mix_option, jp_model_option, jp_spins_option, jp_arity_option,
    jp_coefficient_option, jp_field_option;

/* What --mix and --spins are for constraints too. */
#define MIX_FIELDS                                                                                 \
    .name = "mix", .kind = JAMPA_OPTION_TEXT, .value = "P:C,...", .sweeps = true, .symbol = "mix"
#define SPINS_FIELDS                                                                               \
    .name = "spins", .kind = JAMPA_OPTION_WORDS, .symbol = "",                                     \
    .words = WORDS({"spherical", JAMPA_SPINS_SPHERICAL}, {"ising", JAMPA_SPINS_ISING})

#define GLASS_OPTIONS                                                                              \
    &jp_mix_option, &jp_model_option, &jp_spins_option, &jp_arity_option, &jp_coefficient_option,  \
        &jp_field_option

#define SPINS_COLUMN                                                                               \
    { "spins", "spherical or ising", .holds = JAMPA_HOLDS_WORDS }
#define MODEL_COLUMN_FIELDS "model", "as given to --model or --mix", .holds = JAMPA_HOLDS_WORDS
#define FIELD_COLUMN_FIELDS "field", "the external field", "field B"
#define GLASS_COLUMNS                                                                              \
    SPINS_COLUMN, {MODEL_COLUMN_FIELDS}, {                                                         \
        FIELD_COLUMN_FIELDS                                                                        \
    }

/* Reads the mixtures of all the rows, and settles --spins. Call it before the rows begin. */
jampa_status jp_read_mixtures(jp_run *run);

/* That of run->row, or null if none were read. */
const jampa_mixture *jp_row_mixture(const jp_run *run);

#endif
