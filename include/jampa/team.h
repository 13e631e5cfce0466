/* One simulation shared among processes, over MPI or anything else that can add up arrays. */
#ifndef JAMPA_TEAM_H
#define JAMPA_TEAM_H

#include <jampa/simulate.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct jampa_team {
    int rank, size;
    /* Replaces each value by its sum over the team, as MPI_Allreduce does. Every member calls it
     * equally often, on the thread that called the library. */
    void (*sum)(double *values, size_t count, void *user);
    void *user;
} jampa_team;

/* Every member makes the same call, and gets the bits that jampa_simulate would give. */
JAMPA_API jampa_status jampa_simulate_in_team(const jampa_simulate_options *options,
                                              const jampa_team *team, jampa_simulate_result *result,
                                              jampa_call *call);

#ifdef __cplusplus
}
#endif
#endif
