#include "commands/commands.h"
#include "commands/finite.h"
#include "commands/patterns.h"
#include "commands/shared.h"
#include "frame/sweep.h"

static const option samples_option = {
    .name = "samples",
    .kind = OPTION_INTEGERS,
    .least = 1,
    .most = 1e12,
    .value = "COUNT",
    .help = "trials at each level, at least; by default 10000, or fewer for large instances"};

static const layout estimates = {
    .columns = COLUMNS(MARGIN_COLUMN, SIZE_COLUMN, CONSTRAINTS_COLUMN, ALPHA_COLUMN,
                       {"log_psat", "the estimate of log P(SAT)", "log P(SAT)"},
                       {"std_error", "its standard error", NULL},
                       {"theory", "log P(SAT) from psat --size", "theory"},
                       {"theory_method", "exact, large-n or upper-bound", NULL},
                       {"samples", "trials at each level, as taken", NULL},
                       {"levels", "of splitting; 1 is plain sampling", NULL},
                       {"method", "sampled, or lower-bound where the solver is a heuristic", NULL}),
    .chart = {.y = {"log_psat", "theory"}, .bars = "std_error", .style = STYLE_POINTS}};

static void describe(const invocation *run, const void *patterns, void *options) {
    jampa_finite_psat_options law = finite_options(run, patterns);
    jampa_simulate_options usual = jampa_simulate_defaults();
    *(jampa_simulate_options *)options = (jampa_simulate_options){
        .margin = law.margin,
        .size = law.size,
        .constraints = law.constraints,
        .alpha = law.alpha,
        .samples = arg_given(run, "samples") ? (int64_t)arg_number(run, "samples") : usual.samples,
        .seed = seed_or(run, usual.seed),
        .steps = law.steps,
        .tolerance = law.tolerance,
        .patterns = law.patterns};
}

static jampa_status compute(size_t count, const void *options, void *results, jampa_call *call) {
    return jampa_simulate_sweep(count, options, results, call);
}

static jampa_status compute_in_team(const void *options, const jampa_team *team, void *result,
                                    jampa_call *call) {
    return jampa_simulate_in_team(options, team, result, call);
}

static void report(invocation *run, const void *options, const void *result) {
    (void)options;
    const jampa_simulate_result *found = result;
    put_integer(run->table, "constraints", found->constraints);
    put_exact(run->table, "alpha", found->alpha);
    put_sampled(run->table, "log_psat", found->log_psat, found->std_error);
    put_error(run->table, "std_error", found->std_error);
    put_estimate(run->table, "theory", found->theory, found->theory_error);
    put_text(run->table, "theory_method", jampa_method_name(found->theory_method));
    put_integer(run->table, "samples", found->samples);
    put_integer(run->table, "levels", found->levels);
    put_text(run->table, "method", jampa_method_name(found->method));
    end_row(run);
}

static jampa_status run_simulate(invocation *run) {
    static const sweep job = {SWEEP_TYPES(jampa_simulate_options, jampa_simulate_result),
                              .batch = 1,
                              .describe = describe,
                              .compute = compute,
                              .compute_in_team = compute_in_team,
                              .report = report};
    if (!arg_given(run, "size")) {
        return complain(JAMPA_BAD_INPUT, "simulate needs the number of variables: add --size");
    }
    jampa_patterns patterns;
    jampa_status status = read_patterns(run, &patterns);
    status = status ? status : require_jammed(run);
    status = status ? status : check_sizes(run);
    status = status ? status : run_sweep(run, &estimates, &job, &patterns);
    free_patterns(&patterns);
    return status;
}

const command simulate_command = {
    .name = "simulate",
    .summary = "P(SAT) by experiment, beside the theory",
    .description =
        "Draws instances of M random patterns in N dimensions, solves them, and estimates "
        "log P(SAT) with a standard error. Where SAT is rare it switches to splitting, which "
        "reaches 1e-30 and beyond. At a negative margin in more than a few dimensions the solver "
        "can miss a solution, and the estimate is then a lower bound. --steps and --tolerance "
        "govern the theory alone.",
    .options = OPTIONS(&margin_option, &size_option, &alpha_option, &constraints_option,
                       &samples_option, &seed_option, &steps_option, &ansatz_option,
                       &tolerance_option, &spectrum_option, &ball_option),
    .layouts = LAYOUTS(&estimates),
    .examples =
        EXAMPLES({"simulate --margin 0.5 --size 10 --constraints 12", "Plain sampling."},
                 {"simulate --margin 0.5 --size 10 --constraints 80", "A probability near 1e-30."},
                 {"simulate --margin 0.5 --size 10 --alpha 0.5:3:0.5 --plot simulation.png",
                  "Points with error bars on the exact curve."}),
    .run = run_simulate};
