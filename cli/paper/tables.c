#include "paper/outputs.h"

#include <math.h>

static const char *const rung_keys[RUNGS] = {"parisi_0", "jammed_0", "parisi_1", "jammed_1",
                                             "parisi_2", "jammed_2", "full"};

/* The paper's three columns, the global one-step minimum, and the exact value. */
static const column table_2_columns[] = {
    {.key = "margin"},   {.key = "parisi_0"}, {.key = "jammed_0"}, {.key = "parisi_1"},
    {.key = "jammed_1"}, {.key = "full"},     {.key = "error"},    {0}};

static const column threshold_columns[] = {{.key = "margin"},   {.key = "parisi_0"},
                                           {.key = "jammed_0"}, {.key = "parisi_1"},
                                           {.key = "jammed_1"}, {.key = "parisi_2"},
                                           {.key = "jammed_2"}, {.key = "full"},
                                           {.key = "error"},    {0}};

static const column rate_columns[] = {{.key = "margin"},         {.key = "alpha"},
                                      {.key = "log_psat_per_n"}, {.key = "error"},
                                      {.key = "lower_bound"},    {0}};

static const column sigma_star_columns[] = {{.key = "sigma_star"}, {.key = "error"}, {0}};

/* One error serves the row, so that its columns show the same digits. */
static void fill_margin(table *rows, const paper_results *results, int index) {
    const double finest_shown = 1e-9; /* or the row of closed forms would widen the whole table */
    double error = 0;
    for (int level = 0; level < RUNGS; level++) {
        error = fmax(error, results->thresholds[level][index].error);
    }
    put_exact(rows, "margin", paper_margin(index));
    for (int level = 0; level < RUNGS; level++) {
        double alpha_c = results->thresholds[level][index].alpha_c;
        put_estimate(rows, rung_keys[level], alpha_c, fmax(error, finest_shown * alpha_c));
    }
    put_error(rows, "error", error);
    table_end_row(rows);
}

static void fill_table_2(table *rows, const paper_results *results) {
    for (int i = 0; i <= NEGATIVE_MARGINS; i += MARGINS_PER_UNIT / 10) {
        fill_margin(rows, results, i);
    }
}

static void fill_thresholds(table *rows, const paper_results *results) {
    for (int i = 0; i < MARGINS; i++) {
        fill_margin(rows, results, i);
    }
}

static void fill_curve(table *rows, const rate_curve *curve) {
    for (int i = 0; i < CURVE_POINTS; i++) {
        put_exact(rows, "margin", curve->at[i].margin);
        put_exact(rows, "alpha", curve->at[i].alpha);
        put_estimate(rows, "log_psat_per_n", curve->rate[i].log_psat_per_n, curve->rate[i].error);
        put_error(rows, "error", curve->rate[i].error);
        put_exact(rows, "lower_bound", curve->rate[i].lower_bound);
        table_end_row(rows);
    }
}

static void fill_figure_2(table *rows, const paper_results *results) {
    for (int i = 0; i < FIGURE_2_CURVES; i++) {
        fill_curve(rows, &results->figure_2[i]);
    }
}

static void fill_figure_3(table *rows, const paper_results *results) {
    fill_curve(rows, &results->figure_3);
}

static void fill_sigma_star(table *rows, const paper_results *results) {
    put_estimate(rows, "sigma_star", results->sigma_star, results->sigma_star_error);
    put_error(rows, "error", results->sigma_star_error);
    table_end_row(rows);
}

const paper_table paper_tables[] = {{"table2.txt", table_2_columns, fill_table_2},
                                    {"table2.csv", table_2_columns, fill_table_2},
                                    {"thresholds.csv", threshold_columns, fill_thresholds},
                                    {"figure2.csv", rate_columns, fill_figure_2},
                                    {"figure3.csv", rate_columns, fill_figure_3},
                                    {"sigma_star.csv", sigma_star_columns, fill_sigma_star},
                                    {0}};
