/* Options and columns that several commands have. */
#ifndef JP_SHARED_H
#define JP_SHARED_H

#include "commands/frame/run.h"

extern const jampa_option jp_steps_option, jp_ansatz_option, jp_tolerance_option;

/* The fields that an option has in every command. Each adds its own, such as its help. */
#define ALPHA_FIELDS .name = "alpha", .kind = JAMPA_OPTION_NUMBERS, .value = "ALPHA", .symbol = "α"
#define TEMPERATURE_FIELDS                                                                         \
    .name = "temperature", .kind = JAMPA_OPTION_NUMBERS, .value = "T", .symbol = "T"
#define TOLERANCE_FIELDS .name = "tolerance", .kind = JAMPA_OPTION_NUMBERS, .value = "T"
#define STEPS_TOLERANCE_FIELDS                                                                     \
    TOLERANCE_FIELDS, .usual = USUAL(JP_DEFAULT_TOLERANCE),                                        \
                      .help = "the relative error allowed in the limit of many steps"
#define SEED_FIELDS                                                                                \
    .name = "seed", .kind = JAMPA_OPTION_INTEGERS, .most = JAMPA_MAX_SEED, .value = "S",           \
    .help = "of the random numbers; the default is fixed"

#define MARGIN_COLUMN                                                                              \
    { "margin", "the margin σ", "margin σ" }
#define ALPHA_COLUMN                                                                               \
    { "alpha", "constraints per variable", "constraints per variable α" }
#define ANSATZ_COLUMN                                                                              \
    { "ansatz", "jammed or parisi", .holds = JAMPA_HOLDS_WORDS }
#define STEPS_COLUMN                                                                               \
    { "steps", "steps of replica symmetry breaking", "steps k", JAMPA_HOLDS_ANY }

#define UPPER_METHOD_COLUMN                                                                        \
    {                                                                                              \
        "method", "exact, conjectured, or upper-bound with too few steps",                         \
            .holds = JAMPA_HOLDS_WORDS                                                             \
    }

uint64_t jp_seed_or(const jp_run *run, uint64_t usual);

/* A number, or "full". */
void jp_put_steps(jampa_sheet *rows, int steps);

/* For a quantity that has no Parisi version: lets --ansatz jammed pass, and refuses the other. */
jampa_status jp_require_jammed(jp_run *run);

#endif
