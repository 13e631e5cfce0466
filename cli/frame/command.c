#include "frame/command.h"

const option format_option = {
    .name = "format",
    .kind = OPTION_WORDS,
    .single = true,
    .words = WORDS({"table", FORMAT_TABLE}, {"csv", FORMAT_CSV}, {"json", FORMAT_JSON}),
    .help = "a table shows only right digits; CSV and JSON keep every bit"};
const option output_option = {.name = "output",
                              .kind = OPTION_OUTPUT_FILE,
                              .value = "FILE",
                              .help = "write the rows to a .csv, .json or .txt file"};
const option plot_option = {.name = "plot",
                            .kind = OPTION_OUTPUT_FILE,
                            .value = "FILE",
                            .help = "also draw them in a .png, .svg or .pdf file"};
const option threads_option = {.name = "threads",
                               .kind = OPTION_INTEGERS,
                               .single = true,
                               .value = "N",
                               .fallback = "0",
                               .help = "0 is every core; results do not depend on it"};
const option quiet_option = {.name = "quiet", .help = "show no progress and no notes"};
const option help_option = {.name = "help", .help = "describe the command"};

const option *command_option(const command *declared, size_t index) {
    static const option *const added[] = {&format_option,  &output_option, &plot_option,
                                          &threads_option, &quiet_option,  &help_option};
    enum { ABOUT_ROWS = 3, ADDED = sizeof added / sizeof(const option *) };
    size_t own = 0;
    while (declared->options[own]) {
        own++;
    }
    if (index < own) {
        return declared->options[index];
    }
    index = index - own + (declared->layouts ? 0 : ABOUT_ROWS);
    return index < ADDED ? added[index] : NULL;
}
