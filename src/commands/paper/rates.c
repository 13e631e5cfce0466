#include "commands/paper/parts.h"

#include <math.h>

enum { FIGURE_2_CURVES = 6, CURVE_POINTS = 241 };

static const jampa_column *const columns =
    COLUMNS({"margin"}, {"alpha"}, {"log_psat_per_n"}, {"error"}, {"lower_bound"});

/* The rate with no steps at one margin, and where it goes. A series may be null. */
typedef struct {
    double margin;
    double first, reach; /* the first α, and the last over the threshold */
    jampa_sheet *rows;
    jampa_series *rate, *bound, *threshold;
} curve;

/* The rate is 0 from the first point up to the second, the threshold; the rest crowd after it. */
static jampa_status add_curve(const curve *wanted, jampa_call *call) {
    jampa_threshold_options options = jampa_threshold_defaults();
    options.margin = wanted->margin;
    options.steps = 0;
    jampa_threshold_result threshold;
    jampa_status status = jampa_threshold(&options, &threshold, call);
    if (!jp_has_result(status)) {
        return status;
    }
    jp_add_point(wanted->threshold, threshold.alpha_c, 0, NAN);
    jampa_psat_options at[CURVE_POINTS];
    jampa_psat_result found[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        at[i] = jampa_psat_defaults();
        at[i].margin = wanted->margin;
        at[i].steps = 0;
        at[i].alpha = i ? threshold.alpha_c * pow(wanted->reach, (i - 1.0) / (CURVE_POINTS - 2))
                        : wanted->first;
    }
    status = jp_worse(status, jampa_psat_sweep(CURVE_POINTS, at, found, call));
    for (int i = 0; i < CURVE_POINTS && jp_has_result(status); i++) {
        jp_put_exact(wanted->rows, "margin", wanted->margin);
        jp_put_exact(wanted->rows, "alpha", at[i].alpha);
        jp_put_with_error(wanted->rows, "log_psat_per_n", "error", found[i].log_psat_per_n,
                          found[i].error);
        jp_put_exact(wanted->rows, "lower_bound", found[i].lower_bound);
        jp_end_sheet_row(wanted->rows);
        jp_add_point(wanted->rate, at[i].alpha, found[i].log_psat_per_n, NAN);
        jp_add_point(wanted->bound, at[i].alpha, found[i].lower_bound, NAN);
    }
    return status;
}

jampa_status jp_paper_rates(jp_run *run) {
    static const char rate_label[] = "(1/N) log P(SAT)";
    jampa_figure *two = jp_figure(run, "figure2"), *three = jp_figure(run, "figure3");
    if (two && three) {
        two->x = (jampa_axis){.label = PAPER_ALPHA_LABEL, .log = true, .from = 0.5, .to = 200};
        two->y = (jampa_axis){.label = rate_label, .from = -0.5, .to = 0.03};
        three->x = (jampa_axis){.label = PAPER_ALPHA_LABEL, .from = 0, .to = 100};
        three->y = (jampa_axis){.label = rate_label, .from = -38, .to = 1};
        three->legend = "top right";
    }
    curve curves[FIGURE_2_CURVES];
    jampa_sheet *rows = jp_add_sheet(run, "figure2.csv", columns);
    for (int i = 0; i < FIGURE_2_CURVES; i++) {
        curves[i] = (curve){.margin = -2 + 0.5 * i, .first = 0.5, .reach = 4, .rows = rows};
        curves[i].rate = jp_series(two, jp_equation(run, "σ", curves[i].margin), JAMPA_STYLE_LINE);
    }
    curve last = {
        .margin = -0.5, .first = 0, .reach = 21, .rows = jp_add_sheet(run, "figure3.csv", columns)};
    last.rate = jp_series(three, "jammed ansatz, σ = −0.5", JAMPA_STYLE_LINE);
    last.bound = jp_styled(jp_series(three, "lower bound, Eq. 30", JAMPA_STYLE_LINE), 1, 1);
    jampa_status status = add_curve(&last, &run->call);
    for (int i = 0; i < FIGURE_2_CURVES && jp_has_result(status); i++) {
        curves[i].threshold = jp_companion(two, "threshold", JAMPA_STYLE_POINTS, NULL, 0);
        status = jp_worse(status, add_curve(&curves[i], &run->call));
    }
    return status;
}
