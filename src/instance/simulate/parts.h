/* Independent parts of a simulation, shared among a team's members and their threads. A part has
 * its own random stream and gives one number, so the sharing changes no bit. */
#ifndef JP_PARTS_H
#define JP_PARTS_H

#include "instance/simulate/chain.h"

#include <jampa/team.h>

typedef jampa_status (*jp_part)(size_t index, jp_chain *chain, const void *data, jp_random *random,
                                double *value, jampa_call *call);

typedef struct {
    const jampa_team *members; /* null for one process */
    bool stopped;              /* all have heard of a failure, and talk no more */
} jp_team;

typedef struct {
    const jp_ensemble *ensemble;
    jp_team *team;
    uint64_t run; /* counts the runs, to give each new streams */
} jp_workshop;

/* Fills values[0…count) in every member, and returns the worst status of any. */
jampa_status jp_run_parts(jp_workshop *shop, size_t count, jp_part part, const void *data,
                          double *values, jampa_call *call);

/* The worst status of any member. One that fails may skip ahead to any later call of this: it
 * then meets the others at their next one. */
jampa_status jp_team_agree(jp_team *team, jampa_status status, jampa_call *call);

/* The stream of a run that every member makes for itself. */
jp_random jp_common_stream(jp_workshop *shop);

#endif
