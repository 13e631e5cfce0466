#include "commands/options/shared.h"
#include "commands/paper/parts.h"

static const jampa_layout table_2 = {
    .name = "Paper",
    .listing = true,
    .columns = COLUMNS(
        MARGIN_COLUMN,
        {"parisi_0", "the threshold α_c, by the Parisi ansatz with no steps", "Parisi, k = 0"},
        {"jammed_0", "by the jammed ansatz with no steps", "jammed, k = 0"},
        {"parisi_1", "by the Parisi ansatz with one step", "Parisi, k = 1"},
        {"jammed_1", "the global minimum with one step", "jammed, k = 1"},
        {"full", "the exact threshold"}, {"error", "bounds the whole row"}),
    .extras =
        COLUMNS({"sigma_star", "with no steps, the transition is first order below this margin"},
                {"sigma_star_error", "its error"}),
    .plot = {.x = "margin",
             .y = {"parisi_0", "jammed_0", "parisi_1", "jammed_1", "full"},
             .y_axis = {.label = "threshold α_{c}", .log = true}}};

static const jampa_column *const sigma_star_columns = COLUMNS({"sigma_star"}, {"error"});

static jampa_status add_sigma_star(jp_run *run) {
    double *margin = jp_add_block(run, "sigma_star", 0, NULL);
    double *error = jp_add_block(run, "sigma_star_error", 0, NULL);
    jampa_sheet *row = jp_add_sheet(run, "sigma_star.csv", sigma_star_columns);
    jampa_status status = margin && error && row
                              ? jampa_tricritical_margin(margin, error, &run->call)
                              : JAMPA_NO_MEMORY;
    if (jp_has_result(status)) {
        jp_put_with_error(row, "sigma_star", "error", *margin, *error);
        jp_end_sheet_row(row);
        jp_remark(run, jp_format(run,
                                 "With no steps, the transition is first order below σ* = %s. The "
                                 "tables and figures are in %s.",
                                 jp_cell_text(run, jampa_cell_at(row, 0, "sigma_star")),
                                 jp_arg_text(run, "output")));
    }
    return status;
}

static jampa_status run_paper(jp_run *run) {
    jampa_status status = jp_begin_rows(run, &table_2);
    status = status ? status : jp_paper_rates(run);
    status = jp_has_result(status) ? jp_worse(status, add_sigma_star(run)) : status;
    return jp_has_result(status) ? jp_worse(status, jp_paper_thresholds(run)) : status;
}

const jampa_command jp_paper_command = {
    .name = "paper",
    .summary = "compute the table and figures of \"A Jammed Parisi Ansatz\"",
    .description =
        "Gives Table 2, and writes it as table2.txt and table2.csv. Its columns parisi_0, "
        "jammed_0 and parisi_1 are the paper's three.\n"
        "It also draws figure2, figure3, distance (how far each ansatz is from full) and "
        "phase_diagram, each as PNG and PDF. Their numbers are in figure2.csv, figure3.csv and "
        "thresholds.csv, and σ* is in sigma_star.csv.",
    .options =
        OPTIONS(&(jampa_option){.name = "output",
                                .kind = JAMPA_OPTION_FOLDER,
                                .value = "DIR",
                                .fallback = "out",
                                .help = "the folder to write into, which is made if need be"},
                &(jampa_option){STEPS_TOLERANCE_FIELDS, .single = true}),
    .positional = "output",
    .layouts = LAYOUTS(&table_2),
    .examples = EXAMPLES({"paper --output out", "Everything, in the folder out."}),
    .run = run_paper};
