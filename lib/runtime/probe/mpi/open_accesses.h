/*
 * In strict mode, a window's accesses that no call has completed yet. MPI lets a put or a get
 * happen at any time up to that call. Shared memory does it at once, which hides a missing fence;
 * strict mode does it last.
 */
#ifndef RL_PROBE_MPI_OPEN_ACCESSES_H
#define RL_PROBE_MPI_OPEN_ACCESSES_H

#include "probe/mpi/requests.h"
#include "probe/mpi/windows.h"

#pragma GCC visibility push(hidden)

struct rl_transfer {
    void *buffer;
    int count;
    MPI_Datatype type;
    int target;
    MPI_Aint offset;
    int target_count;
    MPI_Datatype target_type;
};

enum {
    RL_MAX_OPERANDS = 3
};

struct rl_open_access {
    struct rl_window *window;
    enum rl_op_kind kind;
    uint32_t site;
    uint64_t id;
    bool reads;       /* it brings something back */
    bool is_withheld; /* MPI has yet to hear of it, and `transfer` has datatypes of its own */
    struct rl_transfer transfer;
    struct rl_buffer_use operands[RL_MAX_OPERANDS];
    struct rl_request *request; /* may be NULL */
    struct rl_open_access *earlier, *later;
};

/* Takes over an access from rl_probe_memory. */
void rl_list_access(struct rl_open_access *access);

int rl_issue(enum rl_op_kind kind, const struct rl_transfer *transfer, MPI_Win handle);

/*
 * The steps of a call that completes the accesses to `target`, or to RL_EVERY_TARGET. The first
 * comes before anything that tells other ranks, and the last once MPI has done so.
 */
void rl_complete_accesses(struct rl_window *window, int target, enum rl_ordering_kind how,
                          uint32_t site);
void rl_issue_withheld(struct rl_window *window, int target);
void rl_note_what_was_read(struct rl_window *window, int target);

/* The call at `site` completes an access by its request; or with 0, the request is given up. */
void rl_end_access_of(struct rl_request *request, uint32_t site);

#pragma GCC visibility pop

#endif
