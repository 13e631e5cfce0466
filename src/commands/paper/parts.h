/* The two parts of `jampa paper`. Each computes its numbers, and adds their sheets and figures. */
#ifndef JP_PAPER_PARTS_H
#define JP_PAPER_PARTS_H

#include "commands/frame/figure.h"

#define PAPER_ALPHA_LABEL "constraints per variable α"

/* Table 2, which is the run's rows; the ansätze's distances; and the phase diagram. */
jampa_status jp_paper_thresholds(jp_run *run);

/* Figures 2 and 3. */
jampa_status jp_paper_rates(jp_run *run);

#endif
