/* The table of commands, in the order of the help. Each is declared by the file of its name. */
#include "commands/options/data.h"

// clang-format off
#define EACH_COMMAND(COMMAND) \
    COMMAND(threshold) \
    COMMAND(psat) \
    COMMAND(gaps) \
    COMMAND(loss) \
    COMMAND(entropy) \
    COMMAND(ground_state) \
    COMMAND(free_energy) \
    COMMAND(transitions) \
    COMMAND(cavity) \
    COMMAND(simulate) \
    COMMAND(margin) \
    COMMAND(structure) \
    COMMAND(capacity) \
    COMMAND(paper)
// clang-format on

#define DECLARATION(name) extern const jampa_command jp_##name##_command;
#define ADDRESS(name) &jp_##name##_command,

EACH_COMMAND(DECLARATION)

const jampa_command *jampa_command_at(size_t index) {
    static const jampa_command *const commands[] = {EACH_COMMAND(ADDRESS)};
    return index < sizeof commands / sizeof(jampa_command *) ? commands[index] : NULL;
}

const jampa_option *jampa_option_at(const jampa_command *command, size_t index) {
    static const jampa_option common[] = {
        {.name = "threads",
         .kind = JAMPA_OPTION_INTEGERS,
         .single = true,
         .value = "N",
         .help = "every core by default, or with 0; results do not depend on it"},
        {.name = "quiet", .help = "show no progress and no notes"}};
    for (const jampa_option *each = jp_data_options; command->inputs && each->name; each++) {
        if (index-- == 0) {
            return each;
        }
    }
    for (const jampa_option *const *each = command->options; *each; each++) {
        if (index-- == 0) {
            return *each;
        }
    }
    return index < sizeof common / sizeof *common ? &common[index] : NULL;
}
