/* What the probe knows about a window. */
#ifndef RL_PROBE_MPI_WINDOWS_H
#define RL_PROBE_MPI_WINDOWS_H

#include "probe/mpi/buffer_use.h"

#pragma GCC visibility push(hidden)

struct rl_extent {
    int64_t base;
    int64_t bytes;
    int64_t unit; /* 0 in a dynamic window */
};

/* Post-start-complete-wait, with one partner. */
enum rl_epoch_type {
    RL_ACCESS,   /* from a start to its complete */
    RL_EXPOSURE, /* from a post to its wait */
    RL_EPOCH_TYPES
};

struct rl_epoch {
    uint64_t number; /* of the latest; the partner's count of the other type keeps step */
    bool is_open;
};

struct rl_partner {
    struct rl_epoch epochs[RL_EPOCH_TYPES];
    struct rl_pending lock; /* of kind RL_OP_NONE unless this rank has locked it */
    /* In strict mode, since the last flush and the last unlock. */
    bool has_been_read;
    bool has_been_written;
};

struct rl_window {
    MPI_Win handle;
    struct rl_group *group;
    uint64_t channel;
    MPI_Comm comm; /* a private copy to synchronise on, in strict mode */
    bool fence_open;
    bool is_shared;
    _Atomic bool has_unseen_lock; /* it has taken a lock that is not followed */
    _Atomic int other_epochs;     /* locks held, and starts not completed */
    struct rl_partner *partners;  /* by rank */
    struct rl_pending lock_on_all;
    struct rl_open_access *first_open, *last_open;
    struct rl_window_memory *memory;
    struct rl_extent extents[]; /* by rank */
};

/* NULL for a handle that MPI itself will reject. */
struct rl_window *rl_window_of(MPI_Win handle, uint32_t site);

enum {
    RL_EVERY_TARGET = -1
};

/* window_memory.c */
const void *rl_base_of(MPI_Win handle);
void rl_note_window_allocation(MPI_Win handle, int ranks, size_t own_bytes);
void rl_expose_window(struct rl_window *window);
void rl_withdraw_window(struct rl_window *window);

#pragma GCC visibility pop

#endif
