/* What the MPI wrappers share. Each one records its call and hands it on through PMPI. */
#ifndef RL_PROBE_MPI_PROBE_H
#define RL_PROBE_MPI_PROBE_H

#include "probe/core/findings.h"
#include "wildcards/wildcards.h"

#include <mpi.h>
#include <pthread.h>

#pragma GCC visibility push(hidden)

/* In strict mode, once MPI has started. */
extern bool rl_mpi_checks_threads;
void rl_check_calling_thread(const char *name, uint32_t site);

static inline uint32_t rl_mpi_site(const char *name, const void *caller)
{
    const uint32_t site = rl_site(RL_API_MPI, name, rl_true_caller(caller));
    if (__builtin_expect(rl_mpi_checks_threads, false))
        rl_check_calling_thread(name, site);
    return site;
}

/* The wrapper's caller, whose thread must be one that may call MPI. */
#define SITE() rl_mpi_site(__func__, RL_CALLER())

/* Strips the brackets that keep a parameter list in one macro argument. */
#define UNWRAP(...) __VA_ARGS__

/* Defines the wrapper of a call that frees an object. */
#define DESTRUCTOR(name, handle_type, noun)                                      \
    int MPI_##name(handle_type *handle) /* NOLINT(bugprone-macro-parentheses) */ \
    {                                                                            \
        struct rl_call call;                                                     \
        rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);                          \
        const void *object = handle != NULL ? *handle : NULL;                    \
        rl_require_alive(object, noun, call.site);                               \
        const struct rl_ending ending = rl_releasing(object, noun);              \
        const int result = PMPI_##name(handle);                                  \
        if (result == MPI_SUCCESS)                                               \
            rl_released(ending, call.site);                                      \
        rl_leave(&call, NULL, 0);                                                \
        return result;                                                           \
    }

/* A communicator's processes in world terms. Requests and windows may outlive its handle. */
struct rl_group {
    uint64_t channel;
    uint64_t children; /* communicators and windows made from it so far */
    uint64_t turns;    /* collectives recorded on it so far */
    bool is_inter;     /* then `size` and `world` are the remote group's, and `members` both's */
    _Atomic bool is_in_doubt; /* a DOUBT about all its receives is on record */
    bool is_freed;            /* its handle may no longer be used */
    bool has_idup;            /* MPI_Comm_idup has been called on it */
    _Atomic int references;
    int rank;
    int size;
    struct rl_rank_set members;
    int world[]; /* by rank in the communicator */
};

/* From the end of MPI_Init to the end of MPI_Finalize. */
extern bool rl_mpi_running;
void rl_require_mpi_running(uint32_t site);

/* The program or a library of it, such as Fortran's bindings, calls MPI by its PMPI_ names. */
extern bool rl_mpi_is_bypassed;
void rl_look_for_bypass(void); /* before MPI has loaded its components */
void rl_join_late(void);       /* if even MPI_Init went past the probe */

/* Called by the thread that started MPI. */
void rl_threads_begin(void);

/* Threads may be in MPI at once. */
extern bool rl_mpi_is_threaded;
void rl_count_threads_before_mpi(void);
void rl_watch_blocked_threads(void);

/* Held while a message is numbered and given to MPI, so that threads do both in one order. */
extern pthread_mutex_t rl_order_lock;

static inline void rl_lock_order(void)
{
    if (rl_mpi_is_threaded)
        pthread_mutex_lock(&rl_order_lock);
}

static inline void rl_unlock_order(void)
{
    if (rl_mpi_is_threaded)
        pthread_mutex_unlock(&rl_order_lock);
}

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

/* In strict mode, the other arguments of this thread's latest message or reduction. */
extern __thread struct rl_named {
    uint32_t site;
    const void *buffer;
    int count;
    MPI_Datatype type;
    int tag;
    MPI_Op op;
} rl_named;

const char *rl_reduction_name(MPI_Op op);

void rl_require_attached_room(uint32_t site, const struct rl_op *send);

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

/* A handle that outlives the program's, which it may free as soon as a call returns. */
MPI_Datatype rl_keep_type(MPI_Datatype type);
void rl_release_type(MPI_Datatype type);

uint64_t rl_payload(int count, MPI_Datatype type);

/* A send, a receive or a probe. */
struct rl_pending rl_message(enum rl_op_kind kind, const struct rl_group *group, int peer, int tag,
                             int count, MPI_Datatype type);

/* Corrects an operation to what its call returned. */
void rl_settle(struct rl_pending *pending, const struct rl_group *group, int result,
               const MPI_Status *status);

/* What a wildcard does while no message has come. */
enum rl_choice {
    RL_CHOOSE_TO_WAIT, /* waits for one */
    RL_CHOOSE_TO_POST, /* lets the others send what they can, and then stays a wildcard */
    RL_CHOOSE_TO_POLL, /* gets MPI_UNDEFINED for its source */
};

/* The source that strict mode puts in place of MPI_ANY_SOURCE. */
int rl_choose_source(struct rl_pending *receive, const struct rl_group *group, MPI_Comm comm,
                     enum rl_choice choice);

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
    const struct rl_exchange *exchange; /* NULL if it moves none of the program's data */
    struct rl_watch *watch;             /* may be NULL */
};

/* Declares `collective` for a call that manages objects and moves none of the program's data. */
#define MANAGING(group_of_call)                                                           \
    struct rl_collective collective = {                                                   \
        .name = __func__, .site = SITE(), .flags = RL_OP_NO_DATA, .root = MPI_PROC_NULL}; \
    collective.group = (group_of_call)

struct rl_pending rl_collective_op(const struct rl_collective *collective, uint64_t channel);

/* In strict mode, returns only when all of `comm` has made the same call. */
void rl_collective_enter(struct rl_collective *collective, MPI_Comm comm, uint64_t channel);
int rl_collective_leave(struct rl_collective *collective, int result);

/* An object that the program should give to the call named `release`. */
void rl_acquired(const void *handle, uint32_t site, const char *noun, const char *release);

/* The same for an object that MPI may give out several times over, each to be freed. */
void rl_acquired_reference(const void *handle, uint32_t site, const char *noun,
                           const char *release);
void rl_released_reference(const void *handle);

/* Any object that MPI has just given out. */
void rl_made(const void *handle);

/* Before and after the call at `site` that frees an object, whose callbacks may still use it. */
struct rl_ending {
    void *object;
    uint64_t generation;
};
struct rl_ending rl_releasing(const void *handle, const char *noun);
void rl_released(struct rl_ending ending, uint32_t site);

/* Stops this rank at `site`, or with 0 at its stack, if that has happened to the handle. */
void rl_require_alive(const void *handle, const char *noun, uint32_t site);

void rl_report_leaks(void);
void rl_report_leaked_requests(void);

/* MPI tells its error handler only that some message was too long. The wrapper records which. */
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
