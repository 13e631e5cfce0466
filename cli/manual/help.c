#include "manual/manual.h"

#include "output/text.h"

#include <stdarg.h>
#include <string.h>

const char program_summary[] =
    "thresholds, P(SAT), ground states and structure in data, by the jammed Parisi ansatz";

const char program_conventions[] =
    "A numeric option takes a value, a list (-1,-0.5) or an inclusive range (-3:0:0.1). Each "
    "combination is one row, up to a million rows. Logarithms are natural unless the key says "
    "log10, and errors are absolute.\n"
    "The exit status is 0 when done; 1 when a tolerance was not met or the run failed; and 2 for "
    "bad usage or input.";

__attribute__((format(printf, 2, 3))) static void append(phrase *out, const char *format, ...) {
    size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

phrase option_words(const jampa_option *declared, const char *separator) {
    phrase out = {""};
    for (const jampa_word *each = declared->words; each && each->text; each++) {
        append(&out, "%s%s", each == declared->words ? "" : separator, each->text);
    }
    return out;
}

static phrase option_usage(const jampa_option *declared) {
    phrase out = {"--"};
    append(&out, "%s", declared->name);
    if (declared->value) {
        append(&out, " %s", declared->value);
    }
    if (declared->words) {
        append(&out, declared->value ? "|%s" : " %s", option_words(declared, "|").text);
    }
    return out;
}

phrase option_meaning(const jampa_option *declared) {
    phrase out = {""};
    jampa_numeral usual = jampa_option_default(declared);
    append(&out, "%s", declared->help);
    if (*usual.text) {
        append(&out, " (default %s)", usual.text);
    }
    return out;
}

phrase command_usage(const jampa_command *declared) {
    static const char *const files[] = {"", " FILE", " FILE..."};
    phrase out = {"jampa "};
    append(&out, "%s%s", declared->name, files[declared->inputs]);
    for (const jampa_option *const *each = declared->options; *each; each++) {
        if ((*each)->required) {
            append(&out, " %s", option_usage(*each).text);
        }
    }
    append(&out, " [OPTION]...");
    return out;
}

void write_reference(const jampa_command *declared, heading_writer *heading, entry_writer *entry) {
    enum { INDENT = 26, EXAMPLE_INDENT = 6 };
    heading("Options");
    option_list options = options_of(declared, false);
    for (const jampa_option **each = options.at; *each; each++) {
        entry(option_usage(*each).text, option_meaning(*each).text, INDENT);
    }
    for (const jampa_layout *const *shape = declared->layouts; shape && *shape; shape++) {
        if (shape == declared->layouts || (*shape)->columns != shape[-1]->columns) {
            phrase title = {"Columns"};
            if ((*shape)->option) {
                append(&title, " with --%s", (*shape)->option);
            }
            heading(title.text);
            for (const jampa_column *key = (*shape)->columns; key->key; key++) {
                entry(key->key, key->help, INDENT);
            }
        }
    }
    heading("Examples");
    for (const jampa_example *shown = declared->examples; shown->words; shown++) {
        phrase line = {"jampa "};
        append(&line, "%s", shown->words);
        entry(line.text, shown->purpose, EXAMPLE_INDENT);
    }
}

static void write_heading(const char *title) {
    (void)printf("\n%s:\n", title);
}

static void write_entry(const char *term, const char *meaning, size_t indent) {
    size_t position = 2 + text_width(term);
    bool fits = position + 2 <= indent;
    (void)printf("  %s%s", term, fits ? "" : "\n");
    write_wrapped(stdout, meaning, indent, fits ? position : 0);
}

void write_overview(void) {
    enum { INDENT = 16 };
    (void)fputs("jampa:", stdout);
    write_wrapped(stdout, program_summary, 0, strlen("jampa:"));
    (void)puts("\nUsage: jampa COMMAND [OPTION]...\n\nCommands:");
    for (size_t i = 0; command_at(i); i++) {
        write_entry(command_at(i)->name, command_at(i)->summary, INDENT);
    }
    (void)puts("\nExamples:");
    for (size_t i = 0; command_at(i); i++) {
        (void)printf("  jampa %s\n", command_at(i)->examples[0].words);
    }
    (void)putchar('\n');
    write_wrapped(stdout, program_conventions, 0, 0);
    (void)puts(
        "\n'jampa COMMAND --help' describes a command; 'jampa --version' gives the version.");
}

void write_help(const jampa_command *declared) {
    (void)printf("Usage: %s\n\n", command_usage(declared).text);
    write_wrapped(stdout, declared->description, 0, 0);
    write_reference(declared, write_heading, write_entry);
    if (declared->layouts) {
        (void)putchar('\n');
        write_wrapped(stdout, program_conventions, 0, 0);
    }
}
