/* Calls that start a message and return a request, and those that abandon one. */
#include "probe/mpi/copies.h"
#include "probe/mpi/requests.h"

/* How a call starts its message. In strict mode, ready sends are the only ones that may buffer. */
enum mode {
    STANDARD,
    SYNCHRONOUS,
    READY,
    BUFFERED,
    RECEIVE
};

static struct rl_request *begin(struct rl_call *call, uint32_t site, enum mode mode,
                                bool persistent, const struct rl_arguments *a)
{
    struct rl_group *group = rl_group_of(a->comm, site);
    struct rl_pending pending = rl_message(mode == RECEIVE ? RL_OP_RECV : RL_OP_SEND, group,
                                           a->peer, a->tag, a->count, a->type);
    if (mode == READY || (mode == STANDARD && !rl_strict()))
        pending.op.flags |= RL_OP_MAY_BUFFER;
    if (mode == SYNCHRONOUS)
        pending.op.flags |= RL_OP_SYNCHRONOUS;
    if (mode == BUFFERED)
        pending.op.flags |= RL_OP_OPAQUE;
    struct rl_request *request = rl_request_new(group, pending);
    request->persistent = persistent;
    if (rl_strict()) {
        request->watch = rl_watch_message(site, &pending.op, a->buffer, a->count, a->type);
        request->watch->is_ready_send = mode == READY;
        if (persistent)
            rl_buffer_use_outlive_type(mode == RECEIVE ? &request->watch->filled
                                                       : &request->watch->read);
        if (mode == BUFFERED && !persistent)
            rl_require_attached_room(site, &pending.op);
        request->has_own_handle =
            !persistent && mode != READY && mode != BUFFERED && pending.op.peer != RL_PEER_NONE;
    }
    rl_lock_order();
    rl_request_enter(call, site, request);
    return request;
}

static bool is_altered(enum mode mode)
{
    return rl_strict() && (mode == STANDARD || mode == RECEIVE);
}

static void allow_substitutes(struct rl_request *request, const struct rl_arguments *arguments)
{
    /* These could wait for the idle request, or cancel it, without the probe's knowing. */
    if (rl_mpi_is_bypassed || (rl_mpi_is_threaded && request->recipe.kind == RL_OP_RECV))
        return;
    request->has_substitutes = true;
    request->arguments = *arguments;
    request->arguments.type = rl_keep_type(arguments->type);
}

#define STARTER(name, buffer_type, mode, function, persistent)                             \
    int MPI_##name(buffer_type buffer, int count, MPI_Datatype type, int peer, int tag,    \
                   MPI_Comm comm, MPI_Request *handle)                                     \
    {                                                                                      \
        if ((mode) == RECEIVE) {                                                           \
            peer = rl_plain_source(peer);                                                  \
            tag = rl_plain_tag(tag);                                                       \
        }                                                                                  \
        const struct rl_arguments all = {(void *)buffer, count, type, peer, tag, comm};    \
        struct rl_call call;                                                               \
        if (handle == NULL)                                                                \
            rl_refuse_null_request(SITE());                                                \
        struct rl_request *request = begin(&call, SITE(), mode, persistent, &all);         \
        const int result = is_altered(mode) && !(persistent)                               \
                               ? rl_start_strictly(request, &all, handle)                  \
                               : (function)(buffer, count, type, peer, tag, comm, handle); \
        rl_unlock_order();                                                                 \
        if ((persistent) && is_altered(mode) && result == MPI_SUCCESS)                     \
            allow_substitutes(request, &all);                                              \
        return rl_request_leave(&call, request, result, handle);                           \
    }

STARTER(Isend, const void *, STANDARD, PMPI_Isend, false)
STARTER(Issend, const void *, SYNCHRONOUS, PMPI_Issend, false)
STARTER(Irsend, const void *, READY, PMPI_Irsend, false)
STARTER(Ibsend, const void *, BUFFERED, PMPI_Ibsend, false)
STARTER(Irecv, void *, RECEIVE, PMPI_Irecv, false)
STARTER(Send_init, const void *, STANDARD, rl_strict() ? PMPI_Ssend_init : PMPI_Send_init, true)
STARTER(Ssend_init, const void *, SYNCHRONOUS, PMPI_Ssend_init, true)
STARTER(Rsend_init, const void *, READY, PMPI_Rsend_init, true)
STARTER(Bsend_init, const void *, BUFFERED, PMPI_Bsend_init, true)
STARTER(Recv_init, void *, RECEIVE, PMPI_Recv_init, true)

static int restart(struct rl_request *request, MPI_Request *handle)
{
    request->pending = (struct rl_pending){.op = request->recipe};
    request->active = true;
    if (request->watch != NULL)
        rl_watch_prepare(request->watch, &request->pending.op);
    rl_start(&request->pending);
    if (request->watch != NULL)
        rl_watch_begin(request->watch, &request->pending.op, true);
    if (request->has_substitutes && !request->group->is_freed)
        return rl_start_strictly(request, &request->arguments, &request->substitute);
    return PMPI_Start(handle);
}

static int start(uint32_t site, MPI_Request *handle)
{
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    if (request == NULL)
        return PMPI_Start(handle);
    if (request->active && rl_strict() && !rl_mpi_is_bypassed)
        rl_reportf((struct rl_report){.kind = "call-order",
                                      .advice = "Only a persistent request can be started, and "
                                                "each start needs a wait before the next.",
                                      .site = site,
                                      .other_site = request->site,
                                      .other_note = "makes the request"},
                   "this starts a request that is still active");
    rl_lock_order();
    const int result = request->active ? PMPI_Start(handle) : restart(request, handle);
    rl_unlock_order();
    rl_made(*handle);
    request->handle = *handle; /* Open MPI swaps it if the last send is still going out */
    rl_request_file(request);
    return result;
}

static int start_all(uint32_t site, int count, MPI_Request handles[])
{
    struct rl_call call;
    rl_enter(&call, site, RL_WAIT_NONE, NULL, 0);
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++)
        result = start(site, handles + i);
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

static void note_cancel(struct rl_request *request)
{
    rl_reflag(&request->pending, request->pending.op.flags | RL_OP_OPAQUE | RL_OP_CANCELLED);
    if (request->watch == NULL)
        return;
    rl_drop_buffer(&request->watch->filled.held);
    if (request->pending.op.kind == RL_OP_SEND)
        rl_let_go(request);
    else if (request->pending.op.kind == RL_OP_RECV)
        rl_note_doubt(request->pending.op.channel, request->pending.op.id);
}

int MPI_Cancel(MPI_Request *handle)
{
    struct rl_call call;
    rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    if (request == NULL && rl_mpi_is_threaded)
        rl_raise_flags(RL_STATE_UNMODELLED); /* another thread's wait has it, and will now end */
    if (request != NULL && request->active)
        note_cancel(request);
    const int result =
        PMPI_Cancel(request != NULL && request->substitute != NULL ? &request->substitute : handle);
    if (request != NULL)
        rl_request_file(request);
    rl_leave(&call, NULL, 0);
    return result;
}

/* Returns whether MPI must still be given the program's handle to free. */
static bool abandon(struct rl_request *request)
{
    /* Nothing will say what a freed receive took, so it stays listed as able to match. */
    if (request->pending.op.kind == RL_OP_RECV)
        rl_reflag(&request->pending, request->pending.op.flags | RL_OP_OPAQUE);
    else if (!request->is_known_done)
        rl_finish(&request->pending);
    rl_let_go(request);
    if (request->substitute != NULL)
        PMPI_Request_free(&request->substitute);
    return request->persistent || request->copy == NULL;
}

int MPI_Request_free(MPI_Request *handle)
{
    struct rl_call call;
    rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);
    struct rl_request *request = handle != NULL ? rl_request_take(*handle) : NULL;
    int result = MPI_SUCCESS;
    if (request == NULL && handle != NULL)
        rl_require_alive(*handle, "request", call.site);
    if (request != NULL && request->active && !abandon(request))
        *handle = MPI_REQUEST_NULL;
    else
        result = PMPI_Request_free(handle);
    if (request != NULL)
        rl_request_free(request);
    rl_leave(&call, NULL, 0);
    return result;
}
