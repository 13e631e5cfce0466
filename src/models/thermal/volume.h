#ifndef JP_VOLUME_H
#define JP_VOLUME_H

#include "models/constraints/constraint.h"
#include "models/thermal/gibbs.h"
#include "numerics/richardson.h"

#include <jampa/perceptron.h>

/* The uniform measure on the solutions of α constraints a variable. Its functional is the entropy,
 * and y = x. The set must have no lone points. It keeps the pointer. */
jp_gibbs jp_volume_gibbs(const jp_constraint *constraint, double alpha);

/* The part of the entropy that does not feel the constraints. On the whole sphere the spread is
 * ∫ dq/Λ² and the moments are the powers of Λ; coloured_functional.h has them for a shell. */
typedef struct {
    jp_expr functional;
    double size; /* of any terms that cancel in it */
    double spread;
    const jp_room_moments *at; /* each atom */
} jp_room;

/* The terms of such a measure within any room. */
jp_terms jp_volume_terms(const jp_constraint *constraint, double alpha, const jp_layers *layers,
                         const jp_room *room, jp_gibbs_state *state);

typedef struct {
    jp_estimate entropy, overlap;
    double scale; /* of the terms that the entropy is a difference of */
} jp_volume;

/* As jp_constraint_prepare, but drops the set's lone points, which hold no volume. */
jampa_status jp_volume_prepare(double margin, const jampa_constraint *model,
                               jp_constraint *constraint, jampa_call *call);

/* The load at which the volume with that many steps vanishes. */
jampa_status jp_volume_end(double margin, const jampa_constraint *model, int steps,
                           double tolerance, jampa_threshold_result *end, jampa_call *call);

/* The width of the narrowest interval, or 1 if that is less. */
double jp_narrowest_interval(const jp_constraint *constraint);

#endif
