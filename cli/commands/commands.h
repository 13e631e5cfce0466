/* The command table. Each command is declared, and run, by the file of its name. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "frame/command.h"

extern const command threshold_command;
extern const command psat_command;
extern const command gaps_command;
extern const command ground_state_command;
extern const command simulate_command;
extern const command margin_command;
extern const command structure_command;
extern const command capacity_command;
extern const command paper_command;
extern const command manual_command;

/* In the order of the help, ending with null. */
extern const command *const all_commands[];

#endif
