/*
 * In strict mode, MPI often works on a copy of a started message's buffer. A send can then be left
 * to finish by itself, and a receive's own buffer can be sealed against the program.
 */
#ifndef RL_PROBE_MPI_COPIES_H
#define RL_PROBE_MPI_COPIES_H

#include "probe/mpi/probe.h"

#pragma GCC visibility push(hidden)

struct rl_copy {
    size_t size;
    void *home;         /* where a receive's data belongs; NULL for a send */
    bool lands_whole;   /* it began as a copy of that, since a file's status may miscount */
    MPI_Request orphan; /* the operation, once the program's request no longer stands for it */
    struct rl_copy *next;
    max_align_t bytes[];
};

/* NULL if copies already take up too much memory. */
struct rl_copy *rl_copy_new(size_t size);

/* Frees the copy at once, or if it has an orphan, when that has finished. Accepts NULL. */
void rl_copy_release(struct rl_copy *copy);

/* A receive is complete, with `bytes` in its copy. */
void rl_copy_land(const struct rl_copy *copy, size_t bytes);

/* For the end of any call from which the program may learn that a freed receive is complete. */
void rl_land_orphans(void);

#pragma GCC visibility pop

#endif
