#include "commands/commands.h"

// clang-format off
const command *const all_commands[] = {
    &threshold_command,
    &psat_command,
    &gaps_command,
    &ground_state_command,
    &simulate_command,
    &margin_command,
    &structure_command,
    &capacity_command,
    &paper_command,
    &manual_command,
    NULL,
};
// clang-format on
