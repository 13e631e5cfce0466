#include "commands/paper/outputs.h"

#include <math.h>

static const char *const ansatz_keys[ANSATZES] = {"parisi_0", "jammed_0", "parisi_1", "jammed_1",
                                                  "parisi_2", "jammed_2", "full"};

const jampa_layout jp_table_2_layout = {
    .name = "Paper",
    .listing = true,
    .columns = COLUMNS(
        {"margin", "the margin σ", "margin σ"},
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

static const jampa_column *const threshold_columns =
    COLUMNS({"margin"}, {"parisi_0"}, {"jammed_0"}, {"parisi_1"}, {"jammed_1"}, {"parisi_2"},
            {"jammed_2"}, {"full"}, {"error"});
static const jampa_column *const rate_columns =
    COLUMNS({"margin"}, {"alpha"}, {"log_psat_per_n"}, {"error"}, {"lower_bound"});
static const jampa_column *const sigma_star_columns = COLUMNS({"sigma_star"}, {"error"});

/* One error serves the row, so that its columns show the same digits. */
static void fill_margin(jampa_sheet *rows, const paper_results *results, int index) {
    const double finest_shown = 1e-9; /* or the row of closed forms would widen the whole table */
    double error = 0;
    for (int column = 0; column < ANSATZES; column++) {
        error = fmax(error, results->thresholds[column][index].error);
    }
    jp_put_exact(rows, "margin", paper_margin(index));
    for (int column = 0; column < ANSATZES; column++) {
        double alpha_c = results->thresholds[column][index].alpha_c;
        jp_put_estimate(rows, ansatz_keys[column], alpha_c, fmax(error, finest_shown * alpha_c));
    }
    jp_put_error(rows, "error", error);
    jp_end_sheet_row(rows);
}

static void fill_curve(jampa_sheet *rows, const rate_curve *curve) {
    for (int i = 0; i < CURVE_POINTS; i++) {
        jp_put_exact(rows, "margin", curve->at[i].margin);
        jp_put_exact(rows, "alpha", curve->at[i].alpha);
        jp_put_with_error(rows, "log_psat_per_n", "error", curve->rate[i].log_psat_per_n,
                          curve->rate[i].error);
        jp_put_exact(rows, "lower_bound", curve->rate[i].lower_bound);
        jp_end_sheet_row(rows);
    }
}

void jp_fill_paper_tables(jp_run *run, const paper_results *results) {
    jampa_sheet *copies[] = {run->sheet, jp_add_sheet(run, "table2.txt", jp_table_2_layout.columns),
                             jp_add_sheet(run, "table2.csv", jp_table_2_layout.columns)};
    for (size_t copy = 0; copy < sizeof copies / sizeof(jampa_sheet *); copy++) {
        for (int i = 0; i <= NEGATIVE_MARGINS; i += MARGINS_PER_UNIT / 10) {
            fill_margin(copies[copy], results, i);
        }
    }
    jampa_sheet *rows = jp_add_sheet(run, "thresholds.csv", threshold_columns);
    for (int i = 0; i < MARGINS; i++) {
        fill_margin(rows, results, i);
    }
    rows = jp_add_sheet(run, "figure2.csv", rate_columns);
    for (int i = 0; i < FIGURE_2_CURVES; i++) {
        fill_curve(rows, &results->figure_2[i]);
    }
    fill_curve(jp_add_sheet(run, "figure3.csv", rate_columns), &results->figure_3);
    rows = jp_add_sheet(run, "sigma_star.csv", sigma_star_columns);
    jp_put_with_error(rows, "sigma_star", "error", results->sigma_star, results->sigma_star_error);
    jp_end_sheet_row(rows);
}
