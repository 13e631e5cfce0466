/* What the parts of one jampa_structure call share. */
#ifndef JP_STRUCTURE_STUDY_H
#define JP_STRUCTURE_STUDY_H

#include <jampa/margin.h>

#include "analysis/structure/design.h"
#include "analysis/structure/gaussian.h"
#include "analysis/structure/manifold_null.h"

typedef struct {
    const jampa_data *data;
    const jampa_structure_options *options;
    size_t comparisons; /* 1 for two classes, and otherwise one a class */
    jampa_structure_result *results;
    jampa_structure_curves *curves;
    size_t *class_sizes;
    size_t distinct_rows;
    jp_design design;
    jp_design together; /* blocks or copies, which are tested too; may have no units */
    jampa_margin_result *margins;
    double *weights; /* comparisons × columns */
    jp_geometry geometry;
    jp_shapes shapes; /* none without groups */
} jp_study;

static inline double *jp_study_weights(const jp_study *study, size_t comparison) {
    return study->weights + comparison * study->data->columns;
}

static inline const jp_design *jp_study_strictest_design(const jp_study *study) {
    return study->together.units > 0 ? &study->together : &study->design;
}

static inline bool jp_study_wants(const jp_study *study, int null) {
    return (study->options->nulls >> null & 1) &&
           (null != JAMPA_NULL_MANIFOLD || study->shapes.count > 0);
}

/* One of the Gaussian nulls at any margin. `rough` saves samples, for a plot. */
jampa_status jp_study_null(const jp_study *study, size_t comparison, jampa_null null, double margin,
                           bool rough, jampa_structure_test *test, jampa_call *call);

/* curves.c: fills in one comparison's curves. A jp_item whose data is the study. */
jampa_status jp_study_curves(size_t comparison, int worker, void *data, jampa_call *call);

#endif
