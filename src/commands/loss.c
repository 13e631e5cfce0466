#include "commands/options/constraint.h"
#include "commands/options/order.h"

#define INPUT_COLUMNS                                                                              \
    CONSTRAINT_COLUMNS, {"loss", "square, hinge or errors", .holds = JAMPA_HOLDS_WORDS},           \
        ALPHA_COLUMN, ANSATZ_COLUMN, STEPS_COLUMN

static const jampa_layout losses = {
    .name = "Loss",
    .columns = COLUMNS(INPUT_COLUMNS,
                       {"loss_per_n", "the least total loss, over N", "least loss per variable"},
                       {"error", "of loss_per_n", NULL},
                       {"method", "exact, conjectured, or lower-bound with too few steps",
                        .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"loss_per_n"}}};

static jampa_loss_options describe(const jp_run *run) {
    return (jampa_loss_options){.margin = jp_row_margin(run),
                                .alpha = jp_arg_number(run, "alpha"),
                                .loss = (jampa_loss_kind)jp_arg_int(run, "loss"),
                                .ansatz = (jampa_ansatz)jp_arg_int(run, "ansatz"),
                                .steps = jp_arg_int(run, "steps"),
                                .tolerance = jp_arg_number(run, "tolerance"),
                                .constraint = jp_row_constraint(run)};
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_loss_options asked = describe(run);
    jampa_order_parameter found;
    return jp_list_order(run, jampa_loss_order_parameter(&asked, &found, call), &found);
}

static void report(jp_run *run, const jampa_loss_result *found) {
    jp_put_with_error(run->sheet, "loss_per_n", "error", found->loss_per_n, found->error);
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(sweep, jampa_loss, describe, report, .list = list);

static jampa_status run_loss(jp_run *run) {
    jampa_status status = jp_read_constraints(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_loss_command = {
    .name = "loss",
    .summary = "the least loss of random constraints, past their threshold",
    .description = "Each of αN constraints costs a loss where it is broken. This is the least "
                   "total loss over all unit vectors, divided by N, at large N. It is 0 up to the "
                   "threshold α_c. A fixed number of steps gives a lower bound on it. The "
                   "tolerance is relative to the larger of the loss and the term that is taken "
                   "from it, since the loss itself vanishes at α_c.",
    .options = OPTIONS(
        CONSTRAINT_OPTIONS,
        &(jampa_option){.name = "loss",
                        .kind = JAMPA_OPTION_WORDS,
                        .words = WORDS({"square", JAMPA_LOSS_SQUARE}, {"hinge", JAMPA_LOSS_HINGE},
                                       {"errors", JAMPA_LOSS_ERRORS}),
                        .usual = USUAL(JP_DEFAULT_LOSS),
                        .symbol = "loss",
                        .help = "at a distance d from what is allowed: d²/2, d, or 1"},
        &jp_required_alpha_option, &jp_ansatz_option, &jp_steps_option, &jp_tolerance_option,
        &jp_order_option, &jp_pieces_option),
    .positional = "margin alpha",
    .layouts = LAYOUTS(&losses, CROWDED_ORDER_LAYOUTS(INPUT_COLUMNS)),
    .examples = EXAMPLES(
        {"loss --margin -1 --alpha 20", "The perceptron's least square loss."},
        {"loss --loss errors --margin 0 --alpha 2:8:0.5 --plot errors.png",
         "The fewest patterns that any perceptron gets wrong."},
        {"loss --mix 2:1 --allow 1:1 --alpha 2", "Least squares for random quadratic equations."}),
    .run = run_loss};
