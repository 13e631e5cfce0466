/* The words of a command line, checked against the command's declaration. */
#include "frame/invocation.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

static const argument *find(const invocation *run, const char *name) {
    static const option undeclared;
    static const argument absent = {.declared = &undeclared};
    for (size_t i = 0; i < run->argument_count; i++) {
        if (strcmp(run->arguments[i].declared->name, name) == 0) {
            return &run->arguments[i];
        }
    }
    return &absent;
}

bool arg_given(const invocation *run, const char *name) {
    return find(run, name)->given;
}

const char *arg_text(const invocation *run, const char *name) {
    const argument *found = find(run, name);
    return found->given ? found->text : found->declared->fallback;
}

double arg_number(const invocation *run, const char *name) {
    const argument *found = find(run, name);
    return found->list.count ? argument_value(found, run->row) : NAN;
}

int arg_int(const invocation *run, const char *name) {
    double value = arg_number(run, name);
    return isnan(value) ? 0 : (int)value;
}

size_t arg_index(const invocation *run, const char *name) {
    const argument *found = find(run, name);
    return found->list.count ? run->row / found->stride % found->list.count : 0;
}

const value_list *arg_values(const invocation *run, const char *name) {
    return &find(run, name)->list;
}

jampa_status arg_conflict(const invocation *run, const char *one, const char *other) {
    return arg_given(run, one) && arg_given(run, other)
               ? complain(JAMPA_BAD_INPUT, "--%s does not go with --%s: leave one out", one, other)
               : JAMPA_OK;
}

static jampa_status take_options(invocation *run, poptContext context) {
    int code = 0;
    while ((code = poptGetNextOpt(context)) > 0) {
        argument *each = &run->arguments[code - 1];
        free(each->text);
        each->text = poptGetOptArg(context);
        each->given = true;
        if (each->text && strncmp(each->text, "--", 2) == 0) {
            return complain(JAMPA_BAD_INPUT, "--%s needs a value before %s", each->declared->name,
                            each->text);
        }
    }
    if (code < -1) {
        return complain(JAMPA_BAD_INPUT, "%s: %s; see 'jampa %s --help'",
                        poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(code),
                        run->command->name);
    }
    return JAMPA_OK;
}

static jampa_status take_files(invocation *run, poptContext context, size_t most) {
    run->files = calloc(most, sizeof(char *));
    if (!run->files) {
        return out_of_memory();
    }
    for (const char *file; (file = poptGetArg(context));) {
        if (!(run->files[run->file_count++] = strdup(file))) {
            return out_of_memory();
        }
    }
    return JAMPA_OK;
}

static jampa_status check_files(const invocation *run) {
    const command *declared = run->command;
    size_t most = declared->files == SOME_FILES ? SIZE_MAX : declared->files == ONE_FILE;
    if (run->file_count > most) {
        return complain(JAMPA_BAD_INPUT, "'%s' is one word too many; see 'jampa %s --help'",
                        run->files[most], declared->name);
    }
    if (most > 0 && run->file_count == 0) {
        return complain(JAMPA_BAD_INPUT, "no data file: give one, as in 'jampa %s data.csv'",
                        declared->name);
    }
    return JAMPA_OK;
}

static jampa_status expand(invocation *run, argument *each) {
    const option *declared = each->declared;
    const char *text = arg_text(run, declared->name);
    if (!text && declared->required) {
        return complain(JAMPA_BAD_INPUT, "--%s is missing: give it, as in 'jampa %s'",
                        declared->name, run->command->examples[0].words);
    }
    if (!text || declared->kind < OPTION_NUMBERS) {
        return JAMPA_OK;
    }
    each->list.count = 0;
    jampa_status status = option_values(declared, text, &each->list);
    each->stride = run->rows;
    run->rows *= each->list.count;
    if (status == JAMPA_OK && run->rows > MAX_ROWS) {
        return complain(JAMPA_BAD_INPUT,
                        "these lists and ranges combine to more than the limit of %d rows: take "
                        "larger steps, or split the run",
                        MAX_ROWS);
    }
    return status;
}

static jampa_status expand_all(invocation *run) {
    jampa_status status = JAMPA_OK;
    run->rows = 1;
    for (size_t i = run->argument_count; i-- > 0 && status == JAMPA_OK;) {
        status = expand(run, &run->arguments[i]);
    }
    return status;
}

jampa_status arg_supply(invocation *run, const char *name, const char *text) {
    argument *each = &run->arguments[find(run, name) - run->arguments];
    free(each->text);
    each->text = strdup(text);
    each->given = true;
    return each->text ? expand_all(run) : out_of_memory();
}

/* Returns how many options the command takes. A script may give every command the same --seed and
 * --tolerance, so those pass where they have nothing to act on. */
static size_t declare_options(invocation *run) {
    static const option idle_seed = {
        .name = "seed", .kind = OPTION_INTEGERS, .single = true, .most = LARGEST_SEED};
    static const option idle_tolerance = {
        .name = "tolerance", .kind = OPTION_NUMBERS, .single = true};
    const option *idle[] = {&idle_seed, &idle_tolerance};
    const option *declared = NULL;
    for (size_t i = 0; i < MAX_OPTIONS && (declared = command_option(run->command, i)); i++) {
        run->arguments[run->argument_count++].declared = declared;
    }
    for (size_t i = 0; i < 2 && run->argument_count < MAX_OPTIONS; i++) {
        if (!find(run, idle[i]->name)->declared->name) {
            run->arguments[run->argument_count++].declared = idle[i];
        }
    }
    return run->argument_count;
}

jampa_status read_arguments(invocation *run, int count, const char **words) {
    struct poptOption known[MAX_OPTIONS + 1] = {0};
    for (size_t i = declare_options(run); i-- > 0;) {
        const option *declared = run->arguments[i].declared;
        known[i] = (struct poptOption){.longName = declared->name,
                                       .shortName = declared == &help_option ? 'h' : '\0',
                                       .argInfo = declared->kind == OPTION_FLAG ? POPT_ARG_NONE
                                                                                : POPT_ARG_STRING,
                                       .val = (int)i + 1};
    }
    poptContext context = poptGetContext("jampa", count, words, known, POPT_CONTEXT_NO_EXEC);
    if (!context) {
        return out_of_memory();
    }
    jampa_status status = take_options(run, context);
    status = status ? status : take_files(run, context, (size_t)count);
    poptFreeContext(context);
    if (status || arg_given(run, "help")) {
        return status;
    }
    status = check_files(run);
    return status ? status : expand_all(run);
}

void free_arguments(invocation *run) {
    for (size_t i = 0; i < run->argument_count; i++) {
        free(run->arguments[i].text);
        free(run->arguments[i].list.values);
    }
    for (size_t i = 0; i < run->file_count; i++) {
        free(run->files[i]);
    }
    free(run->files);
}
