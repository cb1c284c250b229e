/* Waiting until no other rank can send anything more, so that load has no say in what has come. */
#ifndef RL_PROBE_MPI_REST_H
#define RL_PROBE_MPI_REST_H

#include <mpi.h>

#pragma GCC visibility push(hidden)

/* Returns at once if the run has used up its waits. It keeps MPI moving by probing `comm`. */
void rl_await_rest(MPI_Comm comm);

#pragma GCC visibility pop

#endif
