/*
 * Between a checked program's wildcards (overlay/ranklab_wildcards.h) and MPI's own. This is part
 * of libranklab-core, since such a program must also run under plain mpirun.
 */
#ifndef RL_WILDCARDS_WILDCARDS_H
#define RL_WILDCARDS_WILDCARDS_H

#include "overlay/ranklab_wildcards.h"
#include "trace/recorder.h"

#include <mpi.h>

/* A prebuilt library may pass on a wildcard that checked code has given it. */
static inline int rl_plain_source(int source)
{
    return source == RANKLAB_WILDCARD ? MPI_ANY_SOURCE : source;
}

static inline int rl_plain_tag(int tag)
{
    return tag == RANKLAB_WILDCARD ? MPI_ANY_TAG : tag;
}

/* While a checked call is being handed on, where the program made it; else NULL. */
extern __thread const void *rl_checked_caller __attribute__((tls_model("initial-exec")));

/* For a wrapper, given its own caller. Beneath another call, that is a callback of the program's.
 */
static inline const void *rl_true_caller(const void *caller)
{
    return rl_checked_caller != NULL && rl_current_call() == NULL ? rl_checked_caller : caller;
}

#endif
