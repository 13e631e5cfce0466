/* The rows and figures of the capacity command. */
#ifndef JP_CAPACITY_ROWS_H
#define JP_CAPACITY_ROWS_H

#include "commands/frame/run.h"

extern const jampa_layout jp_capacity_layout;

/* One report, and where in the run it belongs. */
typedef struct {
    const char *name; /* of the data set; null if there is only one */
    const jampa_dataset *data;
    size_t slice;
    const jampa_capacity_report *report;
    const jampa_capacity_difference *differences; /* null, or one a measure */
} jp_capacity_finding;

/* A measure's keys. Those that are null have no column. */
typedef struct {
    const char *value, *error, *low, *high, *chance, *difference, *p_difference;
} jp_measure_keys;

extern const jp_measure_keys jp_keys_of_measure[JAMPA_MEASURE_COUNT];

bool jp_capacity_has_intervals(const jp_run *run);

/* Begins the rows and the shorter table, with the columns that the options call for. */
jampa_status jp_begin_capacity_rows(jp_run *run, jampa_sheet **brief);
void jp_put_capacity_rows(jp_run *run, jampa_sheet *brief, const jp_capacity_finding *found);

void jp_plot_capacity(jp_run *run, const jp_capacity_finding *found);
void jp_finish_capacity_plots(jp_run *run);

#endif
