/* Whose lock it is. The libraries' own order threads only by chance, and would hide races. */
#ifndef RL_PROBE_THREADS_CALLERS_H
#define RL_PROBE_THREADS_CALLERS_H

enum rl_lock_owner {
    RL_LOCK_OF_PROGRAM = 1, /* or of a library that ranklab knows nothing of */
    RL_LOCK_OF_TRANSPORT,   /* of UCX, libfabric or their probes, which call the program back */
    RL_LOCK_OF_RUNTIME,     /* of MPI, OpenMP or ranklab, whose true order is stated otherwise */
};

__attribute__((visibility("hidden"))) enum rl_lock_owner rl_lock_owner(const void *caller);

#endif
