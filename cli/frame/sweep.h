/* Rows that come from a *_sweep call of the library, one a combination of the swept options. */
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "frame/invocation.h"

#include <jampa/team.h>

/* Enough rows for warm starts and many threads, and few enough to see them arrive. It is fixed,
 * so that no result depends on the machine. */
enum { USUAL_BATCH = 256 };

typedef struct sweep {
    size_t options_size, result_size, status_offset; /* from SWEEP_TYPES */
    size_t batch;                                    /* rows a call; 0 is USUAL_BATCH */
    /* Fills one options struct from the arguments of run->row. */
    void (*describe)(const invocation *run, const void *context, void *options);
    /* Must check every row before it first reports progress. */
    jampa_status (*compute)(size_t count, const void *options, void *results, jampa_call *call);
    /* Null, or a way for all processes to work on one row. Otherwise they take different rows. */
    jampa_status (*compute_in_team)(const void *options, const jampa_team *team, void *result,
                                    jampa_call *call);
    /* Puts and ends one row or several. */
    void (*report)(invocation *run, const void *options, const void *result);
} sweep;

#define SWEEP_TYPES(options, result)                                                               \
    .options_size = sizeof(options), .result_size = sizeof(result),                                \
    .status_offset = offsetof(result, status)

/* Refuses bad input in any row, at once. */
jampa_status check_sweep(invocation *run, const sweep *job, const void *context);

/* Checks every row, then computes and writes them in batches. A run that stops early still writes
 * the rows that it finished. */
jampa_status run_sweep(invocation *run, const layout *shape, const sweep *job, const void *context);

#endif
