/* The permutation test on the soft-margin loss, for one class against the rest. */
#ifndef JP_STRUCTURE_SHUFFLE_H
#define JP_STRUCTURE_SHUFFLE_H

#include "analysis/structure/ridge.h"

typedef struct {
    double loss, mean_loss;
    double fit;   /* as in ridge.h, less a margin for rounding */
    double log_p; /* of (1 + shuffles that do as well)/(1 + shuffles), which is a valid p */
    double std_error;
} jp_shuffled;

jampa_status jp_shuffle_test(const jp_design *design, const jp_ridge *ridge, int32_t positive,
                             int64_t shuffles, uint64_t seed, jp_shuffled *result,
                             jampa_call *call);

#endif
