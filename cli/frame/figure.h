/* A plot: series of points on two axes, drawn by gnuplot. A failure sticks, and figure_close()
 * reports it. Names, categories and the title may be users' text, and are drawn as they are. */
#ifndef CLI_FIGURE_H
#define CLI_FIGURE_H

#include "frame/gnuplot.h"

enum { MAX_SERIES = 256 };

typedef enum {
    STYLE_LINE, /* marks its points too while they are few */
    STYLE_POINTS,
    STYLE_STEPS, /* level from each point to the next, and from the last to the edge */
    STYLE_BARS,
    STYLE_SHADE,     /* fills from each y up to its `error` */
    STYLE_LEVEL,     /* a line across the plot at each point's y */
    STYLE_UPRIGHT,   /* a line up the plot at each point's x */
    STYLE_ANNOTATION /* writes the name at each point */
} series_style;

typedef struct {
    double x, y, error;
} point;

typedef struct {
    char *name; /* in the legend, unless empty */
    series_style style;
    int colour; /* from 0, in order of arrival; -1 is black */
    int dash;   /* 0 is solid */
    point *points;
    size_t count;
    bool lost_points;
} series;

typedef struct {
    const char *label; /* in gnuplot's markup, so never users' text */
    bool log;          /* if the values span enough for it */
    bool reversed;
    double from, to; /* equal: fitted to the points */
} axis;

typedef struct figure {
    const char *title; /* may be null; must last until figure_close() */
    axis x, y;
    const char *legend; /* its place, as "top left"; null: beside the plot */
    series series[MAX_SERIES];
    size_t series_count;
    int colours_used;
    char **categories;
    size_t category_count;
    jampa_status failure;
    char *path;
    gnuplot drawer;
} figure;

/* Complains of an unknown ending or a missing gnuplot. */
jampa_status figure_open(figure **plot, const char *path);

/* The series of that name and style, made if new. Null after a failure. */
series *figure_series(figure *plot, const char *name, series_style style);
/* The same for a dashed line in the colour of `leader`. */
series *figure_companion(figure *plot, const char *name, const series *leader, int dash);

/* `error` is NaN for no bar. Points that are not finite leave a gap. `line` may be null. */
void series_add(series *line, double x, double y, double error);

/* The x, from 0, that carries this name. */
double figure_category(figure *plot, const char *name);

/* Draws it if `status` has a result, and returns the worse status. `plot` may be null. */
jampa_status figure_close(figure *plot, jampa_status status);

/* script.c: the gnuplot commands that draw it. */
void write_script(FILE *stream, const figure *plot);
bool is_picture(const char *path);

#endif
