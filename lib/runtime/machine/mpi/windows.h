/*
 * A real window is locked for all from its making to its end, so that an access can be made at any
 * moment. The program's own epochs and locks exist only on the modelled machine.
 */
#ifndef RL_MACHINE_MPI_WINDOWS_H
#define RL_MACHINE_MPI_WINDOWS_H

#include "machine/mpi/layer.h"
#include "trace/record.h"

#pragma GCC visibility push(hidden)

enum {
    RL_EVERY_TARGET = -1
};

enum rl_lock_kind {
    RL_UNLOCKED,
    RL_LOCKED_UNCHECKED, /* with MPI_MODE_NOCHECK, so no message was needed */
    RL_LOCKED_SHARED,
    RL_LOCKED_EXCLUSIVE,
};

struct rl_modelled_window {
    MPI_Win real;
    struct rl_team *team;
    const void *opened; /* its memory, as given to rl_open_memory */
    bool is_shared;

    bool is_fenced;
    enum rl_lock_kind lock_of_all;
    enum rl_lock_kind locks[RL_MAX_RANKS];
    struct rl_epoch {
        bool is_open;
        int count;
        int peers[RL_MAX_RANKS];     /* in the world */
        struct rl_activity *signals; /* of an exposure: each origin's word that it is through */
    } access, exposure;

    struct rl_window_access *unfinished;
};

/* The first member of a record that is freed when the access is complete. */
struct rl_window_access {
    struct rl_activity activity;
    struct rl_modelled_window *window;
    int target;
    void (*on_completion)(struct rl_window_access *access); /* may be NULL */
    struct rl_window_access *next, **before;
};

int rl_window_of(MPI_Win win, struct rl_modelled_window **window);
int rl_raise_on(const struct rl_modelled_window *window, int error);

void rl_start_window_access(struct rl_window_access *access, uint64_t bytes_out,
                            uint64_t bytes_back);
void rl_flush_window(struct rl_modelled_window *window, int target);

/* Whether the program may reach this member now. */
bool rl_has_epoch(const struct rl_modelled_window *window, int target);

#pragma GCC visibility pop

#endif
