#include "commands/commands.h"
#include "commands/shared.h"
#include "frame/sweep.h"

#include <jampa/gaps.h>

static const layout densities = {
    .columns = COLUMNS(MARGIN_COLUMN, ALPHA_COLUMN, STEPS_COLUMN, {"kind", "gap or force", NULL},
                       {"value", "the gap, or the force over the mean force", "gap or force"},
                       {"density", "integrates to 1 for each kind", "probability density"},
                       {"error", "of density", NULL}),
    .chart = {.x = "value",
              .y = {"density"},
              .group = "kind",
              .x_axis = {.log = true, .from = 1e-6, .to = 10},
              .y_axis = {.log = true, .from = 1e-3, .to = 1e2}}};

static const layout summaries = {
    .when = "with --summary",
    .columns = COLUMNS(
        MARGIN_COLUMN, ALPHA_COLUMN, STEPS_COLUMN,
        {"contacts_per_variable", "1 where the solution is isostatic", "contacts per variable"},
        {"error", "of contacts_per_variable", NULL},
        {"gamma", "small gaps h have a density that goes as h^−γ", "γ"},
        {"gamma_error", "of gamma", NULL},
        {"theta", "small forces f have a density that goes as f^θ", "θ"},
        {"theta_error", "of theta", NULL}),
    .chart = {.y = {"contacts_per_variable"}, .bars = "error"}};

static void describe(const invocation *run, const void *context, void *options) {
    (void)context;
    jampa_gaps_options *row = options;
    *row = jampa_gaps_defaults();
    row->margin = arg_number(run, "margin");
    row->alpha = arg_number(run, "alpha");
    row->steps = arg_int(run, "steps");
}

static jampa_status compute(size_t count, const void *options, void *results, jampa_call *call) {
    return jampa_gaps_sweep(count, options, results, call);
}

static void put_alpha(invocation *run, const jampa_gaps_result *found) {
    const double threshold_error = 1e-8; /* relative: the library's default tolerance */
    if (!arg_given(run, "alpha")) {
        put_estimate(run->table, "alpha", found->alpha, threshold_error * found->alpha);
    }
}

static void report_density(invocation *run, const jampa_gaps_result *found, const char *kind,
                           const jampa_density *law) {
    const double value_shown_to = 1e-7; /* a point of the grid needs no more in a table */
    for (size_t i = 0; i < JAMPA_GAPS_POINTS; i++) {
        put_alpha(run, found);
        put_text(run->table, "kind", kind);
        put_estimate(run->table, "value", law->value[i], value_shown_to * law->value[i]);
        put_estimate(run->table, "density", law->density[i], law->error[i]);
        put_error(run->table, "error", law->error[i]);
        end_row(run);
    }
}

static void report(invocation *run, const void *options, const void *result) {
    (void)options;
    const jampa_gaps_result *found = result;
    if (run->layout == &densities) {
        report_density(run, found, "gap", &found->gaps);
        report_density(run, found, "force", &found->forces);
        return;
    }
    put_alpha(run, found);
    put_estimate(run->table, "contacts_per_variable", found->contacts_per_variable,
                 found->contacts_error);
    put_error(run->table, "error", found->contacts_error);
    put_estimate(run->table, "gamma", found->gamma, found->gamma_error);
    put_error(run->table, "gamma_error", found->gamma_error);
    put_estimate(run->table, "theta", found->theta, found->theta_error);
    put_error(run->table, "theta_error", found->theta_error);
    end_row(run);
}

static jampa_status run_gaps(invocation *run) {
    static const sweep job = {SWEEP_TYPES(jampa_gaps_options, jampa_gaps_result), .batch = 32,
                              .describe = describe, .compute = compute, .report = report};
    jampa_status status = require_jammed(run);
    const layout *shape = arg_given(run, "summary") ? &summaries : &densities;
    return status ? status : run_sweep(run, shape, &job, NULL);
}

const command gaps_command = {
    .name = "gaps",
    .summary = "the distributions of gaps and contact forces",
    .description = "A pattern whose overlap with the solution is above the margin leaves a gap; "
                   "one that is at the margin is a contact, and bears a force. This gives both "
                   "distributions at the threshold, or beyond it among the rare instances that "
                   "are still SAT.",
    .options = OPTIONS(
        &margin_option,
        &(option){.name = "alpha",
                  .kind = OPTION_NUMBERS,
                  .value = "ALPHA",
                  .symbol = "α",
                  .help = "constraints per variable: α_c, the default, or above"},
        &steps_option, &ansatz_option,
        &(option){.name = "summary", .help = "give the contacts per variable and the exponents"}),
    .layouts = LAYOUTS(&densities, &summaries),
    .examples = EXAMPLES({"gaps --margin -1 --summary", "Isostaticity, and the jamming exponents."},
                         {"gaps --margin -1 --alpha 15 --output gaps.csv --plot gaps.png",
                          "Both densities, beyond the threshold."}),
    .run = run_gaps};
