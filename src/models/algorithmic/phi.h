#ifndef JP_PHI_H
#define JP_PHI_H

#include "models/algorithmic/staircase.h"

#include <jampa/cavity.h>

enum { JP_MOST_FIELDS = 128 };

/* φ and its derivatives for Ising spins with the y that these steps stand for, at up to
 * JP_MOST_FIELDS rising values of h. Capped steps are for the temperature 1/cap. False if the flow
 * fails. */
bool jp_phi_at(jp_engine *engine, const jp_glass *glass, const jp_staircase *stairs, double q,
               int count, const double *h, jampa_cavity_point *points);

#endif
