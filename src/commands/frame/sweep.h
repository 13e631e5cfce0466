/* Rows that come from a *_sweep call of the library, one a combination of the swept options. */
#ifndef JP_SWEEP_H
#define JP_SWEEP_H

#include "commands/frame/run.h"

/* Computes, puts and ends the rows of one combination, with `call`. */
typedef jampa_status jp_lister(jp_run *run, jampa_call *call);

typedef struct {
    jampa_batch batch; /* its `compute` must check every row before it first reports progress */
    size_t status_offset;
    void (*describe)(const jp_run *run, void *options);
    void (*report)(jp_run *run, const void *result);
    size_t rows_a_call; /* 0 for the usual number */
    jp_lister *list;    /* null, or what gives the rows of a layout that is a listing */
} jp_sweep;

/* Defines NAME, the sweep of a typed call such as jampa_loss, from two functions of the command:
 *
 *     jampa_loss_options DESCRIBE(const jp_run *run)        reads the arguments of run->row;
 *     void REPORT(jp_run *run, const jampa_loss_result *)   puts its cells.
 *
 * In a listing, REPORT also ends each of its rows. Any further fields of jp_sweep may follow. */
#define DEFINE_SWEEP(NAME, CALL, DESCRIBE, REPORT, ...)                                            \
    static void NAME##_describe(const jp_run *run, void *options) {                                \
        *(CALL##_options *)options = DESCRIBE(run);                                                \
    }                                                                                              \
    static jampa_status NAME##_compute(size_t count, const void *options, void *results,           \
                                       jampa_call *call) {                                         \
        return CALL##_sweep(count, options, results, call);                                        \
    }                                                                                              \
    static void NAME##_report(jp_run *run, const void *result) {                                   \
        REPORT(run, (const CALL##_result *)result);                                                \
    }                                                                                              \
    static const jp_sweep NAME = {.batch.options_size = sizeof(CALL##_options),                    \
                                  .batch.result_size = sizeof(CALL##_result),                      \
                                  .batch.compute = NAME##_compute,                                 \
                                  .status_offset = offsetof(CALL##_result, status),                \
                                  .describe = NAME##_describe,                                     \
                                  .report = NAME##_report,                                         \
                                  __VA_ARGS__}

/* Checks every row, then computes and hands them over in batches. The layout is the last of the
 * command's whose option is given. Several sweeps each put some of a row's cells. */
jampa_status jp_run_sweeps(jp_run *run, jp_sweep *jobs, size_t count);

static inline jampa_status jp_run_sweep(jp_run *run, jp_sweep job) {
    return jp_run_sweeps(run, &job, 1);
}

/* Lists each combination in turn, once the rows have begun. */
jampa_status jp_list_rows(jp_run *run, jp_lister *list);

#endif
