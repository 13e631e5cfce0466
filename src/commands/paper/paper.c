#include "commands/frame/run.h"
#include "commands/options/shared.h"
#include "commands/paper/outputs.h"

#include "commands/frame/numeral.h"

static jampa_status run_paper(jp_run *run) {
    paper_results *results = jp_allocate(run, 1, sizeof *results);
    jampa_status status = jp_begin_rows(run, &jp_table_2_layout);
    double *margin = jp_add_block(run, "sigma_star", 0, NULL);
    double *error = jp_add_block(run, "sigma_star_error", 0, NULL);
    if (status || !results || !margin || !error) {
        return status ? status : JAMPA_NO_MEMORY;
    }
    status = jp_compute_paper(results, jp_arg_number(run, "tolerance"), &run->call);
    if (jp_has_result(status)) {
        *margin = results->sigma_star;
        *error = results->sigma_star_error;
        jp_fill_paper_tables(run, results);
        jp_draw_paper_figures(run, results);
        jp_remark(run,
                  jp_format(run,
                            "With no steps, the transition is first order below σ* = %s. The "
                            "tables and figures are in %s.",
                            jp_sure_numeral(*margin, *error).text, jp_arg_text(run, "output")));
    }
    return status;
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
    .layouts = LAYOUTS(&jp_table_2_layout),
    .examples = EXAMPLES({"paper --output out", "Everything, in the folder out."}),
    .run = run_paper};
