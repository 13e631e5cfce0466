#include "commands/commands.h"
#include "commands/glass.h"
#include "commands/order.h"
#include "commands/shared.h"

#include <stdlib.h>

#define GLASS_COLUMNS                                                                              \
    {"spins", "spherical or ising", NULL}, {"model", "as given to --model or --mix", NULL},        \
        {"field", "the external field", "field"}, ANSATZ_COLUMN, STEPS_COLUMN
#define ENERGY_COLUMNS                                                                             \
    {"energy", "of the ground state, per spin", "ground-state energy per spin"},                   \
        {"error", "of energy", NULL}, {                                                            \
        "phase", "rs, 1rsb, 2rsb, …, full, or mixed: both steps and a continuous part", NULL       \
    }
#define TARGET_COLUMN                                                                              \
    { "target_energy", "as given to --energy", "energy per spin E" }

static const layout energies = {
    .columns =
        COLUMNS(GLASS_COLUMNS, ENERGY_COLUMNS,
                {"lower", "for spherical spins and full steps, a proven bound on energy", NULL},
                {"upper", "the same from above, by the dual problem", NULL}),
    .chart = {.y = {"energy"}}};

static const layout deviations = {
    .when = "with --energy",
    .columns = COLUMNS(GLASS_COLUMNS, ENERGY_COLUMNS, TARGET_COLUMN,
                       {"log_p_per_n", "(1/N) log P(the ground state is at most N target_energy)",
                        "(1/N) log P(ground state ≤ NE)"},
                       {"log_p_error", "of log_p_per_n", NULL}),
    .chart = {.y = {"log_p_per_n"}}};

static const layout orders = {
    .when = "with --order-parameter",
    .columns = COLUMNS(GLASS_COLUMNS, TARGET_COLUMN, ORDER_COLUMNS),
    .chart = {.x = "q", .y = {"y"}, .style = STYLE_STEPS, .x_axis.to = 1, .y_axis.log = true}};

static void describe(const invocation *run, const void *mixtures, void *options) {
    jampa_ground_state_options *row = options;
    *row = jampa_ground_state_defaults();
    row->spins = (jampa_spins)arg_int(run, "spins");
    row->mixture = (const jampa_mixture *)mixtures + arg_index(run, "arity");
    row->field = arg_number(run, "field");
    row->energy = arg_number(run, "energy");
    row->ansatz = (jampa_ansatz)arg_int(run, "ansatz");
    row->steps = arg_int(run, "steps");
    row->tolerance = arg_number(run, "tolerance");
}

static jampa_status compute(size_t count, const void *options, void *results, jampa_call *call) {
    return jampa_ground_state_sweep(count, options, results, call);
}

static jampa_status compute_order(const void *options, jampa_order_parameter *order,
                                  jampa_call *call) {
    return jampa_ground_state_order_parameter(options, order, call);
}

static void report(invocation *run, const void *options, const void *result) {
    (void)options;
    const jampa_ground_state_result *found = result;
    put_estimate(run->table, "energy", found->energy, found->error);
    put_error(run->table, "error", found->error);
    put_text(run->table, "phase", found->phase);
    put_exact(run->table, "lower", found->lower);
    put_exact(run->table, "upper", found->upper);
    put_estimate(run->table, "log_p_per_n", found->log_p_per_n, found->log_p_error);
    put_error(run->table, "log_p_error", found->log_p_error);
    end_row(run);
}

static jampa_status run_ground_state(invocation *run) {
    static const sweep job = {SWEEP_TYPES(jampa_ground_state_options, jampa_ground_state_result),
                              .describe = describe, .compute = compute, .report = report};
    jampa_mixture *mixtures = NULL;
    jampa_status status = read_mixtures(run, &mixtures);
    if (status == JAMPA_OK) {
        const layout *shape = arg_given(run, "energy") ? &deviations : &energies;
        status = arg_given(run, "order-parameter")
                     ? run_order_parameter(run, &orders, &job, compute_order, mixtures)
                     : run_sweep(run, shape, &job, mixtures);
    }
    free(mixtures);
    return status;
}

const command ground_state_command = {
    .name = "ground-state",
    .summary = "a spin glass's ground-state energy, and its large deviations",
    .description =
        "The lowest energy per spin of a mixed p-spin glass, whose energy has covariance N ξ(q) "
        "with ξ(q) = Σ C q^P. A fixed number of steps gives a lower bound on it.\n"
        "The named models have Ising spins. sk is ξ = q²/2. max-xor:K is ξ = q^K: with α clauses "
        "per variable and α large, the best assignment satisfies a fraction 1/2 + |energy|/(2√α) "
        "of them. max-sat:K is ξ = (1 + q)^K − 1, and that fraction is 1 − 2^−K + "
        "2^−K |energy|/√α.",
    .options = OPTIONS(&mix_option, &model_option, &spins_option, &arity_option,
                       &(option){.name = "field",
                                 .kind = OPTION_NUMBERS,
                                 .value = "B",
                                 .fallback = "0",
                                 .help = "a uniform external field"},
                       &ansatz_option, &steps_option, &tolerance_option,
                       &(option){.name = "energy",
                                 .kind = OPTION_NUMBERS,
                                 .value = "E",
                                 .key = "target_energy",
                                 .symbol = "E",
                                 .help = "also give the rate of finding a ground state this low"},
                       &order_option),
    .layouts = LAYOUTS(&energies, &deviations, &orders),
    .examples =
        EXAMPLES({"ground-state --model sk", "The Sherrington-Kirkpatrick constant."},
                 {"ground-state --mix 3:5/7,16:2/7", "A spherical mixture with two steps."},
                 {"ground-state --model max-xor:2:6", "The Max-kXOR constants for k from 2 to 6."},
                 {"ground-state --mix 3:1 --energy -2:-1.6:0.01 --plot deviations.svg",
                  "The paper's Eq. 43."},
                 {"ground-state --model sk --order-parameter --output order.csv",
                  "The input of a message-passing optimiser."}),
    .run = run_ground_state};
