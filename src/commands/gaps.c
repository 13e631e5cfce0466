#include "commands/frame/sweep.h"
#include "commands/options/constraint.h"

#include <math.h>

#define GAPS_METHOD_COLUMN                                                                          \
    {                                                                                               \
        "method",                                                                                   \
            "exact, conjectured, upper-bound (of α_c, with too few steps), or asymptotic: scaled " \
            "from the limit of a faint band",                                                       \
            .holds = JAMPA_HOLDS_WORDS                                                              \
    }

static const jampa_layout densities = {
    .name = "Gaps",
    .listing = true,
    .columns = COLUMNS(CONSTRAINT_COLUMNS, ALPHA_COLUMN, STEPS_COLUMN,
                       {"kind", "gap or force", .holds = JAMPA_HOLDS_WORDS},
                       {"value", "the gap, or the force over the mean force", "gap or force"},
                       {"density", "integrates to 1 for each kind", "probability density"},
                       {"error", "of density", NULL}, GAPS_METHOD_COLUMN),
    .plot = {.x = "value",
             .y = {"density"},
             .group = "kind",
             .x_axis = {.log = true, .from = 1e-6, .to = 10},
             .y_axis = {.log = true, .from = 1e-3, .to = 1e2}}};

static const jampa_layout summaries = {
    .name = "GapsSummary",
    .option = "summary",
    .columns = COLUMNS(
        CONSTRAINT_COLUMNS, ALPHA_COLUMN, STEPS_COLUMN,
        {"contacts_per_variable", "1 where the solution is isostatic", "contacts per variable"},
        {"error", "of contacts_per_variable", NULL},
        {"gamma", "small gaps h have a density that goes as h^−γ", "γ"},
        {"gamma_error", "of gamma", NULL},
        {"theta", "small forces f have a density that goes as f^θ", "θ"},
        {"theta_error", "of theta", NULL}, GAPS_METHOD_COLUMN),
    .plot = {.y = {"contacts_per_variable"}}};

static jampa_gaps_options describe(const jp_run *run) {
    return (jampa_gaps_options){.margin = jp_row_margin(run),
                                .alpha = jp_arg_number(run, "alpha"),
                                .steps = jp_arg_int(run, "steps"),
                                .tolerance = jp_arg_number(run, "tolerance"),
                                .summary = jp_arg_given(run, "summary"),
                                .constraint = jp_row_constraint(run)};
}

static void put_shared(jp_run *run, const jampa_gaps_result *found) {
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
    if (!jp_arg_given(run, "alpha")) {
        jp_put_estimate(run->sheet, "alpha", found->alpha, JP_DEFAULT_TOLERANCE * found->alpha);
    }
}

static void report_density(jp_run *run, const jampa_gaps_result *found, const char *kind,
                           const jampa_density *law) {
    const double value_shown_to = 1e-7; /* a point of the grid needs no more in a table */
    for (size_t i = 0; i < JAMPA_GAPS_POINTS && !isnan(law->value[i]); i++) {
        put_shared(run, found);
        jp_put_text(run->sheet, "kind", kind);
        jp_put_estimate(run->sheet, "value", law->value[i], value_shown_to * law->value[i]);
        jp_put_with_error(run->sheet, "density", "error", law->density[i], law->error[i]);
        jp_end_row(run);
    }
}

static void report(jp_run *run, const jampa_gaps_result *found) {
    if (run->report.layout == &densities) {
        report_density(run, found, "gap", &found->gaps);
        report_density(run, found, "force", &found->forces);
        return;
    }
    put_shared(run, found);
    jp_put_with_error(run->sheet, "contacts_per_variable", "error", found->contacts_per_variable,
                      found->contacts_error);
    jp_put_with_error(run->sheet, "gamma", "gamma_error", found->gamma, found->gamma_error);
    jp_put_with_error(run->sheet, "theta", "theta_error", found->theta, found->theta_error);
}

DEFINE_SWEEP(sweep, jampa_gaps, describe, report, .rows_a_call = 32);

static jampa_status run_gaps(jp_run *run) {
    jampa_status status = jp_read_constraints(run);
    status = status ? status : jp_require_jammed(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_gaps_command = {
    .name = "gaps",
    .summary = "the distributions of gaps and contact forces",
    .description =
        "A constraint that the solution meets with room to spare leaves a gap, its distance to the "
        "nearest end of what is allowed. One at an end is a contact, and bears a force. This gives "
        "both distributions at the threshold, or beyond it among the rare instances that "
        "are still SAT.",
    .options = OPTIONS(
        CONSTRAINT_OPTIONS,
        &(jampa_option){ALPHA_FIELDS,
                        .help = "constraints per variable: α_c, the default, or above"},
        &jp_steps_option, &jp_ansatz_option,
        &(jampa_option){TOLERANCE_FIELDS, .usual = USUAL(JP_DEFAULT_GAPS_TOLERANCE),
                        .help = "the relative error allowed in the exponents, down to about 1e-3"},
        &(jampa_option){.name = "summary",
                        .help = "give the contacts per variable and the exponents"}),
    .positional = "margin alpha",
    .layouts = LAYOUTS(&densities, &summaries),
    .examples = EXAMPLES({"gaps --margin -1 --summary", "Isostaticity, and the jamming exponents."},
                         {"gaps --margin -1 --alpha 15 --output gaps.csv --plot gaps.png",
                          "Both densities, beyond the threshold."}),
    .run = run_gaps};
