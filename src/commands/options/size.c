#include "commands/options/size.h"

const jampa_option jp_alpha_option = {
    ALPHA_FIELDS, .help = "constraints per variable; with --size, M is αN rounded"};

const jampa_option jp_size_option = {.name = "size",
                                     .kind = JAMPA_OPTION_INTEGERS,
                                     .least = 1,
                                     .value = "N",
                                     .symbol = "N",
                                     .help = "the number of variables"};

const jampa_option jp_constraints_option = {.name = "constraints",
                                            .kind = JAMPA_OPTION_INTEGERS,
                                            .most = 1e12,
                                            .value = "M",
                                            .symbol = "M",
                                            .help = "the number of patterns, in place of --alpha"};

jampa_status jp_check_sizes(jp_run *run) {
    bool counted = jp_arg_given(run, "constraints");
    if (counted && !jp_arg_given(run, "size")) {
        return JP_REFUSE(run, "--constraints needs the number of variables: add --size");
    }
    if (!counted && !jp_arg_given(run, "alpha")) {
        return JP_REFUSE(run, "%s needs --alpha, or --size and --constraints", run->command->name);
    }
    jampa_status status = jp_arg_conflict(run, "alpha", "constraints");
    status = status ? status : jp_arg_conflict(run, "size", "pieces");
    return status ? status : jp_arg_conflict(run, "size", "order-parameter");
}

jampa_finite_psat_options jp_finite_options(const jp_run *run) {
    return (jampa_finite_psat_options){
        .margin = jp_row_margin(run),
        .size = jp_arg_int(run, "size"),
        .constraints =
            jp_arg_given(run, "constraints") ? (int64_t)jp_arg_number(run, "constraints") : -1,
        .alpha = jp_arg_number(run, "alpha"),
        .steps = jp_arg_int(run, "steps"),
        .tolerance = jp_arg_number(run, "tolerance"),
        .patterns = run->patterns,
        .constraint = jp_row_constraint(run)};
}
