/* MPI_Sendrecv and its in-place form: one call that waits for two operations. */
#include "probe/core/handles.h"
#include "probe/mpi/watch.h"

#include <stdlib.h>

struct half {
    void *buffer;
    int count;
    MPI_Datatype type;
    int peer;
    int tag;
};

enum {
    OUT,
    IN
};

static int start_half(const struct half *out, MPI_Comm comm, MPI_Request *request)
{
    return (rl_strict() ? PMPI_Issend : PMPI_Isend)(out->buffer, out->count, out->type, out->peer,
                                                    out->tag, comm, request);
}

/* `*copy` is for the caller to free. */
static int start_copied_half(const struct half *out, void **copy, MPI_Comm comm,
                             MPI_Request *request)
{
    int room = 0, used = 0;
    int result = PMPI_Pack_size(out->count, out->type, comm, &room);
    *copy = rl_probe_memory((size_t)room);
    if (result == MPI_SUCCESS)
        result = PMPI_Pack(out->buffer, out->count, out->type, *copy, room, &used, comm);
    if (result != MPI_SUCCESS)
        return result;
    return start_half(&(struct half){*copy, used, MPI_PACKED, out->peer, out->tag}, comm, request);
}

/*
 * The send half is a standard send, so strict mode makes it wait for its receiver too. This lets go
 * of the lock on order once that half is on its way.
 */
static int perform_in_halves(const struct half halves[2], bool in_place, struct rl_pending *receive,
                             const struct rl_group *group, MPI_Comm comm, MPI_Status *status)
{
    const struct half *in = &halves[IN];
    MPI_Request request;
    void *copy = NULL;
    int result = in_place ? start_copied_half(&halves[OUT], &copy, comm, &request)
                          : start_half(&halves[OUT], comm, &request);
    rl_unlock_order();
    if (result == MPI_SUCCESS) {
        const int from = rl_strict() && in->peer == MPI_ANY_SOURCE && in->count >= 0
                             ? rl_choose_source(receive, group, comm, RL_CHOOSE_TO_WAIT)
                             : in->peer;
        result = PMPI_Recv(in->buffer, in->count, in->type, from, in->tag, comm, status);
        if (result != MPI_SUCCESS && result != MPI_ERR_TRUNCATE) {
            PMPI_Request_free(&request);
            return result; /* the send may still need the copy */
        }
        PMPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    free(copy);
    return result;
}

static int perform(const struct half halves[2], bool in_place, MPI_Comm comm, MPI_Status *status)
{
    const struct half *out = &halves[OUT], *in = &halves[IN];
    if (in_place)
        return PMPI_Sendrecv_replace(in->buffer, in->count, in->type, out->peer, out->tag, in->peer,
                                     in->tag, comm, status);
    return PMPI_Sendrecv(out->buffer, out->count, out->type, out->peer, out->tag, in->buffer,
                         in->count, in->type, in->peer, in->tag, comm, status);
}

/* Two derived types may interleave without touching, so only plain arrays are judged. */
static bool overlap(const struct half halves[2], const struct rl_pending ops[2])
{
    for (int i = OUT; i <= IN; i++)
        if (ops[i].op.peer == RL_PEER_NONE || ops[i].op.bytes == 0 ||
            (uintptr_t)halves[i].buffer >= (uintptr_t)halves[1 - i].buffer + ops[1 - i].op.bytes)
            return false;
    return !rl_is_derived(halves[OUT].type) && !rl_is_derived(halves[IN].type);
}

static void make_watches(struct rl_watch *watches[2], uint32_t site, const struct half halves[2],
                         const struct rl_pending ops[2])
{
    for (int i = OUT; i <= IN; i++)
        watches[i] =
            rl_watch_message(site, &ops[i].op, halves[i].buffer, halves[i].count, halves[i].type);
    rl_watch_prepare(watches[OUT], &ops[OUT].op);
}

static void begin_watches(struct rl_watch *const watches[2], const struct rl_pending ops[2])
{
    for (int i = OUT; i <= IN; i++)
        rl_watch_begin(watches[i], &ops[i].op, false);
    rl_watch_free(watches[OUT]);
    rl_truncation = RL_TRUNCATION_CAN_WAIT;
}

static int exchange(uint32_t site, const struct half halves[2], bool in_place, MPI_Comm comm,
                    MPI_Status *status)
{
    struct rl_group *group = rl_group_of(comm, site);
    struct rl_pending ops[2];
    for (int i = OUT; i <= IN; i++)
        ops[i] = rl_message(i == OUT ? RL_OP_SEND : RL_OP_RECV, group, halves[i].peer,
                            halves[i].tag, halves[i].count, halves[i].type);
    if (rl_strict() && !in_place && overlap(halves, ops))
        rl_refuse(site, "invalid-argument",
                  "The incoming message could overwrite the outgoing one. Use two buffers, or "
                  "MPI_Sendrecv_replace.",
                  "MPI_Sendrecv is given the same memory to send from and to receive into");
    if (!rl_strict())
        ops[OUT].op.flags |= RL_OP_MAY_BUFFER;
    MPI_Status spare;
    if (status == MPI_STATUS_IGNORE)
        status = &spare;

    struct rl_call call;
    struct rl_watch *watches[2] = {NULL};
    if (rl_strict())
        make_watches(watches, site, halves, ops);
    struct rl_watch *watch = watches[IN];
    rl_lock_order();
    rl_enter(&call, site, RL_WAIT_ALL, ops, 2);
    if (watch != NULL)
        begin_watches(watches, ops);
    const int result = rl_strict() || rl_mpi_is_threaded
                           ? perform_in_halves(halves, in_place, &ops[IN], group, comm, status)
                           : perform(halves, in_place, comm, status);
    for (int i = OUT; i <= IN; i++)
        rl_settle(&ops[i], group, result, status);
    if (watch != NULL) {
        rl_watch_settle(watch, &ops[IN].op, result);
        rl_watch_end(watch, &ops[IN].op);
    }
    rl_leave(&call, ops, 2);
    if (watch != NULL) {
        rl_watch_leave(watch, &ops[IN].op);
        rl_end_truncation_wait();
    }
    return result;
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    const struct half halves[] = {
        {(void *)out, out_count, out_type, to, out_tag},
        {in, in_count, in_type, rl_plain_source(from), rl_plain_tag(in_tag)}};
    return exchange(SITE(), halves, false, comm, status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status)
{
    const struct half halves[] = {
        {buffer, count, type, to, out_tag},
        {buffer, count, type, rl_plain_source(from), rl_plain_tag(in_tag)}};
    return exchange(SITE(), halves, true, comm, status);
}
