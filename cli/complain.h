/* The one line that explains a failure. main() prints it last. */
#ifndef CLI_COMPLAIN_H
#define CLI_COMPLAIN_H

#include <jampa/common.h>

/* Keeps the first complaint, and returns `status`. Name the cause, then the fix. A status that
 * comes straight from the library needs none: main() then prints the call's message. */
jampa_status complain(jampa_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Null if there is none. */
const char *complaint(void);

/* For the small allocations before the work begins, when there is nothing yet to save. */
void *or_exit(void *allocated);

static inline bool has_result(jampa_status status) {
    return status <= JAMPA_INACCURATE;
}

static inline jampa_status worse(jampa_status a, jampa_status b) {
    return a > b ? a : b;
}

#endif
