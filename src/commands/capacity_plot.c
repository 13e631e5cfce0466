/* Each measure has a figure. It runs along the --over axis, else across the data sets, else along a
 * swept option. Failing those it is a heat map of the pairs, or else it has a point a class. */
#include "commands/capacity_rows.h"
#include "commands/options/data.h"
#include "instance/data.h"

#include <math.h>

enum { CORRELATION = JAMPA_MEASURE_COUNT }; /* is drawn like a measure */

static const struct axis_option {
    const char *name, *key, *label;
} axis_options[] = {{"margin", "margin", "margin σ"},
                    {"neurons", "neurons", "features drawn"},
                    {"points", "drawn_points", "points drawn from each class"},
                    {"at-once", "at_once", "classes at once"},
                    {"project", "project", "directions taken out"}};

/* The option with the most values. A word among them, such as all, has no place on an axis. */
static const struct axis_option *swept_axis(const jp_run *run) {
    const struct axis_option *best = NULL;
    size_t most = 1;
    for (size_t k = 0; k < sizeof axis_options / sizeof *axis_options; k++) {
        const char *name = axis_options[k].name;
        bool has_word = k > 0 && (jp_arg_matches(run, name, JAMPA_CAPACITY_ALL) ||
                                  jp_arg_matches(run, name, JAMPA_PROJECT_AUTO));
        if (!has_word && jp_arg(run, name)->count > most) {
            most = jp_arg(run, name)->count;
            best = axis_options + k;
        }
    }
    return best;
}

static jampa_measured measured(const jampa_capacity_row *row, int measure) {
    return measure == CORRELATION
               ? (jampa_measured){row->correlation, row->correlation_error, NAN, NAN, NAN, NAN, NAN}
               : row->of[measure];
}

static jampa_measured of_whole_set(const jampa_capacity_report *report, int measure) {
    jampa_measured found = measured(&report->set, measure);
    for (size_t k = 0; measure == CORRELATION && k < report->control_count; k++) {
        found.chance = (k ? found.chance : 0) +
                       report->controls[k].correlation / (double)report->control_count;
    }
    return found;
}

static void mark_bound(jampa_figure *plot, const jampa_capacity_row *row, int measure, double x) {
    if (measure == JAMPA_MEASURE_CAPACITY && row->estimate == JAMPA_METHOD_UPPER_BOUND) {
        jp_add_point(jp_companion(plot, "upper bound", JAMPA_STYLE_POINTS, NULL, 0), x,
                     row->of[measure].value, NAN);
    }
}

/* A control's ribbon is grey, so as not to pass for an interval. Its line has its curve's colour if
 * there are several. */
static void draw_along(jp_run *run, jampa_figure *plot, const jampa_capacity_report *report,
                       int measure, const char *name, double x) {
    jampa_measured found = of_whole_set(report, measure);
    bool controlled = report->control_count > 0;
    bool intervals = report->halves && measure != CORRELATION;
    jampa_series *line =
        jp_series(plot, *name || !controlled ? name : "true labels", JAMPA_STYLE_LINE);
    jp_add_point(line, x, found.value, intervals ? NAN : found.std_error);
    if (intervals) {
        jp_add_point(jp_companion(plot, jp_join_names(run, name, "95% interval"),
                                  JAMPA_STYLE_RIBBON, line, 0),
                     x, found.low, found.high);
    }
    const jampa_series *leader = *name ? line : NULL;
    if (controlled) {
        const char *label = jp_join_names(run, name, "shuffled labels");
        jp_add_point(jp_companion(plot, label, JAMPA_STYLE_LINE, leader, 1), x, found.chance, NAN);
    }
    if (report->control_count > 1 && measure != CORRELATION) {
        const char *label = jp_join_names(run, name, "95% of shuffles");
        jp_add_point(jp_companion(plot, label, JAMPA_STYLE_RIBBON, NULL, 0), x, found.chance_low,
                     found.chance_high);
    }
    mark_bound(plot, &report->set, measure, x);
}

/* A control stands beside its class, so that their bars do not hide each other. */
static void draw_class(jp_run *run, jampa_figure *plot, const jampa_capacity_report *report,
                       jampa_measured found, double x) {
    static const double aside = 0.15;
    const char *name = jp_swept_name(run, NULL);
    bool intervals = !isnan(found.low);
    const char *label = jp_join_names(run, name, report->control_count ? "true labels" : "");
    jampa_series *points = jp_series(plot, label, JAMPA_STYLE_POINTS);
    jp_add_point(points, x, found.value, intervals ? NAN : found.std_error);
    if (intervals) {
        label = jp_join_names(run, name, "95% interval");
        jp_add_point(jp_companion(plot, label, JAMPA_STYLE_INTERVALS, points, 0), x, found.low,
                     found.high);
    }
    if (report->control_count) {
        points = jp_series(plot, jp_join_names(run, name, "shuffled labels"), JAMPA_STYLE_POINTS);
        jp_add_point(points, x + aside, found.chance, NAN);
    }
    if (report->control_count > 1 && !isnan(found.chance_low)) {
        label = jp_join_names(run, name, "95% of shuffles");
        jp_add_point(jp_companion(plot, label, JAMPA_STYLE_INTERVALS, points, 0), x + aside,
                     found.chance_low, found.chance_high);
    }
}

static void draw_classes(jp_run *run, jampa_figure *plot, const jp_capacity_finding *found,
                         int measure) {
    const jampa_capacity_report *report = found->report;
    plot->x.label = "class";
    for (size_t c = 0; measure != CORRELATION && c < report->class_count; c++) {
        double x = jp_category(plot, &plot->x, found->data->classes.names[c]);
        draw_class(run, plot, report, report->classes[c].of[measure], x);
        mark_bound(plot, report->classes + c, measure, x);
    }
    double x = jp_category(plot, &plot->x, "(all)");
    draw_class(run, plot, report, of_whole_set(report, measure), x);
    mark_bound(plot, &report->set, measure, x);
}

static void draw_pairs(jampa_figure *plot, const jp_capacity_finding *found, int measure) {
    const jampa_categories *classes = &found->data->classes;
    plot->z = plot->y;
    plot->x = plot->y = (jampa_axis){.label = "class"};
    for (size_t k = 0; k < found->report->pair_count; k++) {
        jp_pair pair = jp_pair_at(classes->count, k);
        jp_add_tiles(plot, classes, pair.first, pair.second,
                     found->report->pairs[k].of[measure].value);
    }
}

static void draw_measure(jp_run *run, const jp_capacity_finding *found, int measure) {
    const char *key = measure == CORRELATION ? "correlation" : jp_keys_of_measure[measure].value;
    jampa_figure *plot = jp_column_index(run->sheet, key) >= 0 ? jp_figure(run, key) : NULL;
    if (!plot) {
        return;
    }
    if (!plot->series) {
        plot->y = jp_column_axis(run, key);
    }
    const struct axis_option *along = swept_axis(run);
    const char *name = jp_swept_name(run, NULL);
    if (found->data->axis) {
        plot->x.label = plot->x.label ? plot->x.label : jp_format(run, "%s", found->data->axis);
        draw_along(run, plot, found->report, measure,
                   jp_join_names(run, found->name ? found->name : "", name),
                   found->data->coordinates[found->slice]);
    } else if (found->name) {
        plot->x.label = "layer";
        draw_along(run, plot, found->report, measure, name,
                   jp_category(plot, &plot->x, found->name));
    } else if (along) {
        plot->x.label = along->label;
        draw_along(run, plot, found->report, measure, jp_swept_name(run, along->key),
                   jp_arg_number(run, along->name));
    } else if (found->report->pair_count && run->rows == 1 && measure != CORRELATION) {
        draw_pairs(plot, found, measure);
    } else {
        draw_classes(run, plot, found, measure);
    }
}

/* What the data settled. The frame adds what the user gave. */
static const char *subject_of(jp_run *run, const jampa_capacity_report *report) {
    if (jp_arg(run, "method")->count > 1) {
        return "Capacity";
    }
    jampa_capacity_method method = (jampa_capacity_method)jp_arg_int(run, "method");
    const char *subject = method == JAMPA_CAPACITY_MEAN_FIELD  ? "Mean field"
                          : method == JAMPA_CAPACITY_SIMULATED ? "Simulated"
                                                               : "Correlated";
    if (report->pair_count && !run->request->input_names && !jp_arg_given(run, "over") &&
        run->rows == 1) {
        subject = "Pairs of classes";
    } else if (method == JAMPA_CAPACITY_CORRELATED && !jp_arg_given(run, "at-once") &&
               jp_arg(run, "dichotomies")->count == 1) {
        subject = jp_format(run, "%s, %zu classes at once", subject, report->at_once);
    }
    if (report->points && !jp_arg_given(run, "points")) {
        subject = jp_format(run, "%s, %zu points each", subject, report->points);
    }
    return subject;
}

void jp_plot_capacity(jp_run *run, const jp_capacity_finding *found) {
    if (!run->report.figures) {
        run->subject = subject_of(run, found->report);
    }
    for (int measure = 0; measure <= CORRELATION; measure++) {
        draw_measure(run, found, measure);
    }
}

void jp_finish_capacity_plots(jp_run *run) {
    for (jampa_figure *plot = run->report.figures; plot; plot = plot->next) {
        if (!plot->x.categories) {
            jp_sort_by_x(plot);
        }
    }
}
