/* A figure as plain data, for any program to draw. Its words may be a user's, and are to be drawn
 * as they are. */
#ifndef JAMPA_FIGURE_H
#define JAMPA_FIGURE_H

#include <jampa/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum jampa_style {
    JAMPA_STYLE_LINE, /* marks its points too, unless it is bare */
    JAMPA_STYLE_POINTS,
    JAMPA_STYLE_STEPS, /* flat from each point to the next, and from the last to the edge */
    JAMPA_STYLE_BARS,
    JAMPA_STYLE_RIBBON,     /* shades from each y up to its z */
    JAMPA_STYLE_INTERVALS,  /* a bar from each y up to its z */
    JAMPA_STYLE_HORIZONTAL, /* a line across the plot at each point's y */
    JAMPA_STYLE_VERTICAL,   /* a line up the plot at each point's x */
    JAMPA_STYLE_ANNOTATION, /* writes the name at each point */
    JAMPA_STYLE_TILES       /* a heat map of z, on two axes of categories */
} jampa_style;

/* Unless the style says otherwise, z is half an error bar, or NaN. A point that is not finite
 * leaves a gap. */
typedef struct jampa_point {
    double x, y, z;
} jampa_point;

enum { JAMPA_BLACK = -1 };

typedef struct jampa_series {
    struct jampa_series *next;
    const char *name; /* in the legend, unless empty */
    jampa_style style;
    int colour; /* from 0, or JAMPA_BLACK; it also picks the points' shape */
    int dash;   /* 0 is solid */
    bool bare;  /* a line with too many points to mark, or a theory beside measurements */
    size_t count;
    jampa_point *points;
} jampa_series;

typedef struct jampa_axis {
    const char *label;
    bool has_subscripts; /* in the label, written _{so} */
    bool log, reversed;
    double from, to;    /* equal: fitted to the points */
    double least, most; /* of the points that it can show */
    size_t category_count;
    const char **categories;    /* the names of the places 0, 1, … */
    size_t first_named, stride; /* which of those there is room to write */
} jampa_axis;

typedef struct jampa_figure {
    struct jampa_figure *next;
    const char *name;  /* empty for the usual one */
    const char *title; /* may be null */
    jampa_axis x, y, z;
    const char *legend; /* its place, as "top left"; null: beside the plot */
    jampa_series *series;
} jampa_figure;

#ifdef __cplusplus
}
#endif
#endif
