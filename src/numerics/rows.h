/* A sweep checks all of its rows before it starts on any. */
#ifndef JP_ROWS_H
#define JP_ROWS_H

#include "numerics/task.h"

/* Blanks a row's result and checks its options. `*status` is set to the result's own status. */
typedef jampa_status (*jp_row_check)(size_t index, void *data, jampa_status **status,
                                     jampa_call *call);

/* Returns the worst status, with the first bad row's message. A good row reads as cancelled until
 * it has run. */
static inline jampa_status jp_check_rows(size_t count, jp_row_check check, void *data,
                                         jampa_call *call) {
    jampa_status worst = JAMPA_OK;
    for (size_t i = count; i-- > 0;) {
        jampa_status *own;
        jampa_status status = check(i, data, &own, call);
        *own = status ? status : JAMPA_CANCELLED;
        worst = jp_worse(worst, status);
    }
    return worst;
}

static inline jampa_status jp_sweep(size_t count, jp_row_check check, jp_item solve, void *data,
                                    jampa_call *call) {
    jampa_status status = jp_check_rows(count, check, data, call);
    return status ? status : jp_for_each(count, solve, data, call);
}

#endif
