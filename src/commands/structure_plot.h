/* The figures of structure. */
#ifndef JP_STRUCTURE_PLOT_H
#define JP_STRUCTURE_PLOT_H

#include "commands/frame/figure.h"

typedef struct {
    const jampa_dataset *data;
    size_t count;
    const jampa_structure_result *results;
    const jampa_structure_curves *curves; /* may be null */
} jp_findings;

static inline const char *jp_verdict_name(const jampa_structure_result *result) {
    return result->structured ? "structured" : result->decidable ? "not shown" : "cannot decide";
}

/* The verdict's p with its relation, as "< 1e-30" or "= 0.023". */
const char *jp_verdict_p(jp_run *run, const jampa_structure_result *result);

/* The accuracies and verdicts: a line a class, a heat map of pairs, or a curve along an axis.
 * --show finds them under their columns' keys even if they are not the usual figure. */
void jp_plot_verdicts(jp_run *run, const jp_findings *found, bool as_usual);

/* The observed margins against the nulls, for one slice and no pairs. */
void jp_plot_nulls(jampa_figure *plot, const jp_findings *found);

#endif
