#include "frame/figure.h"

#include "frame/complain.h"
#include "frame/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

jampa_status figure_open(figure **plot, const char *path) {
    *plot = NULL;
    if (!is_picture(path)) {
        return complain(JAMPA_BAD_INPUT,
                        "cannot tell the format of '%s': end its name in .png, .svg or .pdf", path);
    }
    figure *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory();
    }
    made->path = strdup(path);
    jampa_status status = made->path ? gnuplot_start(&made->drawer) : out_of_memory();
    if (status) {
        return figure_close(made, status);
    }
    *plot = made;
    return JAMPA_OK;
}

static series *find_or_add(figure *plot, const char *name, series_style style, int colour) {
    for (size_t i = 0; i < plot->series_count; i++) {
        if (plot->series[i].style == style && strcmp(plot->series[i].name, name) == 0) {
            return &plot->series[i];
        }
    }
    if (plot->series_count == MAX_SERIES) {
        plot->failure = complain(JAMPA_FAILED, "a plot takes at most %d series", MAX_SERIES);
        return NULL;
    }
    series *line = &plot->series[plot->series_count];
    *line = (series){.name = strdup(name), .style = style, .colour = colour};
    if (!line->name) {
        plot->failure = out_of_memory();
        return NULL;
    }
    plot->series_count++;
    plot->colours_used += colour == plot->colours_used;
    return line;
}

series *figure_series(figure *plot, const char *name, series_style style) {
    return find_or_add(plot, name, style, plot->colours_used);
}

series *figure_companion(figure *plot, const char *name, const series *leader, int dash) {
    series *line = leader ? find_or_add(plot, name, STYLE_LINE, leader->colour) : NULL;
    if (line) {
        line->dash = dash;
    }
    return line;
}

void series_add(series *line, double x, double y, double error) {
    if (!line || line->lost_points) {
        return;
    }
    if ((line->count & (line->count - 1)) == 0) { /* the room doubles at powers of two */
        point *larger = realloc(line->points, (2 * line->count + 1) * sizeof *larger);
        if (!larger) {
            line->lost_points = true;
            return;
        }
        line->points = larger;
    }
    line->points[line->count++] = (point){x, y, error};
}

double figure_category(figure *plot, const char *name) {
    for (size_t i = plot->category_count; i-- > 0;) {
        if (strcmp(plot->categories[i], name) == 0) {
            return (double)i;
        }
    }
    char **larger = realloc(plot->categories, (plot->category_count + 1) * sizeof(char *));
    plot->categories = larger ? larger : plot->categories;
    if (!larger || !(larger[plot->category_count] = strdup(name))) {
        plot->failure = out_of_memory();
        return NAN;
    }
    return (double)plot->category_count++;
}

static jampa_status draw(figure *plot) {
    bool anything = false;
    for (const series *line = plot->series; line < plot->series + plot->series_count; line++) {
        if (line->lost_points) {
            return out_of_memory();
        }
        for (size_t i = 0; i < line->count; i++) {
            anything |= isfinite(line->points[i].x) && isfinite(line->points[i].y);
        }
    }
    if (!anything) {
        return complain(JAMPA_FAILED, "cannot draw '%s': the rows have no finite value to plot",
                        plot->path);
    }
    write_script(plot->drawer.commands, plot);
    return gnuplot_save(&plot->drawer, plot->path);
}

jampa_status figure_close(figure *plot, jampa_status status) {
    if (!plot) {
        return status;
    }
    if (has_result(status)) {
        status = worse(status, plot->failure ? plot->failure : draw(plot));
    }
    gnuplot_stop(&plot->drawer);
    for (size_t i = 0; i < plot->series_count; i++) {
        free(plot->series[i].name);
        free(plot->series[i].points);
    }
    for (size_t i = 0; i < plot->category_count; i++) {
        free(plot->categories[i]);
    }
    free(plot->categories);
    free(plot->path);
    free(plot);
    return status;
}
