#include "commands/commands.h"
#include "commands/order.h"
#include "commands/patterns.h"
#include "commands/shared.h"

static const layout thresholds = {
    .columns = COLUMNS(
        MARGIN_COLUMN, ANSATZ_COLUMN, STEPS_COLUMN,
        {"alpha_c", "constraints per variable at the threshold", "threshold α_c"},
        {"error", "of alpha_c", NULL},
        {"transition", "first-order if the rate has a kink at alpha_c, else second-order", NULL},
        {"method", "exact within the ansatz, or upper-bound", NULL}),
    .chart = {.y = {"alpha_c"}, .y_axis.log = true}};

static const layout orders = {
    .when = "with --order-parameter",
    .columns = COLUMNS(MARGIN_COLUMN, ANSATZ_COLUMN, STEPS_COLUMN, ORDER_COLUMNS),
    .chart = CROWDED_ORDER_CHART};

static void describe(const invocation *run, const void *patterns, void *options) {
    *(jampa_threshold_options *)options =
        (jampa_threshold_options){.margin = arg_number(run, "margin"),
                                  .ansatz = (jampa_ansatz)arg_int(run, "ansatz"),
                                  .steps = arg_int(run, "steps"),
                                  .tolerance = arg_number(run, "tolerance"),
                                  .patterns = *(const jampa_patterns *)patterns};
}

static jampa_status compute(size_t count, const void *options, void *results, jampa_call *call) {
    return jampa_threshold_sweep(count, options, results, call);
}

static jampa_status compute_order(const void *options, jampa_order_parameter *order,
                                  jampa_call *call) {
    return jampa_threshold_order_parameter(options, order, call);
}

static void report(invocation *run, const void *options, const void *result) {
    (void)options;
    const jampa_threshold_result *found = result;
    put_steps(run->table, found->steps);
    put_estimate(run->table, "alpha_c", found->alpha_c, found->error);
    put_error(run->table, "error", found->error);
    put_text(run->table, "transition", jampa_transition_name(found->transition));
    put_text(run->table, "method", jampa_method_name(found->method));
    end_row(run);
}

static jampa_status run_threshold(invocation *run) {
    static const sweep job = {SWEEP_TYPES(jampa_threshold_options, jampa_threshold_result),
                              .describe = describe, .compute = compute, .report = report};
    jampa_patterns patterns;
    jampa_status status = read_patterns(run, &patterns);
    if (status == JAMPA_OK) {
        status = arg_given(run, "order-parameter")
                     ? run_order_parameter(run, &orders, &job, compute_order, &patterns)
                     : run_sweep(run, &thresholds, &job, &patterns);
    }
    free_patterns(&patterns);
    return status;
}

const command threshold_command = {
    .name = "threshold",
    .summary = "the spherical perceptron's SAT threshold α_c",
    .description = "The number of random patterns per variable, α_c, up to which some unit vector "
                   "has an overlap above the margin with all of them. A fixed number of steps "
                   "gives an upper bound on it; at margins from 0 up, no steps are needed.",
    .options = OPTIONS(&margin_option, &ansatz_option, &steps_option, &tolerance_option,
                       &order_option, &spectrum_option, &ball_option),
    .layouts = LAYOUTS(&thresholds, &orders),
    .examples =
        EXAMPLES({"threshold --margin -1.5", "The exact threshold, to eight digits."},
                 {"threshold --margin -3:0:0.1 --steps 0,1 --output table.csv --plot table.png",
                  "Two ansätze across the paper's margins."},
                 {"threshold --margin -3 --steps 1 --order-parameter", "The paper's γ, m̃ and q."},
                 {"threshold --margin 0 --ball 5,0.3", "The capacity for five-dimensional balls."}),
    .run = run_threshold};
