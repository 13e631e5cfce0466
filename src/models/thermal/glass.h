#ifndef JP_THERMAL_GLASS_H
#define JP_THERMAL_GLASS_H

#include "models/spins/mixture.h"
#include "models/thermal/gibbs.h"

/* A spin glass at the temperature 1/beta. Its functional is minus the free energy per spin, and
 * y = beta · x. It keeps the pointer. */
jp_gibbs jp_glass_gibbs(const jp_glass *glass, jampa_spins spins, double beta);

/* `unit` is that of jp_glass_prepare. */
jampa_status jp_check_temperature(double temperature, double unit, jampa_call *call);

#endif
