/* MPI ranks share the work, and rank 0 writes. MPI's default handler ends the job on any error of
 * its own, so its calls are not checked. */
#include "complain.h"
#include "ranks/ranks.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { WRITER = 0 };

/* The vote of a rank that has finished. One that fails alone, say for want of a file on its node,
 * must not leave the others waiting. */
enum { LEAVING = JAMPA_FAILED + 1 };

/* A rank that waits sleeps between polls. MPI would spin, on a core that others' threads want. */
static const struct timespec nap = {.tv_nsec = 200000};

static jampa_team team;
static bool disbanded;

static void reduce(void *values, size_t count, MPI_Datatype type, MPI_Op operation) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, type, operation, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done;) {
        (void)nanosleep(&nap, NULL);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void sum(double *values, size_t count, void *user) {
    (void)user;
    reduce(values, count, MPI_DOUBLE, MPI_SUM);
}

void ranks_start(void) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    team.sum = sum;
    if (team.rank != WRITER) {
        (void)!freopen("/dev/null", "w", stdout);
    }
}

static int worst_vote(int vote) {
    if (!disbanded) {
        reduce(&vote, 1, MPI_INT, MPI_MAX);
        disbanded = vote == LEAVING;
    }
    return disbanded ? LEAVING : vote;
}

void ranks_finish(void) {
    (void)worst_vote(LEAVING);
    MPI_Finalize();
}

bool ranks_is_writer(void) {
    return team.rank == WRITER;
}

jampa_status ranks_agree(jampa_status status) {
    int worst = worst_vote((int)status);
    if (worst == LEAVING) {
        return complain(
            JAMPA_FAILED,
            "another rank stopped early: check that every node can read the input files");
    }
    return (jampa_status)worst;
}

/* The worst status, with the message of the first rank that has it. */
static jampa_status agree_with_message(jampa_status status, jampa_call *call) {
    int worst[] = {(int)status, team.rank};
    reduce(worst, 1, MPI_2INT, MPI_MAXLOC);
    if (worst[0] != JAMPA_OK) {
        MPI_Bcast(call->message, JAMPA_MESSAGE_SIZE, MPI_CHAR, worst[1], MPI_COMM_WORLD);
    }
    return (jampa_status)worst[0];
}

static jampa_status share_each_row(const jampa_batch *job, jampa_call *call) {
    jampa_status worst = JAMPA_OK;
    for (size_t i = 0; i < job->count && has_result(worst); i++) {
        jampa_status status = job->compute_in_team(job->options + i * job->options_size, &team,
                                                   job->results + i * job->result_size, call);
        worst = worse(worst, agree_with_message(status, call));
    }
    return worst;
}

/* Each rank takes a run of neighbouring rows, for the sake of warm starts. The other rows' bytes
 * are zeros, so a bitwise OR gathers them all. */
static jampa_status deal_rows(const jampa_batch *job, jampa_call *call) {
    size_t count = job->count;
    char *results = job->results;
    size_t first = count * (size_t)team.rank / (size_t)team.size;
    size_t end = count * ((size_t)team.rank + 1) / (size_t)team.size;
    size_t size = job->result_size;
    memset(results, 0, first * size);
    memset(results + end * size, 0, (count - end) * size);
    jampa_status status = first == end
                              ? JAMPA_OK
                              : job->compute(end - first, job->options + first * job->options_size,
                                             results + first * size, call);
    reduce(results, count * size, MPI_BYTE, MPI_BOR);
    return agree_with_message(status, call);
}

jampa_status ranks_compute(const jampa_batch *batch, jampa_call *call) {
    jampa_status status = ranks_agree(JAMPA_OK);
    return status ? status : (batch->compute_in_team ? share_each_row : deal_rows)(batch, call);
}
