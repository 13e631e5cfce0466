#include "frame/help.h"
#include "manual/pages.h"

/* A line of text, after a request such as ".TP". */
static void write_line(const char *request, const char *text) {
    (void)printf("%s\\&", request);
    for (; text && *text; text++) {
        if (*text == '\n') {
            (void)fputs("\n.PP\n\\&", stdout);
        } else if (*text == '\\' || *text == '-') {
            (void)fputs(*text == '-' ? "\\-" : "\\e", stdout);
        } else {
            (void)putchar(*text);
        }
    }
    (void)putchar('\n');
}

static void write_entry(const char *term, const char *meaning) {
    write_line(".TP\n\\fB", term);
    write_line("\\fR", meaning);
}

static void write_option(const option *declared) {
    write_entry(option_usage(declared).text, option_meaning(declared).text);
}

static void write_command(const command *declared) {
    write_line(".SH ", command_usage(declared).text);
    write_line("", declared->description);
    (void)puts(".SS Options");
    for (const option *const *each = declared->options; *each; each++) {
        write_option(*each);
    }
    for (const layout *const *shape = declared->layouts; shape && *shape; shape++) {
        write_line(".SS Columns ", (*shape)->when);
        for (const column *key = (*shape)->columns; key->key; key++) {
            write_entry(key->key, key->help);
        }
    }
    (void)puts(".SS Examples");
    for (const example *shown = declared->examples; shown->words; shown++) {
        write_line(".TP\n\\fBjampa ", shown->words);
        write_line("\\fR", shown->purpose);
    }
}

void write_man_page(const command *const *commands) {
    (void)printf(".\\\" -*- coding: utf-8 -*-\n.TH JAMPA 1 \"\" \"jampa %s\"\n.nh\n.ad l\n",
                 jampa_version());
    (void)printf(".SH NAME\njampa \\- %s\n", program_summary);
    write_line(".SH SYNOPSIS\n", "jampa COMMAND [OPTION]...");
    write_line(".SH DESCRIPTION\n", program_conventions);
    (void)puts(".SH COMMANDS");
    for (const command *const *each = commands; *each; each++) {
        write_entry((*each)->name, (*each)->summary);
    }
    (void)puts(".SH COMMON OPTIONS");
    const command bare = {.options = (const option *[]){NULL}, .layouts = (const layout *[]){NULL}};
    for (size_t i = 0; command_option(&bare, i); i++) {
        write_option(command_option(&bare, i));
    }
    for (const command *const *each = commands; *each; each++) {
        write_command(*each);
    }
    write_line(".SH SEE ALSO\n",
               "M. Winer and A. Herderschee, A Jammed Parisi Ansatz, arXiv:2503.11761.");
}
