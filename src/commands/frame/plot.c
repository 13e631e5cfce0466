/* Turns a run's rows into a figure, as the layout's plot says. */
#include "commands/frame/figure.h"
#include "platform/plain_locale.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

enum { MOST_CURVES = 64, DASHES = 4, MOST_MARKED_POINTS = 12, MOST_NAMED_PLACES = 40 };

/* An array from Python may repeat its values, as those of a mesh do. */
static size_t distinct_values(jp_run *run, const jampa_argument *argument) {
    size_t count = argument->count;
    double *sorted = argument->values ? jp_allocate(run, count, sizeof *sorted) : NULL;
    if (sorted) {
        gsl_sort(memcpy(sorted, argument->values, count * sizeof *sorted), 1, count);
    }
    for (size_t i = 1; sorted && i < argument->count; i++) {
        count -= sorted[i] == sorted[i - 1];
    }
    return count;
}

/* The swept option along x, or null if x is a column of results. */
static const jp_argument *x_argument(jp_run *run) {
    const char *named = run->report.layout->plot.x;
    const jp_argument *best = NULL;
    size_t most = 0;
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        bool may_be =
            each->column >= 0 && (!named || strcmp(jp_option_key(each->declared), named) == 0);
        size_t count = may_be ? distinct_values(run, &each->is) : 0;
        if (count > most) {
            best = each;
            most = count;
        }
    }
    return best;
}

jampa_status jp_check_plot(jp_run *run, const char *show, jampa_call *call) {
    if (show && jp_column_index(run->sheet, show) < 0) {
        return jp_fail(call, JAMPA_BAD_INPUT, "--show cannot be '%.60s': give a column's key",
                       show);
    }
    const jp_argument *along = x_argument(run);
    size_t curves = run->rows / (along ? along->is.count : 1);
    if (run->report.layout->plot.y[0] && curves > MOST_CURVES) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the plot would have %zu curves, and the limit is %d: sweep fewer values",
                       curves, MOST_CURVES);
    }
    return JAMPA_OK;
}

/* Numbers beside a word, as in --steps 1,2,full, are categories too. */
static bool has_words(const jp_run *run, const char *key) {
    bool any = false;
    for (size_t row = 0; row < run->sheet->count && !any; row++) {
        any = jampa_cell_at(run->sheet, row, key).kind == JAMPA_CELL_TEXT;
    }
    return any;
}

static void add_row(jp_run *run, jampa_figure *figure, const jampa_plot *plan, size_t row,
                    double x) {
    jampa_cell group = jampa_cell_at(run->sheet, row, plan->group);
    const char *own = isnan(group.number) ? jp_cell_text(run, group)
                                          : jp_equation(run, plan->group, group.number);
    const char *name = jp_join_names(run, jp_swept_name(run, plan->x), own);
    jampa_cell y = jampa_cell_at(run->sheet, row, plan->y[0]);
    if (plan->style == JAMPA_STYLE_INTERVALS) {
        double end = plan->y[1] ? jampa_cell_at(run->sheet, row, plan->y[1]).number : y.number;
        jp_add_point(jp_series(figure, name, plan->style), x, y.number, end);
        return;
    }
    const char *label = plan->y[1] && !*name ? jp_column_axis(run, plan->y[0]).label : name;
    jampa_series *first = jp_series(figure, label, plan->style);
    jp_add_point(first, x, y.number, y.kind == JAMPA_CELL_SAMPLED ? y.error : NAN);
    /* Curves that lie on one another show through each other's gaps. */
    if (first && !plan->y[1] && plan->style == JAMPA_STYLE_LINE) {
        first->dash = first->colour % DASHES;
    }
    for (int i = 1; i < JAMPA_MAX_CURVES && plan->y[i]; i++) {
        label = jp_join_names(run, name, jp_column_axis(run, plan->y[i]).label);
        jampa_series *other = *name || plan->style != JAMPA_STYLE_LINE
                                  ? jp_companion(figure, label, JAMPA_STYLE_LINE, first, i)
                                  : jp_series(figure, label, JAMPA_STYLE_LINE);
        if (other) {
            other->dash = i;
        }
        jp_add_point(other, x, jampa_cell_at(run->sheet, row, plan->y[i]).number, NAN);
    }
}

static jampa_axis labelled(jp_run *run, jampa_axis planned, const char *key) {
    jampa_axis usual = jp_column_axis(run, key);
    planned.has_subscripts = planned.label || usual.has_subscripts;
    planned.label = planned.label ? planned.label : usual.label;
    return planned;
}

static void draw_rows(jp_run *run, jampa_figure *figure, const char *show) {
    jampa_plot plan = run->report.layout->plot;
    if (show && strcmp(show, plan.y[0]) != 0) {
        plan = (jampa_plot){plan.x, {show}, plan.group, plan.style, .x_axis = plan.x_axis};
    }
    const jp_argument *along = x_argument(run);
    plan.x = along ? jp_option_key(along->declared) : plan.x;
    figure->x = labelled(run, plan.x_axis, plan.x);
    figure->y = labelled(run, plan.y_axis, plan.y[0]);
    bool is_named = has_words(run, plan.x);
    for (size_t row = 0; row < run->sheet->count && !run->out_of_memory; row++) {
        run->row = run->sheet->rows[row].combination;
        jampa_cell x = jampa_cell_at(run->sheet, row, plan.x);
        add_row(run, figure, &plan, row,
                is_named ? jp_category(figure, &figure->x, jp_cell_text(run, x)) : x.number);
    }
    if (along) {
        jp_sort_by_x(figure);
    }
}

/* A logarithmic axis has its ticks at powers of ten, so it needs to span some. */
static void measure(const jampa_figure *figure, jampa_axis *axis) {
    const double least_ratio = 20;
    double least = INFINITY, least_positive = INFINITY, most = -INFINITY;
    for (const jampa_series *each = figure->series; each; each = each->next) {
        for (const jampa_point *point = each->points; point < each->points + each->count; point++) {
            double value = axis == &figure->x ? point->x : point->y;
            least = isfinite(value) ? fmin(least, value) : least;
            least_positive = value > 0 ? fmin(least_positive, value) : least_positive;
            most = isfinite(value) ? fmax(most, value) : most;
        }
    }
    axis->log &= most >= least_ratio * least_positive;
    axis->least = axis->log ? least_positive : least;
    axis->most = most;
    /* The last place is always named, since it may stand for the whole set. */
    size_t last = axis->category_count ? axis->category_count - 1 : 0;
    axis->stride = 1 + last / MOST_NAMED_PLACES;
    axis->first_named = last % axis->stride;
}

static bool finish(jampa_figure *figure) {
    bool anything = false;
    for (jampa_series *each = figure->series; each; each = each->next) {
        bool shows = false;
        for (size_t i = 0; i < each->count && !shows; i++) {
            shows = isfinite(each->points[i].x) && isfinite(each->points[i].y);
        }
        anything |= shows;
        each->name = shows ? each->name : ""; /* so that the legend leaves it out */
        each->bare = each->count > (each->bare ? 1 : MOST_MARKED_POINTS);
    }
    measure(figure, &figure->x);
    measure(figure, &figure->y);
    return anything;
}

static jampa_status find_figure(jp_run *run, const char *show, jampa_figure **found,
                                jampa_call *call) {
    const char *planned = run->report.layout->plot.y[0], *name = show ? show : planned;
    *found = run->report.figures;
    while (name && *found && strcmp((*found)->name, name) != 0) {
        *found = (*found)->next;
    }
    if (*found) {
        return JAMPA_OK;
    }
    jampa_status status = jp_check_plot(run, show, call);
    if (status == JAMPA_OK && !planned) {
        return jp_fail(call, JAMPA_BAD_INPUT, "there is no figure of %.60s: leave out --show",
                       show ? show : "these rows");
    }
    if (status == JAMPA_OK && (*found = jp_figure(run, name))) {
        draw_rows(run, *found, show);
    }
    return run->out_of_memory ? jp_fail(call, JAMPA_NO_MEMORY, "out of memory") : status;
}

jampa_status jampa_report_figure(jampa_report *report, const char *show,
                                 const jampa_figure **figure, jampa_call *call) {
    jampa_figure *found = NULL;
    locale_t before = jp_use_plain_locale();
    jampa_status status = find_figure((jp_run *)report, show, &found, call);
    (void)uselocale(before);
    *figure = found;
    if (status == JAMPA_OK && !(found && finish(found))) {
        return jp_fail(call, JAMPA_FAILED, "the rows have no finite value to plot");
    }
    return status;
}
