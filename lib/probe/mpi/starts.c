/* Calls that start a message and return a request, and those that abandon one. */
#include "probe/mpi/requests.h"

#include <string.h>

/* Under --strict, ready sends are the only ones that may buffer. */
#define STARTER(name, buffer_type, kind, function, extra_flags, is_persistent)                \
    int MPI_##name(buffer_type buffer, int count, MPI_Datatype type, int peer, int tag,       \
                   MPI_Comm comm, MPI_Request *handle)                                        \
    {                                                                                         \
        const uint32_t site = SITE();                                                         \
        struct rl_group *group = rl_group_of(comm, site);                                     \
        struct rl_pending pending = rl_message(kind, group, peer, tag, count, type);          \
        pending.op.flags |= (extra_flags);                                                    \
        struct rl_request *request = rl_request_new(group, pending);                          \
        request->persistent = is_persistent;                                                  \
        if (rl_strict()) {                                                                    \
            request->watch = rl_watch_message(group, site, &pending.op, buffer, count, type); \
            request->watch->is_ready_send = (extra_flags) == RL_OP_MAY_BUFFER;                \
        }                                                                                     \
        struct rl_call call;                                                                  \
        rl_request_enter(&call, site, request);                                               \
        if (rl_strict() && strcmp(#name, "Isend") == 0)                                       \
            buffer = (buffer_type)rl_send_from_copy(request, buffer, type);                   \
        const int result = (function)(buffer, count, type, peer, tag, comm, handle);          \
        return rl_request_leave(&call, request, result, handle);                              \
    }
#define SENDER(name, function, flags, persistent) \
    STARTER(name, const void *, RL_OP_SEND, function, flags, persistent)
#define STANDARD_FLAGS (rl_strict() ? 0 : RL_OP_MAY_BUFFER)

SENDER(Isend, rl_strict() ? PMPI_Issend : PMPI_Isend, STANDARD_FLAGS, false)
SENDER(Issend, PMPI_Issend, 0, false)
SENDER(Irsend, PMPI_Irsend, RL_OP_MAY_BUFFER, false)
SENDER(Ibsend, PMPI_Ibsend, RL_OP_OPAQUE, false)
SENDER(Send_init, rl_strict() ? PMPI_Ssend_init : PMPI_Send_init, STANDARD_FLAGS, true)
SENDER(Ssend_init, PMPI_Ssend_init, 0, true)
SENDER(Rsend_init, PMPI_Rsend_init, RL_OP_MAY_BUFFER, true)
SENDER(Bsend_init, PMPI_Bsend_init, RL_OP_OPAQUE, true)
STARTER(Irecv, void *, RL_OP_RECV, PMPI_Irecv, 0, false)
STARTER(Recv_init, void *, RL_OP_RECV, PMPI_Recv_init, 0, true)

static int start(MPI_Request *handle)
{
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    if (request != NULL && request->persistent && !request->active) {
        request->pending = (struct rl_pending){.op = request->recipe};
        request->active = true;
        rl_start(&request->pending);
        if (request->watch != NULL)
            rl_watch_begin(request->watch, &request->pending.op, true);
    }
    const int result = PMPI_Start(handle);
    if (request != NULL) {
        request->handle = *handle; /* Open MPI swaps it if the last send is still going out */
        rl_request_file(request);
    }
    return result;
}

static int start_all(uint32_t site, int count, MPI_Request handles[])
{
    struct rl_call call;
    rl_enter(&call, site, RL_WAIT_NONE, NULL, 0);
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++)
        result = start(handles + i);
    rl_leave(&call, NULL, 0);
    return result;
}

int MPI_Start(MPI_Request *handle)
{
    return start_all(SITE(), 1, handle);
}

int MPI_Startall(int count, MPI_Request handles[])
{
    return start_all(SITE(), count, handles);
}

int MPI_Cancel(MPI_Request *handle)
{
    struct rl_call call;
    rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    if (request != NULL) {
        if (request->active)
            rl_reflag(&request->pending, request->pending.op.flags | RL_OP_OPAQUE);
        if (request->watch != NULL)
            request->watch->is_cancelled = true;
        if (request->copy != NULL)
            *handle = rl_orphan_copy(request);
        rl_request_file(request);
    }
    const int result = PMPI_Cancel(handle);
    rl_leave(&call, NULL, 0);
    return result;
}

int MPI_Request_free(MPI_Request *handle)
{
    struct rl_call call;
    rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    if (request != NULL) {
        /* Nothing will say what a freed receive took, so it stays listed as able to match. */
        if (request->active && request->pending.op.kind == RL_OP_RECV)
            rl_reflag(&request->pending, request->pending.op.flags | RL_OP_OPAQUE);
        else if (request->active)
            rl_finish(&request->pending);
        if (request->copy != NULL)
            *handle = rl_orphan_copy(request);
        rl_request_free(request);
    }
    const int result = PMPI_Request_free(handle);
    rl_leave(&call, NULL, 0);
    return result;
}
