/* Which labels may trade places when they are shuffled. A unit is a set of rows that keeps one
 * label, and a stratum is a run of units among which labels move. */
#ifndef JP_STRUCTURE_DESIGN_H
#define JP_STRUCTURE_DESIGN_H

#include <jampa/structure.h>

#include "numerics/random.h"

typedef struct {
    jampa_shuffling shuffling;
    size_t units, strata;
    size_t *unit_of_row;
    int32_t *classes; /* of the units */
    size_t *starts;   /* each stratum's first unit, and then `units` */
} jp_design;

/* `groups` may be null. False without memory. Free the design either way. */
bool jp_design_make(const jampa_data *data, const int32_t *groups, jp_design *design);
/* The same, with a group's rows of one class as a unit. */
bool jp_design_make_blocks(const jampa_data *data, const int32_t *groups, jp_design *design);
void jp_design_free(jp_design *design);

/* How many units of a stratum are in the class. */
size_t jp_design_members(const jp_design *design, size_t stratum, int32_t positive);

/* The log of how many ways the shuffles can place the class. */
double jp_design_log_labellings(const jp_design *design, int32_t positive);

/* Rows in order of group, and within a group in order of class. */
typedef struct {
    int32_t group, class;
    size_t row;
} jp_grouped_row;

/* The caller frees them. Null without memory. */
jp_grouped_row *jp_sort_by_group(const jampa_data *data, const int32_t *groups);

/* The uses of one seed. A class's number goes in the low half of a stream's family. */
typedef enum { JP_FOR_SHUFFLES = 1, JP_FOR_CURVES } jp_stream_use;

static inline jp_random jp_structure_stream(uint64_t seed, jp_stream_use use, int32_t positive,
                                            uint64_t sample) {
    return jp_random_stream(seed, (uint64_t)use << 32 | (uint32_t)positive, sample);
}

#endif
