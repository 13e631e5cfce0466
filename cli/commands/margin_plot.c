#include "commands/margin_plot.h"

#include <math.h>

static void plot_distances(figure *plot, const dataset *data, const jampa_margin_result *result,
                           const double *weights) {
    plot->x.label = "row";
    plot->y.label = "distance from the plane";
    for (size_t row = 0; row < data->rows; row++) {
        double distance = result->intercept;
        for (size_t j = 0; j < data->columns; j++) {
            distance += weights[j] * data->values[row * data->columns + j];
        }
        const char *class = data->classes.names[data->classes.of_row[row]];
        series_add(figure_series(plot, class, STYLE_POINTS), (double)data->file_rows[row], distance,
                   NAN);
    }
    series *edges = figure_series(plot, "margin", STYLE_LEVEL);
    series_add(edges, 1, result->margin, NAN);
    series_add(edges, 1, -result->margin, NAN);
}

static void plot_classes(figure *plot, const dataset *data, const jampa_margin_result *results) {
    plot->x.label = "class";
    plot->y.label = "margin against the rest";
    for (size_t i = 0; i < data->classes.count; i++) {
        series_add(figure_series(plot, "", STYLE_BARS),
                   figure_category(plot, data->classes.names[i]), results[i].margin, NAN);
    }
}

void plot_margin(figure *plot, const dataset *data, size_t count,
                 const jampa_margin_result *results, const double *weights) {
    if (count == 1) {
        plot_distances(plot, data, results, weights);
    } else {
        plot_classes(plot, data, results);
    }
}
