#include "commands/options/glass.h"

#include <string.h>

const jampa_option jp_mix_option = {
    MIX_FIELDS, .key = "model",
    .help = "the terms of ξ. C may be a fraction, and repeated P add up"};

const jampa_option jp_model_option = {.name = "model",
                                      .kind = JAMPA_OPTION_TEXT,
                                      .value = "NAME",
                                      .sweeps = true,
                                      .symbol = "",
                                      .help =
                                          "sk, max-xor:K or max-sat:K. K may be a list or a range"};

const jampa_option jp_arity_option = {.name = "arity",
                                      .kind = JAMPA_OPTION_INTEGERS,
                                      .least = 1,
                                      .most = JAMPA_MAX_POWER,
                                      .value = "K",
                                      .symbol = "K",
                                      .help = "another way to give the K of max-xor or max-sat"};

const jampa_option jp_spins_option = {
    SPINS_FIELDS,
    .help =
        "by default ising for a named model and in cavity, and otherwise " JP_DEFAULT_SPINS_WORD};

const jampa_option jp_coefficient_option = {.name = "coefficient",
                                            .kind = JAMPA_OPTION_NUMBERS,
                                            .value = "C",
                                            .symbol = "c",
                                            .help =
                                                "what c stands for in a mixture such as 2:1-c,4:c"};

const jampa_option jp_field_option = {.name = "field",
                                      .kind = JAMPA_OPTION_NUMBERS,
                                      .value = "B",
                                      .symbol = "B",
                                      .usual = USUAL(JP_DEFAULT_FIELD),
                                      .help = "a uniform external field"};

/* The sweep is over --arity, so a list or range after the name moves there. */
static jampa_status move_arities(jp_run *run) {
    const char *name = jp_arg(run, "model")->text, *colon = name ? strchr(name, ':') : NULL;
    if (colon && jp_arg_given(run, "arity")) {
        return JP_REFUSE(run, "--model %.60s already has its K: leave out --arity", name);
    }
    if (!colon || !strpbrk(colon + 1, ":,")) {
        return JAMPA_OK;
    }
    jampa_status status = jp_arg_supply(run, "arity", colon + 1);
    return status ? status
                  : jp_arg_supply(run, "model", jp_format(run, "%.*s", (int)(colon - name), name));
}

/* The mixture's text with a number for each coefficient that is c or 1-c. Null if it has none. */
static const char *with_coefficient(jp_run *run, const char *text, double value) {
    const char *done = "";
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t length = strcspn(colon, ",");
        bool is_rest = length == strlen(":1-c") && strncmp(colon, ":1-c", length) == 0;
        if (is_rest || (length == strlen(":c") && colon[1] == 'c')) {
            done = jp_format(run, "%s%.*s:%.17g", done, (int)(colon - text), text,
                             is_rest ? 1 - value : value);
            text = colon + length;
        }
    }
    return *done ? jp_format(run, "%s%s", done, text) : NULL;
}

static jampa_status read_mixture(jp_run *run, jampa_mixture *mixture) {
    const char *name = jp_arg_text(run, "model"), *terms = jp_arg_text(run, "mix");
    if (name) {
        int arity = jp_arg_int(run, "arity");
        return jampa_mixture_named(arity ? jp_format(run, "%.60s:%d", name, arity) : name, mixture,
                                   &run->call);
    }
    const char *filled = with_coefficient(run, terms, jp_arg_number(run, "coefficient"));
    if (jp_arg_given(run, "coefficient") != (filled != NULL)) {
        return JP_REFUSE(run, "a mixture with a coefficient c, such as 2:1-c,4:c, and "
                              "--coefficient go together: give both or neither");
    }
    return jampa_mixture_parse(filled ? filled : terms, mixture, &run->call);
}

/* There is a mixture for each combination of these options, or for each row if those are fewer. */
static size_t mixture_place(const jp_run *run, size_t *count) {
    static const char *const names[] = {"mix", "model", "arity", "coefficient"};
    size_t place = 0;
    *count = 1;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t values = jp_arg(run, names[i])->count;
        place += *count * jp_arg_index(run, names[i]);
        *count *= values ? values : 1;
    }
    bool by_row = *count > run->rows;
    *count = by_row ? run->rows : *count;
    return by_row ? run->row : place;
}

const jampa_mixture *jp_row_mixture(const jp_run *run) {
    return run->mixtures ? run->mixtures + mixture_place(run, &(size_t){0}) : NULL;
}

jampa_status jp_read_mixtures(jp_run *run) {
    bool named = jp_arg_given(run, "model");
    if (!named && !jp_arg_given(run, "mix")) {
        return JP_REFUSE(run, "no model: give one, as in --mix 3:1 or --model sk");
    }
    jampa_status status = jp_arg_conflict(run, "mix", named ? "model" : "arity");
    status = status ? status : jp_arg_conflict(run, "model", "coefficient");
    status = status ? status : move_arities(run);
    if (status == JAMPA_OK && !jp_arg_given(run, "spins")) {
        status = jp_arg_supply(run, "spins", named ? "ising" : JP_DEFAULT_SPINS_WORD);
    }
    size_t count = 0;
    (void)mixture_place(run, &count);
    jampa_mixture *all = run->mixtures = status ? NULL : jp_allocate(run, count, sizeof *all);
    for (run->row = 0; all && run->row < run->rows && status == JAMPA_OK; run->row++) {
        jampa_mixture *own = all + mixture_place(run, &count);
        status = own->count ? JAMPA_OK : read_mixture(run, own);
    }
    run->row = 0;
    return status || all ? status : JAMPA_NO_MEMORY;
}
