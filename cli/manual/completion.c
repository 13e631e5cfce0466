#include "manual/manual.h"

#include <string.h>

static void write_bash_case(const jampa_command *declared) {
    option_list options = options_of(declared, false);
    for (const jampa_option **each = options.at; *each; each++) {
        if ((*each)->kind != JAMPA_OPTION_FLAG) {
            (void)printf("    %s:--%s:*) words='%s' ;;\n", declared->name, (*each)->name,
                         option_words(*each, " ").text);
        }
    }
    (void)printf("    %s:*:%s*) words='", declared->name, declared->inputs ? "-" : "");
    for (const jampa_option **each = options.at; *each; each++) {
        (void)printf(" --%s", (*each)->name);
    }
    (void)puts("' ;;");
}

/* With no words to offer, bash falls back on file names. */
void write_bash_completion(void) {
    (void)fputs("_jampa() {\n"
                "    local words=\n"
                "    case ${COMP_WORDS[1]}:$3:$2 in\n"
                "    \"$2:$1:$2\" | help:*) words='--help --version",
                stdout);
    for (size_t i = 0; command_at(i); i++) {
        (void)printf(" %s", command_at(i)->name);
    }
    (void)puts("' ;;");
    for (size_t i = 0; command_at(i); i++) {
        write_bash_case(command_at(i));
    }
    (void)puts("    esac\n"
               "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
               "}\n"
               "complete -o default -F _jampa jampa");
}

/* Inside single quotes, and inside the brackets of a specification. */
static void write_zsh_text(const char *text) {
    for (; *text; text++) {
        if (*text == '\'') {
            (void)fputs("'\\''", stdout);
        } else {
            (void)printf(strchr("[]:\\", *text) ? "\\%c" : "%c", *text);
        }
    }
}

static void write_zsh_case(const jampa_command *declared) {
    option_list options = options_of(declared, false);
    (void)printf("%s) _arguments", declared->name);
    for (const jampa_option **each = options.at; *each; each++) {
        (void)printf(" \\\n    '--%s[", (*each)->name);
        write_zsh_text(option_meaning(*each).text);
        if ((*each)->words) {
            (void)printf("]:value:(%s)'", option_words(*each, " ").text);
        } else if ((*each)->kind == JAMPA_OPTION_FLAG) {
            (void)fputs("]'", stdout);
        } else {
            (void)fputs((*each)->kind < JAMPA_OPTION_NUMBERS ? "]:value:_files'" : "]:number: '",
                        stdout);
        }
    }
    (void)puts(declared->inputs ? " '*:file:_files' ;;" : " ;;");
}

void write_zsh_completion(void) {
    (void)puts("#compdef jampa\nlocal -a names=(");
    for (size_t i = 0; command_at(i); i++) {
        (void)printf("    '%s:", command_at(i)->name);
        write_zsh_text(command_at(i)->summary);
        (void)puts("'");
    }
    (void)puts(")\n"
               "if ((CURRENT == 2)); then\n"
               "    _describe command names\n"
               "    return\n"
               "fi\n"
               "shift words\n"
               "((CURRENT--))\n"
               "case $words[1] in");
    for (size_t i = 0; command_at(i); i++) {
        write_zsh_case(command_at(i));
    }
    (void)puts("esac");
}
