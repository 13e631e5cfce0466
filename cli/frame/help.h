/* What the command table says about itself. `commands` ends with null. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "frame/command.h"

void write_overview(const command *const *commands);
void write_help(const command *declared);

/* Shared with the manual. */
extern const char program_summary[], program_conventions[];

typedef struct {
    char text[512];
} phrase;

phrase command_usage(const command *declared);
phrase option_usage(const option *declared);
phrase option_meaning(const option *declared);

#endif
