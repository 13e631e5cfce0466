#include "commands/capacity_plot.h"

#include <string.h>

static const char *const keys[][2] = {{"capacity", "std_error"},
                                      {"radius", "radius_error"},
                                      {"dimension", "dimension_error"},
                                      {"correlation", "correlation_error"}};

const option show_option = {
    .name = "show",
    .kind = OPTION_WORDS,
    .single = true,
    .words = WORDS({"capacity", 0}, {"radius", 1}, {"dimension", 2}, {"correlation", 3}),
    .fallback = "capacity",
    .help = "what --plot draws"};

static void plot_against_classes(invocation *run, row_kind kind, char name[NAME_SIZE],
                                 point found) {
    figure *plot = run->figure;
    plot->x.label = "class";
    const char *class = kind == ROW_CLASS ? table_cell(run->table, "class")->text
                        : kind == ROW_SET ? "(all)"
                                          : "(shuffled)";
    series_add(figure_series(plot, name, STYLE_POINTS), figure_category(plot, class), found.y,
               found.error);
}

void plot_capacity_row(invocation *run, row_kind kind, const char *layer) {
    figure *plot = run->figure;
    if (!plot) {
        return;
    }
    const char *const *shown = keys[arg_int(run, "show")];
    point found = {.y = table_number(run->table, shown[0]),
                   .error = table_number(run->table, shown[1])};
    plot->y.label = table_column(run->table, shown[0])->label;
    bool by_margin = !layer && arg_values(run, "margin")->count > 1;
    char name[NAME_SIZE] = "";
    name_swept(run, by_margin ? "margin" : NULL, name);
    if (!layer && !by_margin) {
        plot_against_classes(run, kind, name, found);
    } else if (kind != ROW_CLASS) {
        plot->x.label = layer ? "layer" : "margin σ";
        found.x = layer ? figure_category(plot, layer) : arg_number(run, "margin");
        char true_name[NAME_SIZE];
        memcpy(true_name, name, sizeof name);
        if (arg_int(run, "shuffles") > 0) {
            add_to_name(true_name, NULL, "true labels");
        }
        series *line = figure_series(plot, true_name, STYLE_LINE); /* first in the legend */
        if (kind == ROW_CONTROL) {
            add_to_name(name, NULL, "shuffled labels");
            line = figure_series(plot, name, STYLE_POINTS);
        }
        series_add(line, found.x, found.y, found.error);
    }
}
