/* The operations behind request handles. */
#ifndef RL_PROBE_MPI_REQUESTS_H
#define RL_PROBE_MPI_REQUESTS_H

#include "probe/mpi/watch.h"

#pragma GCC visibility push(hidden)

struct rl_request {
    MPI_Request handle;
    struct rl_pending pending;
    struct rl_op recipe; /* what each start of a persistent request does */
    struct rl_group *group;
    struct rl_watch *watch; /* only under --strict */
    struct rl_copy *copy;   /* what MPI sends in place of the buffer, or NULL */
    uint32_t site;
    bool persistent;
    bool active;
    struct rl_request *next;
};

struct rl_request *rl_request_new(struct rl_group *group, struct rl_pending pending);
void rl_request_free(struct rl_request *request);

/*
 * Open MPI gives every send that finishes at once the same handle, so one handle may stand for
 * several requests. Taking one out while it is in use keeps them apart.
 */
void rl_request_file(struct rl_request *request);
struct rl_request *rl_request_take(MPI_Request handle);

/* The two halves of a call that starts an operation and returns its handle. */
void rl_request_enter(struct rl_call *call, uint32_t site, struct rl_request *request);
int rl_request_leave(struct rl_call *call, struct rl_request *request, int result,
                     const MPI_Request *handle);

/* Under --strict, the buffer that a standard send should hand to MPI. */
const void *rl_send_from_copy(struct rl_request *request, const void *buffer, MPI_Datatype type);

/* Leaves that send to finish by itself, and returns a new handle for `request` that is complete. */
MPI_Request rl_orphan_copy(struct rl_request *request);

#pragma GCC visibility pop

#endif
