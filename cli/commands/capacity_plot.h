/* The plot of `capacity`: one quantity across layers, else across margins, else across classes. */
#ifndef CLI_CAPACITY_PLOT_H
#define CLI_CAPACITY_PLOT_H

#include "frame/invocation.h"

extern const option show_option;

typedef enum { ROW_CLASS, ROW_SET, ROW_CONTROL } row_kind;

/* Adds the table's current row to the figure, if there is one. `layer` is null if it is alone. */
void plot_capacity_row(invocation *run, row_kind kind, const char *layer);

#endif
