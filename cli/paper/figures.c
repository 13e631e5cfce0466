#include "frame/text.h"
#include "paper/outputs.h"

#include <math.h>

static const char alpha_label[] = "constraints per variable α", margin_label[] = "margin σ",
                  rate_label[] = "(1/N) log P(SAT)";

static series *styled(figure *plot, const char *name, series_style style, int colour, int dash) {
    series *line = figure_series(plot, name, style);
    if (line) {
        line->colour = colour;
        line->dash = dash;
    }
    return line;
}

static void draw_rate(series *line, const rate_curve *curve) {
    for (int i = 0; i < CURVE_POINTS; i++) {
        series_add(line, curve->at[i].alpha, curve->rate[i].log_psat_per_n, NAN);
    }
}

static void draw_figure_2(figure *plot, const paper_results *results) {
    plot->x = (axis){.label = alpha_label, .log = true, .from = 0.5, .to = 200};
    plot->y = (axis){.label = rate_label, .from = -0.5, .to = 0.03};
    for (int i = 0; i < FIGURE_2_CURVES; i++) {
        const rate_curve *curve = &results->figure_2[i];
        char name[sizeof "σ = " + sizeof(numeral)];
        (void)snprintf(name, sizeof name, "σ = %s", typeset_numeral(curve->at[0].margin).text);
        draw_rate(styled(plot, name, STYLE_LINE, i, 0), curve);
    }
    series *marks = styled(plot, "threshold", STYLE_POINTS, -1, 0);
    for (int i = 0; i < FIGURE_2_CURVES; i++) {
        series_add(marks, results->figure_2[i].threshold.alpha_c, 0, NAN);
    }
}

static void draw_figure_3(figure *plot, const paper_results *results) {
    const rate_curve *curve = &results->figure_3;
    plot->x = (axis){.label = alpha_label, .from = 0, .to = 100};
    plot->y = (axis){.label = rate_label, .from = -38, .to = 1};
    plot->legend = "top right";
    draw_rate(styled(plot, "jammed ansatz, σ = −0.5", STYLE_LINE, 0, 0), curve);
    series *bound = styled(plot, "lower bound, Eq. 30", STYLE_LINE, 1, 1);
    for (int i = 0; i < CURVE_POINTS; i++) {
        series_add(bound, curve->at[i].alpha, curve->rate[i].lower_bound, NAN);
    }
}

static void draw_distance(figure *plot, const paper_results *results) {
    static const char *const names[] = {"Parisi, k = 0", "jammed, k = 0", "Parisi, k = 1",
                                        "jammed, k = 1", "Parisi, k = 2", "jammed, k = 2"};
    plot->x = (axis){.label = margin_label, .from = -3, .to = 0};
    plot->y = (axis){.label = "α_c / α_c(full) − 1", .log = true, .from = 1e-7, .to = 1};
    plot->legend = "bottom left";
    for (int level = 0; level < FULL; level++) {
        series *line = styled(plot, names[level], STYLE_LINE, level / 2, level % 2 ? 0 : 1);
        for (int i = 0; i < NEGATIVE_MARGINS; i++) {
            double ratio =
                results->thresholds[level][i].alpha_c / results->thresholds[FULL][i].alpha_c;
            series_add(line, paper_margin(i), ratio - 1, NAN);
        }
    }
}

static void draw_phase_diagram(figure *plot, const paper_results *results) {
    const double floor = 0.1, ceiling = 1e4;
    plot->x = (axis){.label = margin_label, .from = -3, .to = paper_margin(MARGINS - 1)};
    plot->y = (axis){.label = alpha_label, .log = true, .from = floor, .to = ceiling};
    plot->legend = "top right";
    series *sat = styled(plot, "", STYLE_SHADE, 0, 0);
    series *broken = styled(plot, "threshold, full symmetry breaking", STYLE_LINE, 0, 0);
    series *convex = styled(plot, "threshold, convex problem", STYLE_LINE, 2, 0);
    series *bound = styled(plot, "replica-symmetric bound", STYLE_LINE, 1, 1);
    for (int i = 0; i < MARGINS; i++) {
        double margin = paper_margin(i), alpha_c = results->thresholds[FULL][i].alpha_c;
        series_add(sat, margin, floor, alpha_c);
        series_add(margin <= 0 ? broken : NULL, margin, alpha_c, NAN);
        series_add(margin >= 0 ? convex : NULL, margin, alpha_c, NAN);
        series_add(margin <= 0 ? bound : NULL, margin, results->thresholds[PARISI_0][i].alpha_c,
                   NAN);
    }
    series_add(styled(plot, "SAT", STYLE_ANNOTATION, -1, 0), -1.9, 2.5, NAN);
    series_add(styled(plot, "UNSAT: P(SAT) falls exponentially with N", STYLE_ANNOTATION, -1, 0), 0,
               200, NAN);
}

const paper_figure paper_figures[] = {{"figure2", draw_figure_2},
                                      {"figure3", draw_figure_3},
                                      {"distance", draw_distance},
                                      {"phase_diagram", draw_phase_diagram},
                                      {0}};
