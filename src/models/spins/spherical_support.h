/* Where y rises at the true spherical minimum, found from its conditions and not from its value.
 *
 * The functional is convex, so these are enough: λ is continuous and concave, ξ″λ² ≤ 1 wherever y
 * rises, and the potential is nowhere negative. They change in proportion to the distance from a
 * phase boundary, where the value changes as its third to seventh power. */
#ifndef JP_SPHERICAL_SUPPORT_H
#define JP_SPHERICAL_SUPPORT_H

#include "models/spins/spherical_curve.h"

enum { JP_MOST_PARTS = JP_MOST_ZONES + 4 };

/* Each part is a band, or a jump if its ends are equal. Plateau i is the stretch of constant y
 * before part i. At T = 0 the last part ends at q = 1, and stands for nothing if it starts there
 * too. At a temperature it ends at the self-overlap, and one more plateau follows it. */
typedef struct {
    const jp_glass *glass;
    double s;        /* y on plateau 0, which is empty if there is no field and s is 0 */
    double cap;      /* 1/T, which is y on that last plateau; or 0 for a ground state */
    double rounding; /* in ξ″λ² */
    int count, zones;
    jp_interval part[JP_MOST_PARTS];
    jp_interval zone[JP_MOST_ZONES];
} jp_support;

/* False if it is not found. */
bool jp_find_support(const jp_glass *glass, double cap, jp_support *support);

/* Turns the ground state's support into that of the minimum over y ≥ s, for an s above its y(0). */
bool jp_raise_support(jp_support *support, double s);

jp_interval jp_plateau(const jp_support *support, int i);

/* λ on plateau i, if that had these ends. */
jp_chord jp_plateau_chord(const jp_support *support, int i, jp_interval ends);

/* Twice the derivative of the field's term in λ(0). */
double jp_field_pull(double field, double s, double lambda);

/* How far rounding may have moved each end of part i. */
jp_interval jp_end_errors(const jp_support *support, int i);

#endif
