/* The checks on a capacity's options, and the choices that are left to the data. */
#ifndef JP_CAPACITY_DEFAULTS_H
#define JP_CAPACITY_DEFAULTS_H

#include "analysis/capacity/plan.h"

enum { JP_MOST_REPEATS = 10000, JP_MOST_CONTROLS = 100000, JP_MOST_SAMPLES = 100000000 };

jampa_status jp_check_capacity_options(const jampa_capacity_options *options, jampa_call *call);

/* The sizes of the classes of one or more data sets. Start it at zero. */
typedef struct {
    size_t smallest, largest;
} jp_class_sizes;

void jp_add_class_size(jp_class_sizes *sizes, size_t size);

/* The options' `points`, with its default settled. */
int jp_usual_points(const jampa_capacity_options *options, jp_class_sizes sizes);

/* Whether the data chooses how many classes are taken at once. */
bool jp_chooses_at_once(const jampa_capacity_options *options);

/* If it does, the plan has the most that it could be. */
jampa_status jp_plan_capacity(const jp_manifolds *set, const jampa_capacity_options *options,
                              jp_capacity_plan *plan, jampa_call *call);

#endif
