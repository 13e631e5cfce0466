#include "commands/glass.h"

#include <stdlib.h>
#include <string.h>

const option mix_option = {.name = "mix",
                           .kind = OPTION_TEXT,
                           .value = "P:C,...",
                           .key = "model",
                           .help = "the terms of ξ. C may be a fraction, and repeated P add up"};

const option model_option = {.name = "model",
                             .kind = OPTION_TEXT,
                             .value = "NAME",
                             .help = "sk, max-xor:K or max-sat:K. K may be a list or a range"};

const option arity_option = {.name = "arity",
                             .kind = OPTION_INTEGERS,
                             .least = 1,
                             .most = JAMPA_MAX_POWER,
                             .value = "K",
                             .symbol = "K",
                             .help = "another way to give the K of max-xor or max-sat"};

const option spins_option = {
    .name = "spins",
    .kind = OPTION_WORDS,
    .words = WORDS({"spherical", JAMPA_SPINS_SPHERICAL}, {"ising", JAMPA_SPINS_ISING}),
    .fallback = "spherical",
    .help = "a named model has Ising spins unless this is given"};

/* The sweep is over --arity, so a list or range after the name moves there. */
static jampa_status move_arities(invocation *run) {
    const char *name = arg_text(run, "model"), *colon = strchr(name, ':');
    if (colon && arg_given(run, "arity")) {
        return complain(JAMPA_BAD_INPUT, "--model %.60s already has its K: leave out --arity",
                        name);
    }
    if (!colon || !strpbrk(colon + 1, ":,")) {
        return JAMPA_OK;
    }
    char *family = strndup(name, (size_t)(colon - name));
    jampa_status status = family ? arg_supply(run, "arity", colon + 1) : out_of_memory();
    status = status ? status : arg_supply(run, "model", family);
    free(family);
    return status;
}

static jampa_status read_named(invocation *run, jampa_mixture *mixtures) {
    if (!arg_given(run, "arity")) {
        return jampa_mixture_named(arg_text(run, "model"), mixtures, &run->call);
    }
    jampa_status status = JAMPA_OK;
    const value_list *arities = arg_values(run, "arity");
    for (size_t i = 0; i < arities->count && status == JAMPA_OK; i++) {
        char name[JAMPA_MESSAGE_SIZE];
        (void)snprintf(name, sizeof name, "%.60s:%.0f", arg_text(run, "model"), arities->values[i]);
        status = jampa_mixture_named(name, &mixtures[i], &run->call);
    }
    return status;
}

jampa_status read_mixtures(invocation *run, jampa_mixture **mixtures) {
    bool named = arg_given(run, "model");
    if (!named && !arg_given(run, "mix")) {
        return complain(JAMPA_BAD_INPUT, "no model: give one, as in --mix 3:1 or --model sk");
    }
    jampa_status status = arg_conflict(run, "mix", named ? "model" : "arity");
    status = status || !named ? status : move_arities(run);
    if (status == JAMPA_OK && named && !arg_given(run, "spins")) {
        status = arg_supply(run, "spins", "ising");
    }
    if (status) {
        return status;
    }
    if (!(*mixtures = calloc(arg_values(run, "arity")->count + 1, sizeof **mixtures))) {
        return out_of_memory();
    }
    return named ? read_named(run, *mixtures)
                 : jampa_mixture_parse(arg_text(run, "mix"), *mixtures, &run->call);
}
