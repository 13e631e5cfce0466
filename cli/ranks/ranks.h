/* The one seam between the commands and the processes that compute them. Every process runs the
 * same command; an executable links one file of cli/ranks/. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include <jampa/command.h>

void ranks_start(void);
void ranks_finish(void);

/* True in the one process that writes rows, plots and messages. The others have no standard output.
 */
bool ranks_is_writer(void);

/* The worst of every process's status. All of them must call it. */
jampa_status ranks_agree(jampa_status status);

/* Computes a batch of rows, and leaves the results with the writer. */
jampa_status ranks_compute(const jampa_batch *batch, jampa_call *call);

#endif
