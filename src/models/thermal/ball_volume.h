#ifndef JP_BALL_VOLUME_H
#define JP_BALL_VOLUME_H

#include "models/constraints/ball.h"
#include "models/thermal/volume.h"

/* The entropy of balls with no steps, at a positive load below `end`, their threshold with none.
 * That is exact at a margin of 0 or more, where the problem is convex, and a bound below. */
jampa_status jp_ball_volume(const jp_ball *ball, double alpha, double end, double tolerance,
                            jp_volume *volume, jampa_call *call);

#endif
