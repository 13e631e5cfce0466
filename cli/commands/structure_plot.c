#include "commands/structure_plot.h"

#include <math.h>

static const double level = 0.05;

/* Two classes: each null's whole curve. The axis is logarithmic twice over, so that the shuffles'
 * 0.02 and a theory's 1e-200 are both in view. */
static void plot_curves(figure *plot, const jampa_structure_result *result,
                        const jampa_structure_curves *curves) {
    /* The margins of overlapping classes need not show what the verdict found. */
    plot->title = result->structured ? "Structured, by the soft-margin loss of shuffled labels"
                                     : "Not shown to be structured by shuffled labels";
    plot->x.label = "margin";
    plot->y = (axis){.label = "−log_{10} P(the null reaches this margin)", .log = true};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        const jampa_structure_curve *curve = &curves->of[null];
        series_style style = null == JAMPA_NULL_SHUFFLED ? STYLE_POINTS : STYLE_LINE;
        for (size_t i = 0; i < curve->count; i++) {
            series_add(figure_series(plot, jampa_null_name(null), style), curve->margin[i],
                       curve->log10_p[i] < 0 ? -curve->log10_p[i] : NAN, NAN);
        }
    }
    series *observed = figure_series(plot, "observed", STYLE_UPRIGHT);
    series *line = figure_series(plot, "p = 0.05", STYLE_LEVEL);
    if (observed && line) {
        observed->colour = line->colour = -1;
        line->dash = 2;
    }
    series_add(observed, result->margin, -log10(level), NAN);
    series_add(line, result->margin, -log10(level), NAN);
}

/* Where a curve falls to the level, or else its end. */
static double margin_at_level(const jampa_structure_curve *curve) {
    for (size_t i = 1; i < curve->count; i++) {
        double before = curve->log10_p[i - 1] - log10(level);
        double after = curve->log10_p[i] - log10(level);
        if (before > 0 && after <= 0) {
            return curve->margin[i - 1] +
                   (curve->margin[i] - curve->margin[i - 1]) * before / (before - after);
        }
    }
    return curve->margin[curve->count - 1];
}

static void plot_classes(figure *plot, const dataset *data, const jampa_structure_result *results,
                         const jampa_structure_curves *curves) {
    plot->title = "Observed margins, and those that each null reaches one time in 20";
    plot->x.label = "class, against the rest";
    plot->y.label = "margin";
    for (size_t class = 0; class < data->classes.count; class ++) {
        double x = figure_category(plot, data->classes.names[class]);
        series_add(figure_series(plot, "observed", STYLE_BARS), x, results[class].margin, NAN);
        for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
            if (curves[class].of[null].count > 0) {
                series_add(figure_series(plot, jampa_null_name(null), STYLE_POINTS), x,
                           margin_at_level(&curves[class].of[null]), NAN);
            }
        }
        series *marks =
            results[class].structured ? figure_series(plot, "structured", STYLE_POINTS) : NULL;
        if (marks) {
            marks->colour = -1;
            series_add(marks, x, results[class].margin, NAN);
        }
    }
}

void plot_structure(figure *plot, const dataset *data, size_t count,
                    const jampa_structure_result *results, const jampa_structure_curves *curves) {
    if (count == 1) {
        plot_curves(plot, results, curves);
    } else {
        plot_classes(plot, data, results, curves);
    }
}
