/* The operations behind request handles. */
#ifndef RL_PROBE_MPI_REQUESTS_H
#define RL_PROBE_MPI_REQUESTS_H

#include "probe/mpi/watch.h"

#pragma GCC visibility push(hidden)

struct rl_arguments {
    void *buffer;
    int count;
    MPI_Datatype type;
    int peer;
    int tag;
    MPI_Comm comm;
};

struct rl_request {
    MPI_Request handle;     /* the program's */
    MPI_Request substitute; /* what MPI is asked about in its place, or NULL */
    struct rl_pending pending;
    struct rl_op recipe; /* what each start of a persistent request does */
    struct rl_group *group;
    struct rl_watch *watch;        /* only in strict mode */
    struct rl_copy *copy;          /* what MPI uses in place of the buffer, or NULL */
    struct rl_arguments arguments; /* only if it has substitutes */
    struct rl_open_access *access; /* of a window, in strict mode, until that is complete */
    bool has_substitutes;
    bool has_own_handle; /* from the pool that only MPI's messages draw on, and not shared */
    struct rl_ending ending;
    uint32_t site;
    bool persistent;
    bool active;
    bool is_known_done; /* from MPI_Request_get_status: its FINISH is on record, but it is active */
    bool has_just_ended; /* in the wait or the test that has it now */
    struct rl_request *next;
};

static inline MPI_Request rl_live_handle(const struct rl_request *request)
{
    return request->substitute != NULL ? request->substitute : request->handle;
}

struct rl_request *rl_request_new(struct rl_group *group, struct rl_pending pending);
void rl_request_free(struct rl_request *request);

/*
 * Open MPI gives every send that finishes at once the same handle, so one handle may stand for
 * several requests. Taking one out while it is in use keeps them apart.
 */
void rl_request_file(struct rl_request *request);
struct rl_request *rl_request_take(MPI_Request handle);

/* The call that started any request on this channel that is still active, or 0. */
uint32_t rl_active_request_on(uint64_t channel);

__attribute__((cold, noreturn)) void rl_refuse_null_request(uint32_t site);

/* The two halves of a call that starts an operation and returns its handle. */
void rl_request_enter(struct rl_call *call, uint32_t site, struct rl_request *request);
int rl_request_leave(struct rl_call *call, struct rl_request *request, int result,
                     const MPI_Request *handle);

/* Starts a standard send or a receive as strict mode does. */
int rl_start_strictly(struct rl_request *request, const struct rl_arguments *arguments,
                      MPI_Request *made);

/* If it works on a copy, the operation is left to finish by itself. */
void rl_let_go(struct rl_request *request);

/* The operation is complete. */
void rl_end_copy(struct rl_request *request);

#pragma GCC visibility pop

#endif
