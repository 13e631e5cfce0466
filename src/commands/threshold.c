#include "commands/options/constraint.h"
#include "commands/options/order.h"

#define INPUT_COLUMNS CONSTRAINT_COLUMNS, ANSATZ_COLUMN, STEPS_COLUMN

static const jampa_layout thresholds = {
    .name = "Threshold",
    .columns = COLUMNS(
        INPUT_COLUMNS, {"alpha_c", "constraints per variable at the threshold", "threshold α_{c}"},
        {"error", "of alpha_c", NULL},
        {"transition", "first-order if the rate has a kink at alpha_c, else second-order",
         .holds = JAMPA_HOLDS_WORDS},
        UPPER_METHOD_COLUMN),
    .plot = {.y = {"alpha_c"}, .y_axis.log = true}};

static const jampa_layout margins = {
    .name = "CriticalMargin",
    .option = "alpha",
    .columns = COLUMNS(
        ALPHA_COLUMN, ANSATZ_COLUMN, STEPS_COLUMN, CONSTRAINT_COLUMNS, {"error", "of margin", NULL},
        {"transition", "first-order or second-order, at this margin", .holds = JAMPA_HOLDS_WORDS},
        UPPER_METHOD_COLUMN),
    .plot = {.y = {"margin"}}};

static jampa_threshold_options describe(const jp_run *run) {
    return (jampa_threshold_options){.margin = jp_row_margin(run),
                                     .ansatz = (jampa_ansatz)jp_arg_int(run, "ansatz"),
                                     .steps = jp_arg_int(run, "steps"),
                                     .tolerance = jp_arg_number(run, "tolerance"),
                                     .patterns = run->patterns,
                                     .constraint = jp_row_constraint(run)};
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_threshold_options asked = describe(run);
    jampa_order_parameter found;
    return jp_list_order(run, jampa_threshold_order_parameter(&asked, &found, call), &found);
}

static void report(jp_run *run, const jampa_threshold_result *found) {
    jp_put_steps(run->sheet, found->steps);
    jp_put_with_error(run->sheet, "alpha_c", "error", found->alpha_c, found->error);
    jp_put_word(run->sheet, "transition", jampa_transition_name(found->transition));
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(sweep, jampa_threshold, describe, report, .list = list);

static jampa_critical_margin_options describe_inverse(const jp_run *run) {
    return (jampa_critical_margin_options){describe(run), jp_arg_number(run, "alpha")};
}

static void report_inverse(jp_run *run, const jampa_critical_margin_result *found) {
    jp_put_steps(run->sheet, found->steps);
    jp_put_with_error(run->sheet, "margin", "error", found->margin, found->error);
    jp_put_word(run->sheet, "transition", jampa_transition_name(found->transition));
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(inverse_sweep, jampa_critical_margin, describe_inverse, report_inverse);

static jampa_status run_threshold(jp_run *run) {
    static const char *const excluded[] = {"margin", "allow", "order-parameter", "pieces"};
    bool is_inverse = jp_arg_given(run, "alpha");
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; is_inverse && i < sizeof excluded / sizeof *excluded; i++) {
        status = status ? status : jp_arg_conflict(run, "alpha", excluded[i]);
    }
    status = status || !is_inverse ? status : jp_arg_supply(run, "margin", "0");
    status = status ? status : jp_read_constraints(run);
    return status ? status : jp_run_sweep(run, is_inverse ? inverse_sweep : sweep);
}

const jampa_command jp_threshold_command = {
    .name = "threshold",
    .summary = "the SAT threshold α_c of a perceptron, a network or any random constraints",
    .description = "The number of random constraints per variable, α_c, up to which some unit "
                   "vector meets them all. By default each asks for an overlap above the margin "
                   "with a random pattern, which is the perceptron. A fixed number of steps gives "
                   "an upper bound; the perceptron needs none at margins from 0 up.",
    .options = OPTIONS(
        CONSTRAINT_OPTIONS,
        &(jampa_option){ALPHA_FIELDS,
                        .help = "in place of a margin: find the margin that has this threshold"},
        &jp_ansatz_option, &jp_steps_option, &jp_tolerance_option, &jp_order_option,
        &jp_pieces_option, &jp_spectrum_option, &jp_ball_option),
    .positional = "margin",
    .layouts = LAYOUTS(&thresholds, &margins, CROWDED_ORDER_LAYOUTS(INPUT_COLUMNS)),
    .examples =
        EXAMPLES({"threshold --margin -1.5", "The perceptron's threshold, to eight digits."},
                 {"threshold --margin -3:0:0.1 --steps 0,1 --output table.csv --plot table.png",
                  "Two ansätze across the paper's margins."},
                 {"threshold --margin -3 --steps 1 --order-parameter", "The paper's γ, m̃ and q."},
                 {"threshold --activation relu", "The capacity of a wide two-layer network."},
                 {"threshold --alpha 1:10", "The largest margin at each load."},
                 {"threshold --spins ising --margin 0", "The capacity with weights of ±1."},
                 {"threshold --allow -0.5:0.5", "Constraints on both sides."},
                 {"threshold --margin 0 --ball 5,0.3", "The capacity for five-dimensional balls."}),
    .run = run_threshold};
