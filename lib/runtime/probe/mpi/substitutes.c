/*
 * What strict mode hands to MPI for a started standard send or receive. A persistent request is
 * fixed to its buffer and source, so it stays idle and each start makes a plain request as its
 * substitute.
 */
#include "probe/mpi/copies.h"
#include "probe/mpi/requests.h"

static int start_send(struct rl_request *request, const struct rl_arguments *a, MPI_Request *made)
{
    const struct rl_op *op = &request->pending.op;
    if (op->peer >= 0 && a->count >= 0 && a->buffer != MPI_IN_PLACE)
        request->copy = rl_copy_new(op->bytes);
    struct rl_copy *copy = request->copy;
    if (copy == NULL)
        return PMPI_Issend(a->buffer, a->count, a->type, a->peer, a->tag, a->comm, made);
    int used = 0;
    const int result =
        PMPI_Pack(a->buffer, a->count, a->type, copy->bytes, (int)copy->size, &used, a->comm);
    if (result != MPI_SUCCESS)
        return result;
    return PMPI_Issend(copy->bytes, used, MPI_PACKED, a->peer, a->tag, a->comm, made);
}

int rl_start_strictly(struct rl_request *request, const struct rl_arguments *a, MPI_Request *made)
{
    if (request->pending.op.kind == RL_OP_SEND)
        return start_send(request, a, made);
    const int from =
        a->peer == MPI_ANY_SOURCE && a->count >= 0
            ? rl_choose_source(&request->pending, request->group, a->comm, RL_CHOOSE_TO_POST)
            : a->peer;
    return PMPI_Irecv(a->buffer, a->count, a->type, from, a->tag, a->comm, made);
}

/*
 * A wait for a cancelled send must return, but Open MPI withdraws no send, and strict mode has made
 * this one wait for its receiver. So it carries on alone, and a finished request takes its place.
 */
void rl_let_go(struct rl_request *request)
{
    if (request->copy == NULL || request->copy->orphan != NULL)
        return;
    request->copy->orphan = rl_live_handle(request);
    PMPI_Isend(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request->substitute);
}

void rl_end_copy(struct rl_request *request)
{
    rl_copy_release(request->copy);
    request->copy = NULL;
}
