#include "commands/frame/sweep.h"
#include "commands/options/size.h"

#include <math.h>

#define MOST_TRIALS TEXT_OF(JP_DEFAULT_MOST_TRIALS)

static const jampa_option samples_option = {
    .name = "samples",
    .kind = JAMPA_OPTION_INTEGERS,
    .least = 1,
    .most = 1e12,
    .value = "COUNT",
    .help =
        "trials at each stage, at least; by default " MOST_TRIALS ", or fewer for large instances"};

static const jampa_layout estimates = {
    .name = "Simulation",
    .columns = COLUMNS(
        {"allow", "as given", .holds = JAMPA_HOLDS_WORDS},
        {"spins", "spherical or ising", .holds = JAMPA_HOLDS_WORDS}, MARGIN_COLUMN, SIZE_COLUMN,
        CONSTRAINTS_COLUMN, ALPHA_COLUMN, {"log_psat", "the estimate of log P(SAT)", "log P(SAT)"},
        {"std_error", "its standard error", .unshown = true},
        {"theory", "log P(SAT) from psat --size", "theory"},
        {"theory_method", "exact, large-n or upper-bound", .holds = JAMPA_HOLDS_WORDS},
        {"samples", "trials at each stage, as taken", .holds = JAMPA_HOLDS_INTEGERS},
        {"levels", "stages of splitting; 1 is plain sampling", .holds = JAMPA_HOLDS_INTEGERS},
        {"method", "sampled, or lower-bound where the solver is a heuristic",
         .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"log_psat", "theory"}, .style = JAMPA_STYLE_POINTS}};

static jampa_simulate_options describe(const jp_run *run) {
    jampa_finite_psat_options law = jp_finite_options(run);
    jampa_simulate_options usual = jampa_simulate_defaults();
    return (jampa_simulate_options){.margin = law.margin,
                                    .size = law.size,
                                    .constraints = law.constraints,
                                    .alpha = law.alpha,
                                    .samples = jp_arg_given(run, "samples")
                                                   ? (int64_t)jp_arg_number(run, "samples")
                                                   : usual.samples,
                                    .seed = jp_seed_or(run, usual.seed),
                                    .steps = law.steps,
                                    .tolerance = law.tolerance,
                                    .patterns = law.patterns,
                                    .constraint = law.constraint};
}

static jampa_status compute_in_team(const void *options, const jampa_team *team, void *result,
                                    jampa_call *call) {
    return jampa_simulate_in_team(options, team, result, call);
}

static void report(jp_run *run, const jampa_simulate_result *found) {
    jp_put_integer(run->sheet, "constraints", found->constraints);
    jp_put_exact(run->sheet, "alpha", found->alpha);
    jp_put_sampled(run->sheet, "log_psat", "std_error", found->log_psat, found->std_error);
    jp_put_estimate(run->sheet, "theory", found->theory, found->theory_error);
    if (!isnan(found->theory)) {
        jp_put_word(run->sheet, "theory_method", jampa_method_name(found->theory_method));
    }
    jp_put_integer(run->sheet, "samples", found->samples);
    jp_put_integer(run->sheet, "levels", found->levels);
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

DEFINE_SWEEP(sweep, jampa_simulate, describe, report, .rows_a_call = 1,
             .batch.compute_in_team = compute_in_team);

static jampa_status run_simulate(jp_run *run) {
    if (!jp_arg_given(run, "size")) {
        return JP_REFUSE(run, "simulate needs the number of variables: add --size");
    }
    jampa_status status = jp_read_constraints(run);
    status = status ? status : jp_require_jammed(run);
    status = status ? status : jp_check_sizes(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_simulate_command = {
    .name = "simulate",
    .summary = "P(SAT) by experiment, beside the theory",
    .description =
        "Draws instances of M random patterns in N dimensions, solves them, and estimates "
        "log P(SAT) with a standard error. Where SAT is rare it switches to splitting, which "
        "reaches 1e-30 and beyond. At a negative margin or with --allow, in more than a few "
        "dimensions, the solver "
        "can miss a solution, and the estimate is then a lower bound. Ising spins are searched "
        "exactly, up to a size of 32. --steps and --tolerance "
        "govern the theory alone.",
    .options = OPTIONS(&jp_constraint_margin_option, &jp_allow_option, &jp_constraint_spins_option,
                       &jp_size_option, &jp_alpha_option, &jp_constraints_option, &samples_option,
                       &(jampa_option){SEED_FIELDS}, &jp_steps_option, &jp_ansatz_option,
                       &jp_tolerance_option, &jp_spectrum_option, &jp_ball_option),
    .positional = "margin alpha",
    .layouts = LAYOUTS(&estimates),
    .examples =
        EXAMPLES({"simulate --margin 0.5 --size 10 --constraints 12", "Plain sampling."},
                 {"simulate --margin 0.5 --size 10 --constraints 80", "A probability near 1e-30."},
                 {"simulate --spins ising --allow -1:1 --size 16 --alpha 1.8",
                  "The symmetric binary perceptron."},
                 {"simulate --margin 0.5 --size 10 --alpha 0.5:3:0.5 --plot simulation.png",
                  "Points with error bars on the exact curve."}),
    .run = run_simulate};
