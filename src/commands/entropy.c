#include "commands/options/constraint.h"
#include "commands/options/order.h"

#define MODEL_COLUMNS CONSTRAINT_COLUMNS, ALPHA_COLUMN, STEPS_COLUMN

static const jampa_layout entropies = {
    .name = "Entropy",
    .columns = COLUMNS(
        MODEL_COLUMNS,
        {"entropy", "(1/N) log of the solutions' share of the sphere, or of their number",
         "entropy per variable"},
        {"error", "of entropy", NULL}, {"overlap", "of two solutions in one state", "self-overlap"},
        {"overlap_error", "of overlap", .unshown = true},
        {"phase", "rs, 1rsb, 2rsb, …, full, mixed, or unsat", .holds = JAMPA_HOLDS_WORDS},
        UPPER_METHOD_COLUMN),
    .plot = {.y = {"entropy"}}};

static const jampa_layout overlaps = {OVERLAPS_LAYOUT,
                                      .columns = COLUMNS(MODEL_COLUMNS, OVERLAPS_COLUMNS)};

static jampa_entropy_options describe(const jp_run *run) {
    return (jampa_entropy_options){.margin = jp_row_margin(run),
                                   .constraint = jp_row_constraint(run),
                                   .patterns = run->patterns,
                                   .alpha = jp_arg_number(run, "alpha"),
                                   .steps = jp_arg_int(run, "steps"),
                                   .tolerance = jp_arg_number(run, "tolerance")};
}

static void report(jp_run *run, const jampa_entropy_result *found) {
    jp_put_steps(run->sheet, found->steps);
    jp_put_with_error(run->sheet, "entropy", "error", found->entropy, found->error);
    jp_put_with_error(run->sheet, "overlap", "overlap_error", found->overlap, found->overlap_error);
    jp_put_text(run->sheet, "phase", found->phase);
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_entropy_options asked = describe(run);
    jampa_overlaps found;
    jampa_status status = jampa_entropy_order_parameter(&asked, &found, call);
    if (jp_has_result(status) && found.count == 0) {
        jp_note(run, jp_format(run, "alpha = %g is past the threshold, and has no order parameter",
                               asked.alpha));
    }
    /* A model takes the same steps at any load. */
    jampa_entropy_result unloaded = {0};
    asked.alpha = 0;
    jampa_entropy(&asked, &unloaded, NULL);
    return jp_list_overlaps(run, status, &found, unloaded.steps);
}

DEFINE_SWEEP(sweep, jampa_entropy, describe, report, .list = list);

static jampa_status run_entropy(jp_run *run) {
    jampa_status status = jp_read_constraints(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_entropy_command = {
    .name = "entropy",
    .summary = "the volume of the solutions, below the threshold",
    .description = "Gardner's volume: (1/N) log of the share of the sphere that satisfies all αN "
                   "constraints of a typical instance. It is 0 at α = 0, and −∞ from the threshold "
                   "on. With --spins ising it counts the solutions instead, from log 2.\n"
                   "Near the threshold the entropy is a small difference, and the tolerance "
                   "loosens: by default, at 10⁻⁶ of it the error is about 10⁻⁴.",
    .options =
        OPTIONS(CONSTRAINT_OPTIONS, &jp_required_alpha_option, &jp_steps_option,
                &jp_tolerance_option, &jp_spectrum_option, &jp_ball_option, &jp_overlaps_option),
    .positional = "margin alpha",
    .layouts = LAYOUTS(&entropies, &overlaps),
    .examples =
        EXAMPLES({"entropy --margin 0 --alpha 1", "Gardner's volume, at half the capacity."},
                 {"entropy --margin -1 --alpha 0:12.2:0.1 --plot entropy.svg",
                  "Through a transition, up to the threshold."},
                 {"entropy --spins ising --margin 0 --alpha 0.5", "The binary perceptron."}),
    .run = run_entropy};
