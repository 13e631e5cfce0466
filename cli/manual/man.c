#include "manual/manual.h"

/* A line of text, after a request such as ".TP". */
static void write_line(const char *request, const char *text) {
    (void)printf("%s\\&", request);
    for (; *text; text++) {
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

static void write_heading(const char *title) {
    write_line(".SS ", title);
}

static void write_entry(const char *term, const char *meaning, size_t indent) {
    (void)indent;
    write_line(".TP\n\\fB", term);
    write_line("\\fR", meaning);
}

static void write_man_page(void) {
    (void)printf(".\\\" -*- coding: utf-8 -*-\n.TH JAMPA 1 \"\" \"jampa %s\"\n.nh\n.ad l\n",
                 jampa_version());
    (void)printf(".SH NAME\njampa \\- %s\n", program_summary);
    write_line(".SH SYNOPSIS\n", "jampa COMMAND [OPTION]...");
    write_line(".SH DESCRIPTION\n", program_conventions);
    (void)puts(".SH COMMANDS");
    for (size_t i = 0; command_at(i); i++) {
        write_entry(command_at(i)->name, command_at(i)->summary, 0);
    }
    for (size_t i = 0; command_at(i); i++) {
        write_line(".SH ", command_usage(command_at(i)).text);
        write_line("", command_at(i)->description);
        write_reference(command_at(i), write_heading, write_entry);
    }
    write_line(".SH SEE ALSO\n",
               "M. Winer and A. Herderschee, A Jammed Parisi Ansatz, arXiv:2503.11761.");
}

void write_manual(const invocation *run) {
    void (*const writers[])(void) = {write_man_page, write_bash_completion, write_zsh_completion};
    writers[(int)argument_number(run, "for", 0)]();
}

static const jampa_option reader_option = {
    .name = "for",
    .kind = JAMPA_OPTION_WORDS,
    .single = true,
    .words = (const jampa_word[]){{"man", 0}, {"bash", 1}, {"zsh", 2}, {0}},
    .fallback = "man",
    .help = "the program that will read it"};

const jampa_command manual_command = {
    .name = "manual",
    .summary = "print the man page, or a shell's completion script",
    .description = "An installation puts these in place. Without one, read the page with "
                   "'jampa manual | man -l -', and get completion with "
                   "'source <(jampa manual --for bash)'.",
    .options = (const jampa_option *const[]){&reader_option, NULL},
    .examples = (const jampa_example[]){{"manual --for bash", "Completion for bash."}, {0}}};
