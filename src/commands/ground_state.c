#include "commands/options/glass.h"
#include "commands/options/order.h"

#include <stdio.h>

#define MODEL_COLUMNS GLASS_COLUMNS, ANSATZ_COLUMN, STEPS_COLUMN
#define ENERGY_COLUMNS                                                                             \
    {"energy", "of the ground state, per spin", "ground-state energy per spin"},                   \
        {"error", "of energy", NULL},                                                              \
        {"phase", "rs, 1rsb, 2rsb, …, full, or mixed; with --energy, of the rare state",           \
         .holds = JAMPA_HOLDS_WORDS},                                                              \
    {                                                                                              \
        "piece_kinds",                                                                             \
            "the pieces of y(q) in order, such as jump+band; --pieces gives their ends",           \
            .holds = JAMPA_HOLDS_WORDS, .unshown = true                                            \
    }
#define TARGET_COLUMN                                                                              \
    { "target_energy", "as given to --energy", "energy per spin E" }

static const jampa_layout energies = {
    .name = "GroundState",
    .columns =
        COLUMNS(MODEL_COLUMNS, ENERGY_COLUMNS,
                {"lower", "for spherical spins and full steps, a proven bound on energy", NULL},
                {"upper", "the same from above, by the dual problem", NULL},
                {"method", "exact, or lower-bound with fixed steps", .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"energy"}}};

static const jampa_layout deviations = {
    .name = "GroundState",
    .option = "energy",
    .columns = COLUMNS(MODEL_COLUMNS, ENERGY_COLUMNS, TARGET_COLUMN,
                       {"log_p_per_n", "(1/N) log P(the ground state is at most N target_energy)",
                        "(1/N) log P(ground state ≤ NE)"},
                       {"log_p_error", "of log_p_per_n", NULL},
                       {"method", "of log_p_per_n: exact, or upper-bound with fixed steps",
                        .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"log_p_per_n"}}};

static const jampa_layout reaches = {
    .name = "GroundState",
    .option = "algorithmic",
    .columns =
        COLUMNS(MODEL_COLUMNS, ENERGY_COLUMNS,
                {"algorithmic_energy", "what message passing reaches, per spin",
                 "algorithmic energy per spin"},
                {"algorithmic_error", "of algorithmic_energy", NULL},
                {"overlap_gap", "the ground state is out of its reach", .holds = JAMPA_HOLDS_BOOLS},
                {"method", "of energy: exact, or lower-bound with fixed steps",
                 .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"energy", "algorithmic_energy"}, .y_axis.label = "energy per spin"}};

static const jampa_layout orders = {
    ORDER_LAYOUT, .columns = COLUMNS(MODEL_COLUMNS, TARGET_COLUMN, ORDER_COLUMNS),
    .plot = {.x = "q", .y = {"y"}, .style = JAMPA_STYLE_STEPS, .x_axis.to = 1, .y_axis.log = true}};

static const jampa_layout pieces = {
    PIECES_LAYOUT, .columns = COLUMNS(MODEL_COLUMNS, TARGET_COLUMN, PIECES_COLUMNS)};

static jampa_ground_state_options describe(const jp_run *run) {
    return (jampa_ground_state_options){.spins = (jampa_spins)jp_arg_int(run, "spins"),
                                        .mixture = jp_row_mixture(run),
                                        .field = jp_arg_number(run, "field"),
                                        .energy = jp_arg_number(run, "energy"),
                                        .ansatz = (jampa_ansatz)jp_arg_int(run, "ansatz"),
                                        .steps = jp_arg_int(run, "steps"),
                                        .tolerance = jp_arg_number(run, "tolerance")};
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_ground_state_options asked = describe(run);
    jampa_order_parameter found;
    return jp_list_order(run, jampa_ground_state_order_parameter(&asked, &found, call), &found);
}

static void put_kinds(jp_run *run, const jampa_pieces *found) {
    char shape[sizeof "+jump" * JAMPA_MAX_PIECES] = "flat";
    for (size_t i = 0, used = 0; i < found->count; i++) {
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%s%s", i ? "+" : "",
                                 jampa_piece_kind_name(found->piece[i].kind));
    }
    jp_put_text(run->sheet, "piece_kinds", shape);
}

static void report(jp_run *run, const jampa_ground_state_result *found) {
    jp_put_with_error(run->sheet, "energy", "error", found->energy, found->error);
    jp_put_text(run->sheet, "phase", found->phase);
    put_kinds(run, &found->pieces);
    jp_put_exact(run->sheet, "lower", found->lower);
    jp_put_exact(run->sheet, "upper", found->upper);
    jp_put_with_error(run->sheet, "log_p_per_n", "log_p_error", found->log_p_per_n,
                      found->log_p_error);
    jp_put_text(
        run->sheet, "method",
        jampa_method_name(run->report.layout == &deviations ? found->log_p_method : found->method));
}

DEFINE_SWEEP(sweep, jampa_ground_state, describe, report, .list = list);

static jampa_algorithmic_options describe_reach(const jp_run *run) {
    jampa_ground_state_options ground = describe(run);
    double usual = jampa_algorithmic_defaults().tolerance;
    return (jampa_algorithmic_options){
        .spins = ground.spins,
        .mixture = ground.mixture,
        .field = ground.field,
        .tolerance = jp_arg_given(run, "tolerance") ? ground.tolerance : usual};
}

static void report_reach(jp_run *run, const jampa_algorithmic_result *found) {
    jp_put_with_error(run->sheet, "algorithmic_energy", "algorithmic_error", found->energy,
                      found->error);
    jp_put_bool(run->sheet, "overlap_gap", found->overlap_gap);
}

DEFINE_SWEEP(reach_sweep, jampa_algorithmic, describe_reach, report_reach);

static jampa_status run_ground_state(jp_run *run) {
    jampa_status status = jp_read_mixtures(run);
    if (status != JAMPA_OK || !jp_arg_given(run, "algorithmic")) {
        return status ? status : jp_run_sweep(run, sweep);
    }
    if (jp_arg_given(run, "order-parameter") || jp_arg_given(run, "pieces")) {
        return JP_REFUSE(run, "the y(q) of the algorithmic energy comes from the command cavity: "
                              "give --algorithmic to that");
    }
    status = jp_arg_conflict(run, "algorithmic", "energy");
    return status ? status : jp_run_sweeps(run, (jp_sweep[]){sweep, reach_sweep}, 2);
}

#define REACH_TOLERANCE TEXT_OF(JP_DEFAULT_ALGORITHMIC_TOLERANCE)

const jampa_command jp_ground_state_command = {
    .name = "ground-state",
    .summary = "a spin glass's ground-state energy, and its large deviations",
    .description =
        "The lowest energy per spin of a mixed p-spin glass, whose energy has covariance N ξ(q) "
        "with ξ(q) = Σ C q^P. A fixed number of steps gives a lower bound on it.\n"
        "The named models have Ising spins. sk is ξ = q²/2. max-xor:K is ξ = q^K: with α clauses "
        "per variable and α large, the best assignment satisfies a fraction 1/2 + |energy|/(2√α) "
        "of them. max-sat:K is ξ = (1 + q)^K − 1, and that fraction is 1 − 2^−K + "
        "2^−K |energy|/√α.",
    .options =
        OPTIONS(GLASS_OPTIONS, &jp_ansatz_option, &jp_steps_option, &jp_tolerance_option,
                &(jampa_option){.name = "energy",
                                .kind = JAMPA_OPTION_NUMBERS,
                                .value = "E",
                                .key = "target_energy",
                                .symbol = "E",
                                .help = "also give the rate of finding a ground state this low"},
                &(jampa_option){.name = "algorithmic",
                                .help = "also give the energy that message passing reaches, by "
                                        "default to " REACH_TOLERANCE},
                &jp_order_option, &jp_pieces_option),
    .positional = "mix",
    .subject = "Spin glass",
    .layouts = LAYOUTS(&energies, &deviations, &reaches, &orders, &pieces),
    .examples = EXAMPLES(
        {"ground-state --model sk", "The Sherrington-Kirkpatrick constant."},
        {"ground-state --mix 3:5/7,16:2/7", "A spherical mixture with two steps."},
        {"ground-state --mix 2:0.9,4:0.1 --pieces", "Where its order parameter rises."},
        {"ground-state --model max-xor:2:6", "The Max-kXOR constants for k from 2 to 6."},
        {"ground-state --model max-xor:2:6 --algorithmic", "What message passing reaches."},
        {"ground-state --mix 3:1 --energy -2:-1.6:0.01 --plot deviations.svg",
         "The paper's Eq. 43."},
        {"ground-state --model sk --order-parameter --output order.csv",
         "The input of a message-passing optimiser."}),
    .run = run_ground_state};
