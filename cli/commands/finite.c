#include "commands/finite.h"

#include "commands/shared.h"
#include "frame/sweep.h"

#include <float.h>
#include <math.h>

const option alpha_option = {.name = "alpha",
                             .kind = OPTION_NUMBERS,
                             .value = "ALPHA",
                             .symbol = "α",
                             .help = "constraints per variable; with --size, M is αN rounded"};

const option size_option = {.name = "size",
                            .kind = OPTION_INTEGERS,
                            .least = 1,
                            .value = "N",
                            .symbol = "N",
                            .help = "the number of variables"};

const option constraints_option = {.name = "constraints",
                                   .kind = OPTION_INTEGERS,
                                   .most = 1e12,
                                   .value = "M",
                                   .symbol = "M",
                                   .help = "the number of patterns, in place of --alpha"};

const layout finite_layout = {
    .when = "with --size",
    .columns = COLUMNS(MARGIN_COLUMN, SIZE_COLUMN, CONSTRAINTS_COLUMN, ALPHA_COLUMN, STEPS_COLUMN,
                       {"log_psat", "log P(SAT)", "log P(SAT)"},
                       {"log_punsat", "log P(UNSAT); unknown below α_c at a negative margin", NULL},
                       {"error", "of both; for a large-N value, of the limit alone", NULL},
                       {"method", "exact, large-n or upper-bound", NULL}),
    .chart = {.y = {"log_psat"}}};

jampa_status check_sizes(const invocation *run) {
    bool counted = arg_given(run, "constraints");
    if (counted && !arg_given(run, "size")) {
        return complain(JAMPA_BAD_INPUT, "--constraints needs the number of variables: add --size");
    }
    if (!counted && !arg_given(run, "alpha")) {
        return complain(JAMPA_BAD_INPUT, "%s needs --alpha, or --size and --constraints",
                        run->command->name);
    }
    jampa_status status = arg_conflict(run, "alpha", "constraints");
    return status ? status : arg_conflict(run, "size", "order-parameter");
}

jampa_finite_psat_options finite_options(const invocation *run, const jampa_patterns *patterns) {
    return (jampa_finite_psat_options){
        .margin = arg_number(run, "margin"),
        .size = arg_int(run, "size"),
        .constraints = arg_given(run, "constraints") ? (int64_t)arg_number(run, "constraints") : -1,
        .alpha = arg_number(run, "alpha"),
        .steps = arg_int(run, "steps"),
        .tolerance = arg_number(run, "tolerance"),
        .patterns = *patterns};
}

static void describe(const invocation *run, const void *patterns, void *options) {
    *(jampa_finite_psat_options *)options = finite_options(run, patterns);
}

static jampa_status compute(size_t count, const void *options, void *results, jampa_call *call) {
    return jampa_finite_psat_sweep(count, options, results, call);
}

/* The logarithm of the likelier outcome is about minus the other's probability, so the other's
 * error is a relative one for it. */
static double error_of(double logarithm, double error) {
    return fmin(error, 2 * (error + DBL_EPSILON) * fabs(logarithm));
}

static void report(invocation *run, const void *options, const void *result) {
    (void)options;
    const jampa_finite_psat_result *found = result;
    bool exact = found->method == JAMPA_METHOD_EXACT;
    put_integer(run->table, "constraints", found->constraints);
    put_exact(run->table, "alpha", found->alpha);
    put_steps(run->table, found->steps);
    put_estimate(run->table, "log_psat", found->log_psat,
                 exact ? error_of(found->log_psat, found->error) : found->error);
    put_estimate(run->table, "log_punsat", found->log_punsat,
                 exact ? error_of(found->log_punsat, found->error) : found->error);
    put_error(run->table, "error", found->error);
    put_text(run->table, "method", jampa_method_name(found->method));
    end_row(run);
}

jampa_status run_finite_psat(invocation *run, const jampa_patterns *patterns) {
    static const sweep job = {SWEEP_TYPES(jampa_finite_psat_options, jampa_finite_psat_result),
                              .describe = describe, .compute = compute, .report = report};
    return run_sweep(run, &finite_layout, &job, patterns);
}
