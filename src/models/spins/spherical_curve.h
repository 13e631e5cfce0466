/* The two shapes that λ(q) can have at the spherical minimum.
 *
 * In a band λ is the marginal curve ξ″^(−1/2). Between the parts of the support y is constant, so λ
 * is a chord: the straight line for which 1/λ² has the same mass and centre as ξ″. */
#ifndef JP_SPHERICAL_CURVE_H
#define JP_SPHERICAL_CURVE_H

#include "models/spins/mixture.h"

typedef struct {
    double from, to;
} jp_interval;

/* Of a density on an interval. `skew` is its mean, on a scale from −1 at one end to 1. */
typedef struct {
    double mass, skew;
} jp_moments;

typedef struct {
    double start, end; /* λ there */
    double y;          /* minus its slope */
} jp_chord;

/* Of ξ″, to full relative accuracy however short the interval. */
jp_moments jp_curvature_moments(const jp_glass *glass, jp_interval over);

/* Of 1/λ², for a straight λ that falls with slope y over this length to `end`. */
jp_moments jp_chord_moments(double length, double end, double y);

jp_chord jp_fit_chord(const jp_glass *glass, jp_interval over);

/* Has the sign of the replicon where y first rises, at q, in a field that holds it there. In a weak
 * field the replicon itself is below rounding, and this is not. */
double jp_first_stability(const jp_glass *glass, double q);

/* The next point up or down a grid that resolves every mixture. It ends at 0 and 1. */
double jp_next_overlap(double q, bool up);

enum { JP_MOST_ZONES = 16 }; /* each needs powers several times those of the one before */

/* Lists where the marginal curve is convex, so that no band can lie there, and returns how many. */
int jp_convex_zones(const jp_glass *glass, jp_interval zones[JP_MOST_ZONES]);

#endif
