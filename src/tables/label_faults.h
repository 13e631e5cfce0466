/* Labels that are more likely a mistake than a class. */
#ifndef JP_LABEL_FAULTS_H
#define JP_LABEL_FAULTS_H

#include "tables/categories.h"

/* Refuses a missing label, measurements and slips of case, unless the user has named the class. */
jampa_status jp_refuse_label_faults(const jp_categories *all, jampa_call *call);

#endif
