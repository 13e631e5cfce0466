#include "commands/structure_plot.h"

#include "commands/options/data.h"

#include <math.h>

/* The figures, by the names that --show takes. */
enum { USUAL, ACCURACY, LOG10_P, MARGIN, FIGURES };
static const char *const figure_names[FIGURES] = {"", "accuracy", "log10_p", "margin"};

static double value_in(int figure, const jampa_structure_result *result) {
    return figure == MARGIN    ? result->margin
           : figure == LOG10_P ? result->tests[JAMPA_NULL_VERDICT].log10_p
                               : result->accuracy;
}

static jampa_axis axis_of(jp_run *run, int figure) {
    return jp_column_axis(run, figure_names[figure == USUAL ? ACCURACY : figure]);
}

const char *jp_verdict_p(jp_run *run, const jampa_structure_result *result) {
    const jampa_structure_test *test = &result->tests[JAMPA_NULL_VERDICT];
    double p = pow(10, test->log10_p);
    if (test->method != JAMPA_METHOD_UPPER_BOUND || test->log10_p == 0) {
        bool is_least = test->method == JAMPA_METHOD_LOWER_BOUND && test->log10_p < 0;
        return jp_format(run, "%s %.2g", is_least ? "≥" : "=", p);
    }
    /* A bound is rounded up, and need not fit in a double. */
    double power = floor(test->log10_p), digit = ceil(pow(10, test->log10_p - power));
    return power > -5 ? jp_format(run, "< %g", digit * pow(10, power))
                      : jp_format(run, "< 1e%.0f", power + 1);
}

static bool is_comparison(const jampa_structure_result *result) {
    return result->positive != JAMPA_REST;
}

static const char *name_of(jp_run *run, const jp_findings *found,
                           const jampa_structure_result *result) {
    if (!is_comparison(result)) {
        return "all classes";
    }
    const char *name = jp_class_name(found->data, result->positive);
    return result->negative == JAMPA_REST ? name
                                          : jp_format(run, "%s against %s", name,
                                                      jp_class_name(found->data, result->negative));
}

static jampa_series *verdict_series(jampa_figure *plot, const jampa_structure_result *result) {
    int colour = result->structured ? 0 : result->decidable ? 1 : 2;
    return jp_styled(jp_series(plot, jp_verdict_name(result), JAMPA_STYLE_POINTS), colour, 0);
}

static void plot_classes(jp_run *run, jampa_figure *plot, int figure, const jp_findings *found) {
    plot->title = "Verdicts";
    plot->x = axis_of(run, figure);
    plot->y = (jampa_axis){.label = "", .reversed = true};
    if (figure <= ACCURACY) {
        plot->x.from = -0.02, plot->x.to = 1.02;
        plot->legend = found->count < 3 ? "top left" : NULL;
    }
    for (size_t i = 0; i < found->count; i++) {
        const jampa_structure_result *result = &found->results[i];
        const char *line =
            jp_format(run, "%s: p %s", name_of(run, found, result), jp_verdict_p(run, result));
        line =
            is_comparison(result) ? jp_format(run, "%s, margin %.3g", line, result->margin) : line;
        double y = jp_category(plot, &plot->y, line);
        jp_add_point(verdict_series(plot, result), value_in(figure, result), y, NAN);
        if (figure <= ACCURACY) {
            jp_add_point(jp_companion(plot, "chance", JAMPA_STYLE_POINTS, NULL, 0),
                         result->chance_accuracy, y, NAN);
        }
    }
}

static void plot_pairs(jp_run *run, jampa_figure *plot, int figure, const jp_findings *found) {
    plot->title = "Pairs of classes; * marks those that are structured";
    plot->z = axis_of(run, figure);
    for (const jampa_structure_result *each = found->results; is_comparison(each); each++) {
        jp_add_tiles(plot, &found->data->classes, each->negative, each->positive,
                     value_in(figure, each));
        if (each->structured) {
            jampa_series *marks = jp_companion(plot, "*", JAMPA_STYLE_ANNOTATION, NULL, 0);
            jp_add_point(marks, each->negative, each->positive, NAN);
            jp_add_point(marks, each->positive, each->negative, NAN);
        }
    }
}

/* With classes against the rest, the line for them all is drawn alone, if it has the value. */
static void plot_slices(jp_run *run, jampa_figure *plot, int figure, const jp_findings *found) {
    plot->title = "Verdicts that allow for the whole axis";
    plot->x.label = jp_format(run, "%s", found->data->axis);
    plot->y = axis_of(run, figure);
    bool draws_all = figure != MARGIN && found->results->negative == JAMPA_REST;
    double chance = NAN;
    for (size_t i = 0; i < 2 * found->count; i++) {
        const jampa_structure_result *each =
            &found->results[i < found->count ? i : i - found->count];
        if (each->slice < 0 || is_comparison(each) == draws_all) {
            continue;
        }
        double x = found->data->coordinates[each->slice], y = value_in(figure, each);
        chance = each->chance_accuracy;
        if (i < found->count) {
            jp_add_point(jp_series(plot, name_of(run, found, each), JAMPA_STYLE_LINE), x, y,
                         each->pairs > 1 || figure > ACCURACY ? NAN : each->accuracy_std_error);
        } else if (each->structured) {
            jp_add_point(jp_companion(plot, "structured", JAMPA_STYLE_POINTS, NULL, 0), x, y, NAN);
        }
    }
    if (figure <= ACCURACY) {
        jp_add_point(jp_companion(plot, "chance", JAMPA_STYLE_HORIZONTAL, NULL, 2),
                     found->data->coordinates[0], chance, NAN);
    }
}

void jp_plot_verdicts(jp_run *run, const jp_findings *found, bool as_usual) {
    for (int figure = as_usual ? USUAL : ACCURACY; figure < FIGURES; figure++) {
        jampa_figure *plot = jp_figure(run, figure_names[figure]);
        if (plot && found->data->axis) {
            plot_slices(run, plot, figure, found);
        } else if (plot && found->results->pairs > 1) {
            plot_pairs(run, plot, figure, found);
        } else if (plot) {
            plot_classes(run, plot, figure, found);
        }
    }
}
