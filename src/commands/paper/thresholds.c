#include "commands/paper/parts.h"

#include <math.h>

/* From the loosest bound on the threshold to the exact value. */
enum { PARISI_0, JAMMED_0, PARISI_1, JAMMED_1, PARISI_2, JAMMED_2, FULL, ANSATZES };

/* Those of thresholds.csv, where an ansatz's follows the margin's in that order. */
static const jampa_column *const columns =
    COLUMNS({"margin"}, {"parisi_0"}, {"jammed_0"}, {"parisi_1"}, {"jammed_1"}, {"parisi_2"},
            {"jammed_2"}, {"full"}, {"error"});

enum {
    MARGINS_PER_UNIT = 20,
    NEGATIVE_MARGINS = 3 * MARGINS_PER_UNIT,                  /* from −3 */
    MARGINS = NEGATIVE_MARGINS + 3 * MARGINS_PER_UNIT / 2 + 1 /* to 1.5 */
};

typedef struct {
    jampa_threshold_result of[ANSATZES][MARGINS];
} table;

static double margin_at(int index) {
    return (double)(index - NEGATIVE_MARGINS) / MARGINS_PER_UNIT;
}

static jampa_status compute(table *found, double tolerance, jampa_call *call) {
    jampa_threshold_options options[ANSATZES][MARGINS];
    for (int column = 0; column < ANSATZES; column++) {
        for (int i = 0; i < MARGINS; i++) {
            jampa_threshold_options *row = &options[column][i];
            *row = jampa_threshold_defaults();
            row->margin = margin_at(i);
            if (column != FULL) {
                row->ansatz = column % 2 ? JAMPA_ANSATZ_JAMMED : JAMPA_ANSATZ_PARISI;
                row->steps = column / 2;
            } else {
                row->tolerance = tolerance;
            }
        }
    }
    return jampa_threshold_sweep((size_t)ANSATZES * MARGINS, (jampa_threshold_options *)options,
                                 (jampa_threshold_result *)found->of, call);
}

/* One error serves the row, so that its columns show the same digits. */
static void fill_margin(jampa_sheet *rows, const table *found, int index) {
    const double finest_shown = 1e-9; /* or the row of closed forms would widen the whole table */
    double error = 0;
    for (int column = 0; column < ANSATZES; column++) {
        error = fmax(error, found->of[column][index].error);
    }
    jp_put_exact(rows, "margin", margin_at(index));
    for (int column = 0; column < ANSATZES; column++) {
        double alpha_c = found->of[column][index].alpha_c;
        jp_put_estimate(rows, columns[1 + column].key, alpha_c,
                        fmax(error, finest_shown * alpha_c));
    }
    jp_put_error(rows, "error", error);
    jp_end_sheet_row(rows);
}

static void draw_distance(jampa_figure *plot, const table *found) {
    static const char *const names[] = {"Parisi, k = 0", "jammed, k = 0", "Parisi, k = 1",
                                        "jammed, k = 1", "Parisi, k = 2", "jammed, k = 2"};
    plot->x = (jampa_axis){.label = "margin σ", .from = -3, .to = 0};
    plot->y = (jampa_axis){.label = "α_{c} / α_{c}(full) − 1",
                           .has_subscripts = true,
                           .log = true,
                           .from = 1e-7,
                           .to = 1};
    plot->legend = "bottom left";
    for (int column = 0; column < FULL; column++) {
        jampa_series *line = jp_styled(jp_series(plot, names[column], JAMPA_STYLE_LINE), column / 2,
                                       column % 2 ? 0 : 1);
        for (int i = 0; i < NEGATIVE_MARGINS; i++) {
            double ratio = found->of[column][i].alpha_c / found->of[FULL][i].alpha_c;
            jp_add_point(line, margin_at(i), ratio - 1, NAN);
        }
    }
}

static void draw_phase_diagram(jampa_figure *plot, const table *found) {
    const double floor = 0.1, ceiling = 1e4;
    plot->x = (jampa_axis){.label = "margin σ", .from = -3, .to = margin_at(MARGINS - 1)};
    plot->y = (jampa_axis){.label = PAPER_ALPHA_LABEL, .log = true, .from = floor, .to = ceiling};
    plot->legend = "top right";
    jampa_series *sat = jp_styled(jp_series(plot, "", JAMPA_STYLE_RIBBON), 0, 0);
    jampa_series *broken =
        jp_styled(jp_series(plot, "threshold, full symmetry breaking", JAMPA_STYLE_LINE), 0, 0);
    jampa_series *convex =
        jp_styled(jp_series(plot, "threshold, convex problem", JAMPA_STYLE_LINE), 2, 0);
    jampa_series *bound =
        jp_styled(jp_series(plot, "replica-symmetric bound", JAMPA_STYLE_LINE), 1, 1);
    for (int i = 0; i < MARGINS; i++) {
        double margin = margin_at(i), alpha_c = found->of[FULL][i].alpha_c;
        jp_add_point(sat, margin, floor, alpha_c);
        jp_add_point(margin <= 0 ? broken : NULL, margin, alpha_c, NAN);
        jp_add_point(margin >= 0 ? convex : NULL, margin, alpha_c, NAN);
        jp_add_point(margin <= 0 ? bound : NULL, margin, found->of[PARISI_0][i].alpha_c, NAN);
    }
    jp_add_point(jp_companion(plot, "SAT", JAMPA_STYLE_ANNOTATION, NULL, 0), -1.9, 2.5, NAN);
    jp_add_point(jp_companion(plot, "UNSAT: P(SAT) falls exponentially with N",
                              JAMPA_STYLE_ANNOTATION, NULL, 0),
                 0, 200, NAN);
}

jampa_status jp_paper_thresholds(jp_run *run) {
    table *found = jp_allocate(run, 1, sizeof *found);
    jampa_status status =
        found ? compute(found, jp_arg_number(run, "tolerance"), &run->call) : JAMPA_NO_MEMORY;
    if (!jp_has_result(status)) {
        return status;
    }
    const jampa_column *shown = run->report.layout->columns;
    jampa_sheet *text = jp_add_sheet(run, "table2.txt", shown),
                *csv = jp_add_sheet(run, "table2.csv", shown);
    for (int i = 0; i <= NEGATIVE_MARGINS; i += MARGINS_PER_UNIT / 10) {
        fill_margin(run->sheet, found, i);
        fill_margin(text, found, i);
        fill_margin(csv, found, i);
    }
    jampa_sheet *all = jp_add_sheet(run, "thresholds.csv", columns);
    for (int i = 0; i < MARGINS; i++) {
        fill_margin(all, found, i);
    }
    jampa_figure *distance = jp_figure(run, "distance"), *phases = jp_figure(run, "phase_diagram");
    if (distance && phases) {
        draw_distance(distance, found);
        draw_phase_diagram(phases, found);
    }
    return status;
}
