/* A figure as gnuplot commands. */
#include "output/text.h"
#include "plot/gnuplot.h"

#include <jampa/command.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *terminal_for(const char *path) {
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

typedef struct {
    FILE *stream;
    bool is_svg; /* which leaves the fonts to its viewer */
} script;

/* Every byte that gnuplot could act on becomes an escape of three octal digits, which it decodes
 * only after it has looked for quotes, backticks and macros. Version 5 reads a fourth digit after
 * a leading 0, so digits that follow an escape are escaped too. A tick's name is also a format. */
static size_t write_string(const script *to, const char *text, bool is_format) {
    char *line = legible_where(text ? text : "", true, to->is_svg ? NULL : some_font_has);
    (void)fputc('"', to->stream);
    bool escaped = false;
    for (const unsigned char *byte = (unsigned char *)line; byte && *byte; byte++) {
        escaped = *byte < 0x80 && !isalpha(*byte) && (escaped || !isdigit(*byte));
        (void)fprintf(to->stream,
                      *byte == '%' && is_format ? "%%%%"
                      : escaped                 ? "\\%03o"
                                                : "%c",
                      *byte);
    }
    (void)fputc('"', to->stream);
    size_t width = line ? text_width(line) : 0;
    free(line);
    return width;
}

static void write_categories(const script *to, const jampa_axis *axis, const char *name,
                             double rim) {
    enum { CHARACTERS_ACROSS = 50 };
    size_t longest = 0;
    double first = -rim, last = (double)axis->category_count - 1 + rim;
    (void)fprintf(to->stream, "set %srange [%g:%.1f]\nset %stics noenhanced (", name,
                  axis->reversed ? last : first, axis->reversed ? first : last, name);
    for (size_t i = axis->first_named; i < axis->category_count; i += axis->stride) {
        (void)fputs(i > axis->first_named ? ", " : "", to->stream);
        size_t characters = write_string(to, axis->categories[i], true);
        longest = characters > longest ? characters : longest;
        (void)fprintf(to->stream, " %zu", i);
    }
    (void)fputs(")\n", to->stream);
    if (*name == 'x' && longest * axis->category_count > CHARACTERS_ACROSS) {
        (void)fputs("set xtics rotate by 45 right font ',10'\n", to->stream);
    }
}

/* gnuplot's own ticks run into each other once a legend has narrowed the plot. */
static void write_x_ticks(FILE *stream, double from, double to) {
    const double most_ticks = 6, least = fabs(to - from) / most_ticks;
    double power = pow(10, floor(log10(least)));
    if (isnormal(power) && least > 1e-9 * fabs(to)) {
        double factor = least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10;
        (void)fprintf(stream, "set xtics %g\n", factor * power);
    }
}

static void write_axis(const script *to, const jampa_figure *figure, const jampa_axis *axis,
                       const char *name) {
    (void)fprintf(to->stream, "set %slabel %senhanced ", name, axis->has_subscripts ? "" : "no");
    (void)write_string(to, axis->label, false);
    (void)fputc('\n', to->stream);
    bool is_fitted = axis->from == axis->to;
    double least = is_fitted ? axis->least : axis->from, most = is_fitted ? axis->most : axis->to;
    if (axis->log) {
        (void)fprintf(to->stream, "set logscale %s\nset format %s '%s'\n", name, name,
                      least >= 1e-3 && most <= 1e4 ? "%g" : "10^{%L}");
    } else if (axis == &figure->x && !axis->category_count) {
        write_x_ticks(to->stream, least, most);
    }
    if (axis->category_count) {
        write_categories(to, axis, name, figure->series->style == JAMPA_STYLE_TILES ? 0.5 : 0.6);
    } else if (!is_fitted) {
        (void)fprintf(to->stream, "set %srange [%.17g:%.17g]\n", name, axis->from, axis->to);
    } else if (axis->reversed) {
        (void)fprintf(to->stream, "set %srange [*:*] reverse\n", name);
    }
}

static const char *colour_of(const jampa_series *line) {
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#555555", "#8C6D31"};
    return line->colour < 0 ? "black" : colours[line->colour % (sizeof colours / sizeof *colours)];
}

static const char *dash_of(const jampa_series *line) {
    static const char *const dashes[] = {"solid", "(24,20)", "(5,16)", "(28,14,5,14)"};
    return dashes[line->dash % (sizeof dashes / sizeof *dashes)];
}

static bool has_bars(const jampa_series *line) {
    bool any = false;
    for (size_t i = 0; i < line->count; i++) {
        any |= isfinite(line->points[i].z);
    }
    return any && line->style < JAMPA_STYLE_RIBBON;
}

static void write_data(FILE *stream, size_t index, const jampa_series *line) {
    (void)fprintf(stream, "$d%zu << END\n", index);
    for (const jampa_point *each = line->points; each < line->points + line->count; each++) {
        bool is_bar = line->style < JAMPA_STYLE_RIBBON;
        const double values[] = {each->x, each->y, is_bar && !isfinite(each->z) ? 0 : each->z};
        for (int i = 0; i < 3; i++) {
            (void)fprintf(stream, "%s%c",
                          isfinite(values[i]) ? jampa_exact_numeral(values[i]).text : "NaN",
                          i < 2 ? ' ' : '\n');
        }
    }
    (void)fputs("END\n", stream);
}

/* Rules and annotations lie over the plot, and not among its curves. */
static void write_overlays(const script *to, const jampa_series *line) {
    for (const jampa_point *each = line->points; each < line->points + line->count; each++) {
        if (!isfinite(each->x) || !isfinite(each->y)) {
            continue;
        }
        if (line->style == JAMPA_STYLE_ANNOTATION) {
            (void)fputs("set label ", to->stream);
            (void)write_string(to, line->name, false);
            (void)fprintf(to->stream, " at %.17g,%.17g center front noenhanced tc rgb '%s'\n",
                          each->x, each->y, colour_of(line));
        } else if (line->style == JAMPA_STYLE_STEPS && each == line->points + line->count - 1) {
            (void)fprintf(to->stream,
                          "set arrow from %.17g,%.17g to graph 1, first %.17g nohead lw 2 dt %s "
                          "lc rgb '%s'\n",
                          each->x, each->y, each->y, dash_of(line), colour_of(line));
        } else if (line->style == JAMPA_STYLE_HORIZONTAL || line->style == JAMPA_STYLE_VERTICAL) {
            double at = line->style == JAMPA_STYLE_HORIZONTAL ? each->y : each->x;
            (void)fprintf(to->stream,
                          line->style == JAMPA_STYLE_HORIZONTAL
                              ? "set arrow from graph 0, first %.17g to graph 1, first %.17g"
                              : "set arrow from first %.17g, graph 0 to first %.17g, graph 1",
                          at, at);
            (void)fprintf(to->stream, " nohead front lw 1.5 dt %s lc rgb '%s'\n", dash_of(line),
                          colour_of(line));
        }
    }
}

/* A format, for the points' shape. */
static const char *drawing_style(const jampa_series *line) {
    switch (line->style) {
    case JAMPA_STYLE_POINTS:
        return "1:2 with points pt %d ps 0.7";
    case JAMPA_STYLE_STEPS:
        return "1:2 with steps lw 2";
    case JAMPA_STYLE_BARS:
        return "1:2 with boxes fill solid 0.55";
    case JAMPA_STYLE_RIBBON:
        return "1:2:3 with filledcurves fill transparent solid 0.18 noborder";
    case JAMPA_STYLE_INTERVALS:
        return "1:2:2:3 with yerrorbars pt -1";
    case JAMPA_STYLE_LINE:
        return line->bare ? "1:2 with lines lw 2" : "1:2 with linespoints lw 2 pt %d ps 0.7";
    default: /* keeps an overlay in view, and in the legend */
        return "1:2 every ::0::0 with lines lw 1.5";
    }
}

static void write_curve(const script *to, size_t index, const jampa_series *line) {
    static const int shapes[] = {7, 4, 9, 12, 11, 6, 5, 8}; /* hollow ones show what lies under */
    (void)fprintf(to->stream, "$d%zu using ", index);
    if (line->style == JAMPA_STYLE_TILES) {
        (void)fputs("1:2:(0.5):(0.5):3 with boxxyerror fill solid noborder lc palette notitle",
                    to->stream);
        return;
    }
    (void)fprintf(to->stream, drawing_style(line), shapes[line->colour < 0 ? 0 : line->colour % 8]);
    (void)fprintf(to->stream, " lc rgb '%s' dt %s title ", colour_of(line), dash_of(line));
    (void)write_string(to, line->style == JAMPA_STYLE_ANNOTATION ? "" : line->name, false);
    if (has_bars(line)) {
        (void)fprintf(to->stream, ", $d%zu using 1:2:3 with yerrorbars pt 0 lc rgb '%s' notitle",
                      index, line->style == JAMPA_STYLE_BARS ? "black" : colour_of(line));
    }
}

/* Clear of the data. Beside the plot, it would leave little room if its names or the y axis's are
 * long. */
static const char *legend_place(const jampa_figure *figure) {
    enum { LONG_NAME = 14, FEW_NAMES = 4 };
    size_t names = 0, longest = 0;
    for (const jampa_series *line = figure->series; line; line = line->next) {
        size_t width = line->style == JAMPA_STYLE_ANNOTATION ? 0 : text_width(line->name);
        names += width > 0;
        longest = width > longest ? width : longest;
    }
    bool is_narrow = longest > LONG_NAME || figure->y.category_count;
    const char *below =
        figure->y.category_count ? "bmargin right horizontal height 1" : "below height 1";
    const char *usual = is_narrow && names <= FEW_NAMES ? below : "outside right top";
    return figure->legend ? figure->legend : usual;
}

/* In lines that fit the picture. */
static void write_title(const script *to, const char *title) {
    enum { LINE_BYTES = 64 };
    (void)fputs("set title noenhanced \"\"", to->stream);
    while (*title) {
        char line[2 * LINE_BYTES] = "";
        size_t length = strnlen(title, sizeof line - 1);
        for (size_t i = 0; strlen(title) > LINE_BYTES && i <= LINE_BYTES; i++) {
            length = title[i] == ' ' && i > 0 && strchr(",:;.", title[i - 1]) ? i + 1 : length;
        }
        (void)fputc('.', to->stream);
        (void)write_string(to, memcpy(line, title, length), false);
        title += length;
        (void)fputs(*title ? ".\"\\n\"" : "\n", to->stream);
    }
}

static void write_frame(const script *to, const jampa_figure *figure, const char *path) {
    (void)fprintf(to->stream,
                  "set encoding utf8\nset terminal %s\nset key %s Left reverse noenhanced\n",
                  terminal_for(path), legend_place(figure));
    (void)fputs("set minussign\nset border 3\nset tics nomirror out scale 0.6,0.3\n"
                "set grid lt 1 lw 0.5 lc rgb '#e6e6e6'\nset key samplen 3 spacing 1.15\n"
                "set boxwidth 0.7 relative\nset errorbars 0.6\n"
                "set pointintervalbox 1e-6\n" /* or a bar blanks out its own point */,
                to->stream);
    if (!figure->series->next && !figure->series->name[0]) {
        (void)fputs("unset key\n", to->stream);
    }
    if (figure->series->style == JAMPA_STYLE_TILES) {
        (void)fputs("unset grid\nset palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', "
                    "3 '#5ec962', 4 '#fde725')\n"
                    "set rmargin at screen 0.76\n" /* or long ticks push the bar's label off */,
                    to->stream);
        write_axis(to, figure, &figure->z, "cb");
    }
    if (figure->title && *figure->title) {
        write_title(to, figure->title);
    }
    write_axis(to, figure, &figure->x, "x");
    write_axis(to, figure, &figure->y, "y");
}

void write_script(FILE *stream, const jampa_figure *figure, const char *path) {
    script to = {stream, strcasecmp(path_ending(path), "svg") == 0};
    write_frame(&to, figure, path);
    size_t index = 0;
    for (const jampa_series *line = figure->series; line; line = line->next) {
        write_data(stream, index++, line);
        write_overlays(&to, line);
        if (line->style == JAMPA_STYLE_BARS && figure->y.from == figure->y.to && !figure->y.log) {
            (void)fputs("set yrange [*<0:0<*]\n", stream);
        }
    }
    index = 0;
    for (const jampa_series *line = figure->series; line; line = line->next) {
        (void)fputs(index ? ", " : "plot ", stream);
        write_curve(&to, index++, line);
    }
    (void)fputs("\nunset output\n", stream);
}
