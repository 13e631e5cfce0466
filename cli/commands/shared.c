#include "commands/shared.h"

#include <string.h>

const option margin_option = {.name = "margin",
                              .kind = OPTION_NUMBERS,
                              .value = "SIGMA",
                              .symbol = "σ",
                              .required = true,
                              .help = "what the overlap with every pattern must exceed"};

const option steps_option = {.name = "steps",
                             .kind = OPTION_INTEGERS,
                             .most = JAMPA_MAX_STEPS,
                             .words = WORDS({"full", JAMPA_STEPS_FULL}),
                             .value = "K",
                             .symbol = "k",
                             .fallback = "full",
                             .help = "steps of replica symmetry breaking; full is their limit"};

const option ansatz_option = {
    .name = "ansatz",
    .kind = OPTION_WORDS,
    .words = WORDS({"jammed", JAMPA_ANSATZ_JAMMED}, {"parisi", JAMPA_ANSATZ_PARISI}),
    .fallback = "jammed",
    .help = "only thresholds and ground states have a Parisi version"};

#define TOLERANCE_FIELDS                                                                           \
    .name = "tolerance", .kind = OPTION_NUMBERS, .value = "T", .fallback = "1e-8",                 \
    .help = "the relative error allowed in the limit of many steps"

const option tolerance_option = {TOLERANCE_FIELDS},
             one_tolerance_option = {TOLERANCE_FIELDS, .single = true};

#define SEED_FIELDS                                                                                \
    .name = "seed", .kind = OPTION_INTEGERS, .most = LARGEST_SEED, .value = "S",                   \
    .help = "of the random numbers; the default is fixed"

const option seed_option = {SEED_FIELDS}, one_seed_option = {SEED_FIELDS, .single = true};

uint64_t seed_or(const invocation *run, uint64_t usual) {
    return arg_given(run, "seed") ? (uint64_t)arg_number(run, "seed") : usual;
}

void put_steps(table *rows, int steps) {
    const char *name = option_word(&steps_option, steps);
    if (name) {
        put_text(rows, "steps", name);
    } else {
        put_integer(rows, "steps", steps);
    }
}

jampa_status require_jammed(const invocation *run) {
    if (arg_given(run, "ansatz") && strstr(arg_text(run, "ansatz"), "parisi")) {
        return complain(JAMPA_BAD_INPUT, "only thresholds and ground-state energies have a Parisi "
                                         "version: leave out --ansatz");
    }
    return JAMPA_OK;
}
