/* In strict mode MPI sends from a copy of a started message, which can be left to finish alone. */
#ifndef RL_PROBE_MPI_COPIES_H
#define RL_PROBE_MPI_COPIES_H

#include "probe/mpi/probe.h"

#pragma GCC visibility push(hidden)

struct rl_copy {
    size_t size;
    MPI_Request orphan; /* the send, once the program's request no longer stands for it */
    struct rl_copy *next;
    max_align_t bytes[];
};

/* NULL if copies already take up too much memory. */
struct rl_copy *rl_copy_new(size_t size);

/* Frees the copy at once, or if it has an orphan, when that has finished. Accepts NULL. */
void rl_copy_release(struct rl_copy *copy);

#pragma GCC visibility pop

#endif
