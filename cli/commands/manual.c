#include "commands/commands.h"
#include "frame/invocation.h"
#include "frame/ranks.h"
#include "manual/pages.h"

enum { MAN, BASH, ZSH };

static jampa_status run_manual(invocation *run) {
    void (*const writers[])(const command *const *) = {
        [MAN] = write_man_page, [BASH] = write_bash_completion, [ZSH] = write_zsh_completion};
    if (ranks_is_writer()) {
        writers[arg_int(run, "for")](all_commands);
    }
    return JAMPA_OK;
}

const command manual_command = {
    .name = "manual",
    .summary = "print the man page, or a shell's completion script",
    .description = "An installation puts these in place. Without one, read the page with "
                   "'jampa manual | man -l -', and get completion with "
                   "'source <(jampa manual --for bash)'.",
    .options = OPTIONS(&(option){.name = "for",
                                 .kind = OPTION_WORDS,
                                 .single = true,
                                 .words = WORDS({"man", MAN}, {"bash", BASH}, {"zsh", ZSH}),
                                 .fallback = "man",
                                 .help = "the program that will read it"}),
    .examples = EXAMPLES({"manual --for bash", "Completion for bash."}),
    .run = run_manual};
