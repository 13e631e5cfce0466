#include "commands/structure_plot.h"

#include <math.h>

static const char significance[] = "p = " TEXT_OF(JP_SIGNIFICANT_P);

/* Two classes: each null's whole curve. The axis is logarithmic twice over, so that the shuffles'
 * 0.02 and a theory's 1e-200 are both in view. */
static void plot_curves(jampa_figure *plot, const jampa_structure_result *result,
                        const jampa_structure_curves *curves) {
    /* The margins of overlapping classes need not show what the verdict found. */
    plot->title = result->structured  ? "Structured, by the test on shuffled labels"
                  : result->decidable ? "Not shown to be structured by shuffled labels"
                                      : "This design cannot decide";
    plot->x.label = "margin";
    plot->y = (jampa_axis){
        .label = "−log_{10} P(the null reaches this margin)", .has_subscripts = true, .log = true};
    for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
        const jampa_structure_curve *curve = &curves->of[null];
        jampa_style style = null == JAMPA_NULL_SHUFFLED ? JAMPA_STYLE_POINTS : JAMPA_STYLE_LINE;
        for (size_t i = 0; i < curve->count; i++) {
            jp_add_point(jp_series(plot, jampa_null_name(null), style), curve->margin[i],
                         curve->log10_p[i] < 0 ? -curve->log10_p[i] : NAN, NAN);
        }
    }
    jampa_series *observed = jp_companion(plot, "observed", JAMPA_STYLE_VERTICAL, NULL, 0);
    jampa_series *line = jp_companion(plot, significance, JAMPA_STYLE_HORIZONTAL, NULL, 2);
    jp_add_point(observed, result->margin, -log10(JP_SIGNIFICANT_P), NAN);
    jp_add_point(line, result->margin, -log10(JP_SIGNIFICANT_P), NAN);
}

/* Where a curve falls to that p, or else its end. */
static double significant_margin(const jampa_structure_curve *curve) {
    for (size_t i = 1; i < curve->count; i++) {
        double before = curve->log10_p[i - 1] - log10(JP_SIGNIFICANT_P);
        double after = curve->log10_p[i] - log10(JP_SIGNIFICANT_P);
        if (before > 0 && after <= 0) {
            return curve->margin[i - 1] +
                   (curve->margin[i] - curve->margin[i - 1]) * before / (before - after);
        }
    }
    return curve->margin[curve->count - 1];
}

static void plot_classes(jampa_figure *plot, const jampa_dataset *data,
                         const jampa_structure_result *results,
                         const jampa_structure_curves *curves) {
    plot->title = "Observed margins, and those that each null reaches one time in 20";
    plot->x.label = "class, against the rest";
    plot->y.label = "margin";
    for (size_t class = 0; class < data->classes.count; class ++) {
        double x = jp_category(plot, &plot->x, data->classes.names[class]);
        jp_add_point(jp_series(plot, "observed", JAMPA_STYLE_BARS), x, results[class].margin, NAN);
        for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
            if (curves[class].of[null].count > 0) {
                jp_add_point(jp_series(plot, jampa_null_name(null), JAMPA_STYLE_POINTS), x,
                             significant_margin(&curves[class].of[null]), NAN);
            }
        }
        if (results[class].structured) {
            jp_add_point(jp_companion(plot, "structured", JAMPA_STYLE_POINTS, NULL, 0), x,
                         results[class].margin, NAN);
        }
    }
}

/* Without curves: each null's evidence, on an axis that keeps 0.02 and 1e-200 in view. */
static void plot_evidence(jampa_figure *plot, const jampa_dataset *data, size_t count,
                          const jampa_structure_result *results) {
    plot->x.label = "class";
    plot->y = (jampa_axis){.label = "−log_{10} p", .has_subscripts = true, .log = true};
    for (const jampa_structure_result *each = results; each < results + count; each++) {
        double x = jp_category(plot, &plot->x,
                               each->positive == JAMPA_REST ? "(all)"
                                                            : data->classes.names[each->positive]);
        for (int null = 0; null < JAMPA_NULL_COUNT; null++) {
            if (each->tests[null].log10_p < 0) {
                jp_add_point(jp_series(plot, jampa_null_name(null), JAMPA_STYLE_POINTS), x,
                             -each->tests[null].log10_p, NAN);
            }
        }
    }
    jp_add_point(jp_companion(plot, significance, JAMPA_STYLE_HORIZONTAL, NULL, 2), 0,
                 -log10(JP_SIGNIFICANT_P), NAN);
}

void jp_plot_nulls(jampa_figure *plot, const jp_findings *found) {
    if (!found->curves) {
        plot_evidence(plot, found->data, found->count, found->results);
    } else if (found->count == 1) {
        plot_curves(plot, found->results, found->curves);
    } else {
        plot_classes(plot, found->data, found->results, found->curves);
    }
}
