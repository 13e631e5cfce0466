#include "commands/frame/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    jampa_figure figure;
    jp_run *run;
    int colours;
} owned_figure;

typedef struct {
    jampa_series series;
    jp_run *run;
} owned_series;

const char *jp_join_names(jp_run *run, const char *first, const char *second) {
    return *first && *second ? jp_format(run, "%s, %s", first, second) : *first ? first : second;
}

const char *jp_equation(jp_run *run, const char *symbol, double value) {
    return jp_format(run, "%s = %s%.6g", symbol, value < 0 ? "−" : "", fabs(value));
}

/* As "σ = 0.5". */
static const char *setting(jp_run *run, const jp_argument *argument) {
    const jampa_option *option = argument->declared;
    const char *symbol = option->symbol                       ? option->symbol
                         : option->kind == JAMPA_OPTION_WORDS ? ""
                                                              : option->name;
    jampa_cell cell = jp_argument_cell(run, argument);
    if (option->kind == JAMPA_OPTION_LIST) {
        return jp_format(run, "%s %.40s", symbol, argument->is.text ? argument->is.text : "given");
    }
    if (cell.kind == JAMPA_CELL_UNSET) {
        return option->name;
    }
    return cell.kind == JAMPA_CELL_EXACT
               ? jp_equation(run, symbol, cell.number)
               : jp_format(run, "%s%s%.60s", symbol, *symbol ? " = " : "", jp_cell_text(run, cell));
}

const char *jp_swept_name(jp_run *run, const char *along) {
    const char *name = "";
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        if (jp_is_swept(each) && !(along && strcmp(jp_option_key(each->declared), along) == 0)) {
            name = jp_join_names(run, name, setting(run, each));
        }
    }
    return name;
}

/* The model, and the parameters that were fixed. */
static const char *title_of(jp_run *run) {
    const char *fixed = "", *subject = run->subject ? run->subject : "";
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        if (each->given && each->declared->symbol && !jp_is_swept(each)) {
            fixed = jp_join_names(run, fixed, setting(run, each));
        }
    }
    return jp_format(run, "%s%s%s", subject, *subject && *fixed ? ": " : "", fixed);
}

jampa_figure *jp_figure(jp_run *run, const char *name) {
    if (run->request && run->request->drawing == JAMPA_DRAWS_NOT) {
        return NULL;
    }
    jampa_figure **last = &run->report.figures;
    while (*last && strcmp((*last)->name, name) != 0) {
        last = &(*last)->next;
    }
    owned_figure *made = *last ? NULL : jp_allocate(run, 1, sizeof *made);
    if (made) {
        made->figure = (jampa_figure){.name = jp_format(run, "%s", name), .title = title_of(run)};
        made->run = run;
        *last = &made->figure;
    }
    return *last;
}

jampa_axis jp_column_axis(jp_run *run, const char *key) {
    int index = jp_column_index(run->sheet, key);
    const char *label = index < 0 ? NULL : run->sheet->columns[index]->label;
    return (jampa_axis){.label = label ? label : key, .has_subscripts = label != NULL};
}

static jampa_series *find_or_add(jampa_figure *figure, jampa_series wanted) {
    owned_figure *owned = (owned_figure *)figure;
    jampa_series **last = &figure->series;
    while (*last && !((*last)->style == wanted.style && strcmp((*last)->name, wanted.name) == 0 &&
                      (*wanted.name || wanted.colour == owned->colours ||
                       wanted.colour == (*last)->colour))) {
        last = &(*last)->next;
    }
    owned_series *made = *last ? NULL : jp_allocate(owned->run, 1, sizeof *made);
    if (made) {
        wanted.name = jp_format(owned->run, "%s", wanted.name);
        *made = (owned_series){wanted, owned->run};
        owned->colours += wanted.colour == owned->colours;
        *last = &made->series;
    }
    return *last;
}

jampa_series *jp_series(jampa_figure *figure, const char *name, jampa_style style) {
    if (!figure) {
        return NULL;
    }
    int colour = ((owned_figure *)figure)->colours;
    return find_or_add(figure, (jampa_series){.name = name, .style = style, .colour = colour});
}

jampa_series *jp_styled(jampa_series *series, int colour, int dash) {
    if (series) {
        series->colour = colour;
        series->dash = dash;
    }
    return series;
}

jampa_series *jp_companion(jampa_figure *figure, const char *name, jampa_style style,
                           const jampa_series *leader, int dash) {
    jampa_series wanted = {.name = name, .style = style, .dash = dash, .bare = true};
    wanted.colour = leader ? leader->colour : JAMPA_BLACK;
    return figure ? find_or_add(figure, wanted) : NULL;
}

/* The room doubles at powers of two. Null if it cannot. */
static void *with_room_for_one_more(jp_run *run, void *items, size_t count, size_t size) {
    void *larger = count & (count - 1) ? items : realloc(items, (2 * count + 1) * size);
    run->out_of_memory |= !larger;
    return larger;
}

void jp_add_point(jampa_series *series, double x, double y, double z) {
    jampa_point *points =
        series ? with_room_for_one_more(((owned_series *)series)->run, series->points,
                                        series->count, sizeof *points)
               : NULL;
    if (points) {
        series->points = points;
        points[series->count++] = (jampa_point){x, y, z};
    }
}

static int by_x(const void *one, const void *other) {
    double a = ((const jampa_point *)one)->x, b = ((const jampa_point *)other)->x;
    return (a > b) - (a < b);
}

void jp_sort_by_x(jampa_figure *figure) {
    for (jampa_series *each = figure->series; each; each = each->next) {
        if (each->count > 1) {
            qsort(each->points, each->count, sizeof *each->points, by_x);
        }
    }
}

double jp_category(jampa_figure *figure, jampa_axis *axis, const char *name) {
    jp_run *run = ((owned_figure *)figure)->run;
    for (size_t i = axis->category_count; i-- > 0;) {
        if (strcmp(axis->categories[i], name) == 0) {
            return (double)i;
        }
    }
    const char **names =
        with_room_for_one_more(run, (void *)axis->categories, axis->category_count, sizeof *names);
    if (!names) {
        return NAN;
    }
    axis->categories = names;
    names[axis->category_count] = jp_format(run, "%s", name);
    return (double)axis->category_count++;
}

void jp_add_tiles(jampa_figure *figure, const jampa_categories *classes, int32_t first,
                  int32_t second, double value) {
    for (size_t i = figure ? figure->x.category_count : SIZE_MAX; i < classes->count; i++) {
        (void)jp_category(figure, &figure->x, classes->names[i]);
        (void)jp_category(figure, &figure->y, classes->names[i]);
        figure->y.reversed = true;
    }
    jampa_series *tiles = jp_series(figure, "", JAMPA_STYLE_TILES);
    jp_add_point(tiles, first, second, value);
    jp_add_point(tiles, second, first, value);
}
