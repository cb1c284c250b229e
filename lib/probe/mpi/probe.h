/* What the MPI wrappers share. Each one records its call and hands it on through PMPI. */
#ifndef RL_PROBE_MPI_PROBE_H
#define RL_PROBE_MPI_PROBE_H

#include "probe/core/complaints.h"

#include <mpi.h>

#pragma GCC visibility push(hidden)

/* The wrapper's caller. */
#define SITE() rl_site(RL_API_MPI, __func__, RL_CALLER())

/* Strips the brackets that keep a parameter list in one macro argument. */
#define UNWRAP(...) __VA_ARGS__

/* Defines the wrapper of a call that frees an object. */
#define RELEASER(name, handle_type)                                              \
    int MPI_##name(handle_type *handle) /* NOLINT(bugprone-macro-parentheses) */ \
    {                                                                            \
        struct rl_call call;                                                     \
        rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);                          \
        if (handle != NULL)                                                      \
            rl_released(*handle);                                                \
        const int result = PMPI_##name(handle);                                  \
        rl_leave(&call, NULL, 0);                                                \
        return result;                                                           \
    }

/* A communicator's processes in world terms. Requests and windows may outlive its handle. */
struct rl_group {
    uint64_t channel;
    uint64_t children; /* communicators and windows made from it so far */
    uint64_t turns;    /* collectives announced on it so far */
    bool is_inter;     /* then `size` and `world` are the remote group's, and `members` both's */
    bool lost_count;   /* it is no longer known which message a receive takes */
    _Atomic int references;
    int rank;
    int size;
    struct rl_rank_set members;
    int world[]; /* by rank in the communicator */
};

/* From the end of MPI_Init to the end of MPI_Finalize. */
extern bool rl_mpi_running;
void rl_require_mpi_running(uint32_t site);

/* Fortran's bindings are loaded, and calls through them bypass the wrappers. */
extern bool rl_mpi_has_fortran;

/* Called by the thread that started MPI. */
void rl_threads_begin(void);

/* Set under --strict if no other thread may call MPI. rl_group_of then holds them to that. */
extern bool rl_mpi_is_funneled;
void rl_require_main_thread(uint32_t site);

void rl_groups_begin(void);

/* Never NULL: an invalid handle gives an empty group, and MPI then rejects the call itself. */
struct rl_group *rl_group_of(MPI_Comm comm, uint32_t site);

/* A channel for something that all of `parent` has just made together. */
uint64_t rl_child_channel(struct rl_group *parent);
void rl_adopt_comm(MPI_Comm comm, uint64_t channel);

/* For a communicator with no parent that all its members share. */
void rl_adopt_by_members(MPI_Comm comm);

struct rl_group *rl_group_keep(struct rl_group *group);
void rl_group_release(struct rl_group *group);

/* The latest peer that this thread named and that may not exist, for the error handler to quote. */
extern __thread int rl_named_peer __attribute__((tls_model("initial-exec")));

/* Under --strict, the other arguments of this thread's latest message or reduction. */
extern __thread struct rl_named {
    uint32_t site;
    const void *buffer;
    int count;
    MPI_Datatype type;
    int tag;
    MPI_Op op;
} rl_named;

const char *rl_reduction_name(MPI_Op op);

static inline int rl_world_rank(const struct rl_group *group, int rank)
{
    if (rank >= 0 && rank < group->size)
        return group->world[rank];
    if (rank == MPI_ANY_SOURCE)
        return RL_PEER_ANY;
    if (rank != MPI_PROC_NULL)
        rl_named_peer = rank;
    return RL_PEER_NONE;
}

bool rl_is_derived(MPI_Datatype type);
uint64_t rl_payload(int count, MPI_Datatype type);

/* A send, a receive or a probe. */
struct rl_pending rl_message(enum rl_op_kind kind, const struct rl_group *group, int peer, int tag,
                             int count, MPI_Datatype type);

/* Corrects an operation to what its call returned. */
void rl_settle(struct rl_pending *pending, const struct rl_group *group, int result,
               const MPI_Status *status);

/* The source that --strict puts in place of MPI_ANY_SOURCE. It waits until there is one. */
int rl_choose_source(const struct rl_group *group, int tag, MPI_Comm comm);

struct rl_exchange;

/* A blocking collective call, from its entry to its return. */
struct rl_collective {
    struct rl_call call;
    struct rl_pending pending;
    struct rl_group *group;
    const char *name;
    uint32_t site;
    uint32_t flags;
    int root; /* in the communicator, or MPI_PROC_NULL */
    uint64_t bytes;
    uint64_t turn;                      /* 0 unless it was announced */
    const struct rl_exchange *exchange; /* NULL if it moves none of the program's data */
};

/* Declares `collective` for a call that manages objects and moves none of the program's data. */
#define MANAGING(group_of_call)                                                           \
    struct rl_collective collective = {                                                   \
        .name = __func__, .site = SITE(), .flags = RL_OP_NO_DATA, .root = MPI_PROC_NULL}; \
    collective.group = (group_of_call)

struct rl_pending rl_collective_op(const struct rl_collective *collective, uint64_t channel);

/* Under --strict, returns only when all of `comm` has made the same call. */
void rl_collective_enter(struct rl_collective *collective, MPI_Comm comm, uint64_t channel);
int rl_collective_leave(struct rl_collective *collective, int result);

/* An object that the program should give to the call named `release`. */
void rl_acquired(const void *handle, uint32_t site, const char *noun, const char *release);
void rl_released(const void *handle);
void rl_report_leaks(void);
void rl_report_leaked_requests(void);

/* MPI tells its error handler only that some message was too long. The wrapper can tell which. */
extern __thread enum rl_truncation {
    RL_TRUNCATION_AT_ONCE,
    RL_TRUNCATION_CAN_WAIT, /* set by the wrapper, which then calls rl_end_truncation_wait */
    RL_TRUNCATION_HELD,
} rl_truncation;
void rl_end_truncation_wait(void);

/* While held operations are issued, an error from MPI belongs to the line that made them. */
extern __thread uint32_t rl_blamed_site;

void rl_errors_begin(void);
void rl_errors_watch_window(MPI_Win window);

#pragma GCC visibility pop

#endif
