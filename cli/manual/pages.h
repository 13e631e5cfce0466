/* The command table, as a man page and as completion scripts, on standard output. */
#ifndef CLI_MANUAL_PAGES_H
#define CLI_MANUAL_PAGES_H

#include "frame/command.h"

void write_man_page(const command *const *commands);
void write_bash_completion(const command *const *commands);
void write_zsh_completion(const command *const *commands);

#endif
