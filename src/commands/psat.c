#include "commands/options/order.h"
#include "commands/options/size.h"

#include <float.h>
#include <math.h>

/* The bound is a closed form, so rounding is its only error. */
static const double bound_error = 1e-13;

#define INPUT_COLUMNS CONSTRAINT_COLUMNS, ALPHA_COLUMN, STEPS_COLUMN

static const jampa_layout rates = {
    .name = "Psat",
    .columns = COLUMNS(
        INPUT_COLUMNS, {"log_psat_per_n", "(1/N) log P(SAT) at large N", "(1/N) log P(SAT)"},
        {"error", "of the rates", NULL},
        {"log_punsat_per_n", "(1/N) log P(UNSAT); unknown below α_c at a negative margin", NULL},
        {"lower_bound", "on log_psat_per_n: the paper's Eq. 30", "lower bound"},
        UPPER_METHOD_COLUMN),
    .plot = {.y = {"log_psat_per_n"}}};

static const jampa_layout probabilities = {
    .name = "FinitePsat",
    .option = "size",
    .columns = COLUMNS(CONSTRAINT_COLUMNS, SIZE_COLUMN, CONSTRAINTS_COLUMN, ALPHA_COLUMN,
                       STEPS_COLUMN, {"log_psat", "log P(SAT)", "log P(SAT)"},
                       {"log_punsat", "log P(UNSAT); unknown where large N says nothing", NULL},
                       {"error", "of both; unknown for a large-N value", NULL},
                       {"method", "exact or large-n", .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"log_psat"}}};

static jampa_psat_options describe(const jp_run *run) {
    return (jampa_psat_options){.margin = jp_row_margin(run),
                                .alpha = jp_arg_number(run, "alpha"),
                                .steps = jp_arg_int(run, "steps"),
                                .tolerance = jp_arg_number(run, "tolerance"),
                                .patterns = run->patterns,
                                .constraint = jp_row_constraint(run)};
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_psat_options asked = describe(run);
    jampa_order_parameter found;
    return jp_list_order(run, jampa_psat_order_parameter(&asked, &found, call), &found);
}

static void report(jp_run *run, const jampa_psat_result *found) {
    jp_put_steps(run->sheet, found->steps);
    jp_put_with_error(run->sheet, "log_psat_per_n", "error", found->log_psat_per_n, found->error);
    jp_put_estimate(run->sheet, "log_punsat_per_n", found->log_punsat_per_n, found->error);
    jp_put_estimate(run->sheet, "lower_bound", found->lower_bound,
                    bound_error * fabs(found->lower_bound));
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(sweep, jampa_psat, describe, report, .list = list);

/* The logarithm of the likelier outcome is about minus the other's probability, so the other's
 * error is a relative one for it. */
static double error_of(double logarithm, double error) {
    return fmin(error, 2 * (error + DBL_EPSILON) * fabs(logarithm));
}

static void report_finite(jp_run *run, const jampa_finite_psat_result *found) {
    bool exact = found->method == JAMPA_METHOD_EXACT;
    if (!exact && !run->report.remarks) {
        jp_remark(run, "A large-n value is N times a rate. Its error at this size is not known, so "
                       "none of its digits is sure; simulate can measure it.");
    }
    jp_put_integer(run->sheet, "constraints", found->constraints);
    jp_put_exact(run->sheet, "alpha", found->alpha);
    jp_put_steps(run->sheet, found->steps);
    jp_put_estimate(run->sheet, "log_psat", found->log_psat,
                    exact ? error_of(found->log_psat, found->error) : found->error);
    jp_put_estimate(run->sheet, "log_punsat", found->log_punsat,
                    exact ? error_of(found->log_punsat, found->error) : found->error);
    jp_put_error(run->sheet, "error", found->error);
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(finite_sweep, jampa_finite_psat, jp_finite_options, report_finite);

static jampa_status run_psat(jp_run *run) {
    jampa_status status = jp_read_constraints(run);
    status = status ? status : jp_require_jammed(run);
    status = status ? status : jp_check_sizes(run);
    return status ? status : jp_run_sweep(run, jp_arg_given(run, "size") ? finite_sweep : sweep);
}

const jampa_command jp_psat_command = {
    .name = "psat",
    .summary = "the probability that random constraints can all be satisfied",
    .description = "The rate (1/N) log P(SAT) for αN random constraints on N variables. It is 0 up "
                   "to the threshold α_c and negative beyond. A fixed number of steps gives an "
                   "upper bound on it. The tolerance is relative to the larger of the rate and "
                   "its first term, since the rate itself vanishes at α_c.\n"
                   "With --size it gives the probability itself: exactly for plain patterns at a "
                   "margin of 0 or more, and as N times the rate otherwise.",
    .options =
        OPTIONS(CONSTRAINT_OPTIONS, &jp_alpha_option, &jp_size_option, &jp_constraints_option,
                &jp_steps_option, &jp_ansatz_option, &jp_tolerance_option, &jp_order_option,
                &jp_pieces_option, &jp_spectrum_option, &jp_ball_option),
    .positional = "margin alpha",
    .layouts = LAYOUTS(&rates, &probabilities, CROWDED_ORDER_LAYOUTS(INPUT_COLUMNS)),
    .examples = EXAMPLES({"psat --margin -1.5 --alpha 40", "The perceptron's rate."},
                         {"psat --margin -1,-0.5,0 --alpha 0:20:0.25 --steps 0 --plot rates.pdf",
                          "Curves like those of the paper's Figure 2."},
                         {"psat --margin 0.5 --size 100 --constraints 200",
                          "The exact probability for 200 patterns in 100 dimensions."},
                         {"psat --margin 0.5 --alpha 2 --spectrum 0.1,1.9",
                          "Patterns with two scales of variance."}),
    .run = run_psat};
