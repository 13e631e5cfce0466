/* Drawing a figure by hand, where a layout's plot will not do. Words are copied. */
#ifndef JP_FIGURE_H
#define JP_FIGURE_H

#include "commands/frame/run.h"

/* The figure of that name, made if new, with the run's title. The first is the usual one, and
 * --show picks another by its name, which must be a column's key. Null if nobody will look, or if
 * memory ran out; the calls below pass over a null figure or series. */
jampa_figure *jp_figure(jp_run *run, const char *name);

/* The series of that name and style, made if new, in the next colour. */
jampa_series *jp_series(jampa_figure *figure, const char *name, jampa_style style);
/* The same in the colour of `leader`, as for its ribbon or its control; black if that is null. */
jampa_series *jp_companion(jampa_figure *figure, const char *name, jampa_style style,
                           const jampa_series *leader, int dash);
/* Sets its colour and dash by hand, and returns it. */
jampa_series *jp_styled(jampa_series *series, int colour, int dash);
void jp_add_point(jampa_series *series, double x, double y, double z);
/* So that lines do not double back where a list was given out of order. */
void jp_sort_by_x(jampa_figure *figure);

/* The place, from 0, that carries this name on one of the figure's axes. */
double jp_category(jampa_figure *figure, jampa_axis *axis, const char *name);
/* A pair's two cells in a heat map, whose axes both list the classes. figure->z labels the values.
 */
void jp_add_tiles(jampa_figure *figure, const jampa_categories *classes, int32_t first,
                  int32_t second, double value);

/* An axis with a column's label. */
jampa_axis jp_column_axis(jp_run *run, const char *key);
/* This row's swept options, as "σ = 0.5, k = 2", but for `along`, which may be null. */
const char *jp_swept_name(jp_run *run, const char *along);
/* As "σ = −0.5": to six digits, with a true minus sign. */
const char *jp_equation(jp_run *run, const char *symbol, double value);
/* The two with a comma between them. Either may be empty. */
const char *jp_join_names(jp_run *run, const char *first, const char *second);

/* The frame's own. */
jampa_status jp_check_plot(jp_run *run, const char *show, jampa_call *call);

#endif
