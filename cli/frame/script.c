/* A figure as gnuplot commands. */
#include "frame/figure.h"
#include "frame/fonts.h"
#include "frame/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FEW_POINTS = 12,    /* up to here a line marks its points */
    MAX_TICK_NAMES = 40 /* more would overlap */
};

static const char *terminal_for(const char *path) {
    static const char *const terminals[][2] = {
        {"png", "pngcairo size 1500,1000 font 'Sans,12' fontscale 2 linewidth 2.5 pointscale 2.2 "
                "dashlength 0.6"},
        {"svg", "svg size 750,500 dynamic font 'Sans,16' linewidth 1.2 background 'white'"},
        {"pdf", "pdfcairo size 6in,4in font 'Sans,14' linewidth 1.2 pointscale 0.7"}};
    for (size_t i = 0; i < sizeof terminals / sizeof *terminals; i++) {
        if (strcasecmp(path_ending(path), terminals[i][0]) == 0) {
            return terminals[i][1];
        }
    }
    return NULL;
}

bool is_picture(const char *path) {
    return terminal_for(path) != NULL;
}

/* An SVG leaves the fonts to its viewer. */
static char *as_drawn(const figure *plot, const char *text) {
    bool is_svg = strcasecmp(path_ending(plot->path), "svg") == 0;
    return legible_where(text, is_svg ? NULL : some_font_has);
}

/* Every byte that gnuplot could act on becomes an octal escape, which it decodes only after it has
 * looked for quotes, backticks and macros. It reads four digits if the first is 0. A tick's name is
 * also a printf format. */
static void write_string(FILE *stream, const figure *plot, const char *text, bool is_format) {
    char *line = as_drawn(plot, text);
    (void)fputc('"', stream);
    for (const unsigned char *byte = (unsigned char *)line; byte && *byte; byte++) {
        if (isalnum(*byte) || !isascii(*byte)) {
            (void)fputc(*byte, stream);
        } else {
            (void)fprintf(stream, *byte == '%' && is_format ? "%%%%" : "\\0%03o", *byte);
        }
    }
    (void)fputc('"', stream);
    free(line);
}

typedef struct {
    double least, most;
} extent;

static extent positive_extent(const figure *plot, char name) {
    extent found = {INFINITY, 0};
    for (const series *line = plot->series; line < plot->series + plot->series_count; line++) {
        for (const point *each = line->points; each < line->points + line->count; each++) {
            double value = name == 'x' ? each->x : each->y;
            if (value > 0 && isfinite(value)) {
                found = (extent){fmin(found.least, value), fmax(found.most, value)};
            }
        }
    }
    return found;
}

/* Its ticks are at powers of ten, so it needs some of them; and long ones read best as powers. */
static void write_log_scale(FILE *stream, char name, extent values) {
    const double least_ratio = 20, least_plain = 1e-3, most_plain = 1e4;
    if (values.most >= least_ratio * values.least) {
        bool plain = values.least >= least_plain && values.most <= most_plain;
        (void)fprintf(stream, "set logscale %c\nset format %c '%s'\n", name, name,
                      plain ? "%g" : "10^{%L}");
    }
}

static void write_axis(FILE *stream, const figure *plot, char name) {
    const axis *along = name == 'x' ? &plot->x : &plot->y;
    (void)fprintf(stream, "set %clabel ", name);
    write_string(stream, plot, along->label ? along->label : "", false);
    (void)fputc('\n', stream);
    if (along->log) {
        write_log_scale(stream, name, positive_extent(plot, name));
    }
    if (along->from != along->to) {
        (void)fprintf(stream, "set %crange [%.17g:%.17g]\n", name, along->from, along->to);
    } else if (along->reversed) {
        (void)fprintf(stream, "set %crange [*:*] reverse\n", name);
    }
}

static void write_categories(FILE *stream, const figure *plot) {
    enum { CHARACTERS_ACROSS = 50 };
    size_t stride = (plot->category_count + MAX_TICK_NAMES - 1) / MAX_TICK_NAMES, longest = 0;
    (void)fprintf(stream, "set xrange [-0.6:%zu-0.4]\nset xtics noenhanced (",
                  plot->category_count);
    for (size_t i = 0; i < plot->category_count; i += stride) {
        char *name = as_drawn(plot, plot->categories[i]);
        size_t characters = name ? text_width(name) : 0;
        free(name);
        longest = characters > longest ? characters : longest;
        (void)fputs(i ? ", " : "", stream);
        write_string(stream, plot, plot->categories[i], true);
        (void)fprintf(stream, " %zu", i);
    }
    (void)fputs(")\n", stream);
    if (longest * plot->category_count > CHARACTERS_ACROSS) {
        (void)fputs("set xtics rotate by 45 right font ',10'\n", stream);
    }
}

static const char *colour_of(const series *line) {
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#555555", "#8C6D31"};
    return line->colour < 0 ? "black" : colours[line->colour % (sizeof colours / sizeof *colours)];
}

static bool has_bars(const series *line) {
    bool any = false;
    for (size_t i = 0; i < line->count; i++) {
        any |= isfinite(line->points[i].error);
    }
    return any && line->style != STYLE_SHADE;
}

static void write_number(FILE *stream, double value, char end) {
    (void)fprintf(stream, "%s%c", isfinite(value) ? exact_numeral(value).text : "NaN", end);
}

static void write_data(FILE *stream, size_t index, const series *line) {
    (void)fprintf(stream, "$d%zu << END\n", index);
    for (const point *each = line->points; each < line->points + line->count; each++) {
        write_number(stream, each->x, ' ');
        write_number(stream, each->y, ' ');
        write_number(stream, isfinite(each->error) ? each->error : 0, '\n');
    }
    (void)fputs("END\n", stream);
}

/* Rules and annotations lie over the plot, and not among its curves. */
static void write_overlays(FILE *stream, const figure *plot, const series *line) {
    for (const point *each = line->points; each < line->points + line->count; each++) {
        if (!isfinite(each->x) || !isfinite(each->y)) {
            continue;
        }
        if (line->style == STYLE_ANNOTATION) {
            (void)fputs("set label ", stream);
            write_string(stream, plot, line->name, false);
            (void)fprintf(stream, " at %.17g,%.17g center front noenhanced tc rgb '%s'\n", each->x,
                          each->y, colour_of(line));
        } else if (line->style == STYLE_STEPS && each == line->points + line->count - 1) {
            (void)fprintf(stream,
                          "set arrow from %.17g,%.17g to graph 1, first %.17g nohead lw 2 "
                          "lc rgb '%s'\n",
                          each->x, each->y, each->y, colour_of(line));
        } else if (line->style == STYLE_LEVEL || line->style == STYLE_UPRIGHT) {
            double at = line->style == STYLE_LEVEL ? each->y : each->x;
            (void)fprintf(stream,
                          line->style == STYLE_LEVEL
                              ? "set arrow from graph 0, first %.17g to graph 1, first %.17g"
                              : "set arrow from first %.17g, graph 0 to first %.17g, graph 1",
                          at, at);
            (void)fprintf(stream, " nohead front lw 1.5 dt %d lc rgb '%s'\n", line->dash + 1,
                          colour_of(line));
        }
    }
}

static const char *drawing_style(const series *line) {
    switch (line->style) {
    case STYLE_POINTS:
        return "1:2 with points pt 7 ps 0.7";
    case STYLE_STEPS:
        return "1:2 with steps lw 2";
    case STYLE_BARS:
        return "1:2 with boxes fill solid 0.55";
    case STYLE_SHADE:
        return "1:2:3 with filledcurves fill transparent solid 0.13 noborder";
    case STYLE_LINE:
        return line->count == 1 || (line->count <= FEW_POINTS && !line->dash)
                   ? "1:2 with linespoints lw 2 pt 7 ps 0.7"
                   : "1:2 with lines lw 2";
    default: /* keeps an overlay in view, and in the legend */
        return "1:2 every ::0::0 with lines lw 1.5";
    }
}

static void write_curve(FILE *stream, const figure *plot, size_t index) {
    const series *line = &plot->series[index];
    (void)fprintf(stream, "$d%zu using %s lc rgb '%s'", index, drawing_style(line),
                  colour_of(line));
    if (line->dash) {
        (void)fprintf(stream, " dt %d", line->dash + 1);
    }
    (void)fputs(" title ", stream);
    write_string(stream, plot, line->style == STYLE_ANNOTATION ? "" : line->name, false);
    if (has_bars(line)) {
        (void)fprintf(stream, ", $d%zu using 1:2:3 with yerrorbars pt 0 lc rgb '%s' notitle", index,
                      line->style == STYLE_BARS ? "black" : colour_of(line));
    }
}

static void write_frame(FILE *stream, const figure *plot) {
    (void)fprintf(stream,
                  "set encoding utf8\nset terminal %s\nset key %s Left reverse noenhanced\n",
                  terminal_for(plot->path), plot->legend ? plot->legend : "outside right top");
    (void)fputs("set minussign\nset border 3\nset tics nomirror out scale 0.6,0.3\n"
                "set grid lt 1 lw 0.5 lc rgb '#e6e6e6'\nset key samplen 2 spacing 1.15\n"
                "set boxwidth 0.7 relative\nset errorbars 0.6\n"
                "set pointintervalbox 1e-6\n" /* or a bar blanks out its own point */,
                stream);
    if (plot->series_count == 1 && !plot->series[0].name[0]) {
        (void)fputs("unset key\n", stream);
    }
    if (plot->title) {
        (void)fputs("set title noenhanced ", stream);
        write_string(stream, plot, plot->title, false);
        (void)fputc('\n', stream);
    }
    write_axis(stream, plot, 'x');
    write_axis(stream, plot, 'y');
    if (plot->category_count) {
        write_categories(stream, plot);
    }
}

void write_script(FILE *stream, const figure *plot) {
    write_frame(stream, plot);
    for (size_t i = 0; i < plot->series_count; i++) {
        write_data(stream, i, &plot->series[i]);
        write_overlays(stream, plot, &plot->series[i]);
        if (plot->series[i].style == STYLE_BARS && plot->y.from == plot->y.to && !plot->y.log) {
            (void)fputs("set yrange [*<0:0<*]\n", stream);
        }
    }
    for (size_t i = 0; i < plot->series_count; i++) {
        (void)fputs(i ? ", " : "plot ", stream);
        write_curve(stream, plot, i);
    }
    (void)fputs("\nunset output\n", stream);
}
