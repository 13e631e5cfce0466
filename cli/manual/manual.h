/* What the command table says about itself: the help, the man page and the completion scripts, on
 * standard output. */
#ifndef CLI_MANUAL_H
#define CLI_MANUAL_H

#include "invocation.h"

void write_overview(void);
void write_help(const jampa_command *declared);

extern const jampa_command manual_command;
void write_manual(const invocation *run);
void write_bash_completion(void);
void write_zsh_completion(void);

/* What they share. */
extern const char program_summary[], program_conventions[];

typedef struct {
    char text[512];
} phrase;

phrase option_words(const jampa_option *declared, const char *separator);
phrase command_usage(const jampa_command *declared);
phrase option_meaning(const jampa_option *declared);

/* A command's options, columns and examples. `indent` is the meaning's, in a terminal. */
typedef void heading_writer(const char *title);
typedef void entry_writer(const char *term, const char *meaning, size_t indent);
void write_reference(const jampa_command *declared, heading_writer *heading, entry_writer *entry);

#endif
