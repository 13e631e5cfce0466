/* The words of a command line, sorted into the command's options. The library reads their values.
 */
#include "invocation.h"
#include "manual/manual.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

static const jampa_word formats[] = {
    {"table", FORMAT_TABLE}, {"csv", FORMAT_CSV}, {"json", FORMAT_JSON}, {0}};

/* The options that the program adds to a command's own. */
enum { FORMAT, OUTPUT, PLOT, SHOW, HELP, SEED, TOLERANCE, ADDED_OPTIONS };

static const jampa_option added[] = {
    [FORMAT] = {"format", JAMPA_OPTION_WORDS, .single = true, .words = formats,
                .help = "a table shows only right digits; CSV and JSON keep every bit"},
    [OUTPUT] = {"output", JAMPA_OPTION_FILE, "FILE",
                "write the rows to a .csv, .json or .txt file"},
    [PLOT] = {"plot", JAMPA_OPTION_FILE, "FILE", "also draw them in a .png, .svg or .pdf file"},
    [SHOW] = {"show", JAMPA_OPTION_TEXT, "KEY", "the column that --plot draws"},
    [HELP] = {"help", .help = "describe the command"},
    /* A script may give every command these two, so they pass where they have nothing to act on. */
    [SEED] = {"seed", JAMPA_OPTION_INTEGERS, .single = true, .most = JAMPA_MAX_SEED},
    [TOLERANCE] = {"tolerance", JAMPA_OPTION_NUMBERS, .single = true}};

const jampa_command *command_at(size_t index) {
    const jampa_command *command = jampa_command_at(index);
    return command || !jampa_command_at(index - 1) ? command : &manual_command;
}

/* The option's place, or else the end of the list. */
static size_t place_in(const option_list *options, const char *name) {
    size_t index = 0;
    while (options->at[index] && strcmp(options->at[index]->name, name) != 0) {
        index++;
    }
    return index;
}

option_list options_of(const jampa_command *command, bool with_idle) {
    option_list all = {0};
    size_t count = 0;
    while ((all.at[count] = jampa_option_at(command, count))) {
        count++;
    }
    const option_list own = all;
    for (size_t i = command->layouts ? FORMAT : HELP; i < (with_idle ? ADDED_OPTIONS : SEED); i++) {
        /* A command with an --output of its own writes its figures there. */
        const char *rival = i == PLOT || i == SHOW ? "output" : added[i].name;
        if (!own.at[place_in(&own, rival)] && count < JAMPA_MAX_OPTIONS) {
            all.at[count++] = &added[i];
        }
    }
    return all;
}

const char *argument_text(const invocation *run, const char *name) {
    size_t index = place_in(&run->options, name);
    const jampa_option *option = run->options.at[index];
    const char *text = option ? run->request.arguments[index].text : NULL;
    return text || !option ? text : option->fallback;
}

double argument_number(const invocation *run, const char *name, double otherwise) {
    size_t index = place_in(&run->options, name);
    const double *value = run->options.at[index] ? run->request.arguments[index].values : NULL;
    return value ? *value : otherwise;
}

/* An option with one number is read at once, since the program may need it too. */
static jampa_status take_option(const jampa_option *option, char *text, jampa_argument *argument) {
    free((char *)argument->text);
    free((double *)argument->values);
    *argument = (jampa_argument){.text = text};
    if (strncmp(text, "--", 2) == 0) {
        return complain(JAMPA_BAD_INPUT, "--%s needs a value before %s", option->name, text);
    }
    jampa_call call = {0};
    if (option->single && jampa_read_values(option, text, (double **)&argument->values,
                                            &argument->count, &call) != JAMPA_OK) {
        return complain(JAMPA_BAD_INPUT, "%s", call.message);
    }
    return JAMPA_OK;
}

static jampa_status take_files(invocation *run, const char **files) {
    const jampa_command *command = run->request.command;
    for (run->files = files; files && files[run->file_count]; run->file_count++) {
        if (command->inputs != JAMPA_SOME_DATASETS && run->file_count == command->inputs) {
            return complain(JAMPA_BAD_INPUT, "'%s' is one word too many; see 'jampa %s --help'",
                            files[run->file_count], command->name);
        }
    }
    if (command->inputs && run->file_count == 0) {
        return complain(JAMPA_BAD_INPUT, "no data file: give one, as in 'jampa %s data.csv'",
                        command->name);
    }
    return JAMPA_OK;
}

jampa_status read_arguments(invocation *run, int count, const char **words) {
    static struct poptOption known[JAMPA_MAX_OPTIONS + 1];
    static poptContext context; /* holds the files' names */
    run->options = options_of(run->request.command, true);
    const jampa_option *const *options = run->options.at;
    for (int i = 0; options[i]; i++) {
        known[i] =
            (struct poptOption){.longName = options[i]->name,
                                .shortName = options[i] == &added[HELP] ? 'h' : '\0',
                                .argInfo = options[i]->kind ? POPT_ARG_STRING : POPT_ARG_NONE,
                                .val = i + 1};
    }
    context = or_exit(poptGetContext("jampa", count, words, known, POPT_CONTEXT_NO_EXEC));
    int code = 0;
    jampa_status status = JAMPA_OK;
    while (status == JAMPA_OK && (code = poptGetNextOpt(context)) > 0) {
        char *text = or_exit(options[code - 1]->kind ? poptGetOptArg(context) : strdup(""));
        status = take_option(options[code - 1], text, &run->request.arguments[code - 1]);
    }
    if (code < -1) {
        return complain(JAMPA_BAD_INPUT, "%s: %s; see 'jampa %s --help'",
                        poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(code),
                        run->request.command->name);
    }
    bool writes_rows = options[place_in(&run->options, "output")] == &added[OUTPUT];
    run->rows_path = writes_rows ? argument_text(run, "output") : NULL;
    run->plot_path = argument_text(run, "plot");
    run->format = (table_format)argument_number(run, "format", FORMAT_BY_ENDING);
    return status || argument_text(run, "help") ? status : take_files(run, poptGetArgs(context));
}
