#include "commands/options/shared.h"

const jampa_option jp_steps_option = {
    .name = "steps",
    .kind = JAMPA_OPTION_INTEGERS,
    .most = JAMPA_MAX_STEPS,
    .words = WORDS({"full", JAMPA_STEPS_FULL}),
    .value = "K",
    .symbol = "k",
    .usual = USUAL(JP_DEFAULT_STEPS),
    .help = "steps of replica symmetry breaking; full is their limit"};

const jampa_option jp_ansatz_option = {
    .name = "ansatz",
    .kind = JAMPA_OPTION_WORDS,
    .words = WORDS({"jammed", JAMPA_ANSATZ_JAMMED}, {"parisi", JAMPA_ANSATZ_PARISI}),
    .usual = USUAL(JP_DEFAULT_ANSATZ),
    .symbol = "",
    .help = "only thresholds, losses and ground states have a Parisi version"};

const jampa_option jp_tolerance_option = {STEPS_TOLERANCE_FIELDS};

uint64_t jp_seed_or(const jp_run *run, uint64_t usual) {
    return jp_arg_given(run, "seed") ? (uint64_t)jp_arg_number(run, "seed") : usual;
}

void jp_put_steps(jampa_sheet *rows, int steps) {
    const char *name = jp_option_word(&jp_steps_option, steps);
    if (name) {
        jp_put_word(rows, "steps", name);
    } else {
        jp_put_integer(rows, "steps", steps);
    }
}

jampa_status jp_require_jammed(jp_run *run) {
    return jp_arg_matches(run, "ansatz", JAMPA_ANSATZ_PARISI)
               ? JP_REFUSE(run, "only thresholds, losses and ground-state energies have a Parisi "
                                "version: leave out --ansatz")
               : JAMPA_OK;
}
