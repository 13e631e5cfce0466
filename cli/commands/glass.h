/* --mix, --model, --arity and --spins: which spin glass is meant. */
#ifndef CLI_GLASS_H
#define CLI_GLASS_H

#include "frame/invocation.h"

#include <jampa/spins.h>

extern const option mix_option, model_option, arity_option, spins_option;

/* One mixture for each value of --arity, or one in all. Free them whatever the status. A named
 * model also settles --spins. */
jampa_status read_mixtures(invocation *run, jampa_mixture **mixtures);

#endif
