#include "commands/commands.h"
#include "commands/shared.h"
#include "frame/invocation.h"
#include "frame/ranks.h"
#include "frame/safe_file.h"
#include "frame/text.h"
#include "paper/outputs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char text[PATH_MAX + NAME_MAX];
} path;

static path path_in(const invocation *run, const char *name, const char *ending) {
    path out;
    (void)snprintf(out.text, sizeof out.text, "%s/%s%s", arg_text(run, "output"), name, ending);
    return out;
}

static jampa_status prepare_folder(const invocation *run) {
    const char *folder = arg_text(run, "output");
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        return complain(JAMPA_BAD_INPUT, "cannot make the folder '%s': %s; choose another path",
                        folder, strerror(errno));
    }
    return safe_file_check(path_in(run, paper_tables[0].file, "").text);
}

static jampa_status save_table(const invocation *run, const paper_table *each,
                               const paper_results *results) {
    table *rows = NULL;
    jampa_status status =
        table_create(&rows, path_in(run, each->file, "").text, FORMAT_BY_ENDING, each->columns);
    if (status == JAMPA_OK) {
        each->fill(rows, results);
    }
    return table_finish(rows, status);
}

static jampa_status save_figure(const invocation *run, const paper_figure *each, const char *ending,
                                const paper_results *results) {
    figure *plot = NULL;
    jampa_status status = figure_open(&plot, path_in(run, each->name, ending).text);
    if (status == JAMPA_OK) {
        each->draw(plot, results);
    }
    return figure_close(plot, status);
}

/* The tables come first, so that a missing gnuplot costs only the pictures. */
static jampa_status save(const invocation *run, const paper_results *results) {
    jampa_status status = JAMPA_OK;
    for (const paper_table *each = paper_tables; each->file && !status; each++) {
        status = save_table(run, each, results);
    }
    for (const paper_figure *each = paper_figures; each->name && !status; each++) {
        status = save_figure(run, each, ".png", results);
        status = status ? status : save_figure(run, each, ".pdf", results);
    }
    return status;
}

static jampa_status show(invocation *run, const paper_results *results) {
    jampa_status status = table_create(&run->table, NULL, (table_format)arg_int(run, "format"),
                                       paper_tables[0].columns);
    if (status == JAMPA_OK) {
        char remark[sizeof(path)];
        (void)snprintf(remark, sizeof remark,
                       "With no steps, the transition is first order below σ* = %s. The tables "
                       "and figures are in %s.",
                       sure_numeral(results->sigma_star, results->sigma_star_error).text,
                       arg_text(run, "output"));
        paper_tables[0].fill(run->table, results);
        table_remark(run->table, remark);
    }
    return status;
}

static jampa_status run_paper(invocation *run) {
    if (!ranks_is_writer()) {
        return JAMPA_OK;
    }
    paper_results *results = calloc(1, sizeof *results);
    jampa_status status = results ? prepare_folder(run) : out_of_memory();
    status = status ? status : compute_paper(results, arg_number(run, "tolerance"), &run->call);
    status = has_result(status) ? worse(status, save(run, results)) : status;
    status = has_result(status) ? worse(status, show(run, results)) : status;
    free(results);
    return status;
}

const command paper_command = {
    .name = "paper",
    .summary = "compute the table and figures of \"A Jammed Parisi Ansatz\"",
    .description =
        "Prints Table 2, and writes it as table2.txt and table2.csv. Its columns parisi_0, "
        "jammed_0 and parisi_1 are the paper's three; jammed_1 is the global minimum with one "
        "step; full is the exact threshold; and error bounds the whole row.\n"
        "It also draws figure2, figure3, distance (how far each ansatz is from full) and "
        "phase_diagram, each as PNG and PDF. Their numbers are in figure2.csv, figure3.csv and "
        "thresholds.csv, and σ* is in sigma_star.csv.",
    .options = OPTIONS(&(option){.name = "output",
                                 .kind = OPTION_TEXT,
                                 .value = "DIR",
                                 .fallback = "out",
                                 .help = "the folder to write into, which is made if need be"},
                       &one_tolerance_option, &format_option),
    .examples = EXAMPLES({"paper --output out", "Everything, in the folder out."}),
    .run = run_paper};
