/* MPI_Sendrecv and its in-place form: one call that waits for two operations. */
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

/* The send half is a standard send, so --strict makes it wait for its receiver too. */
static int exchange_strictly(const struct half halves[2], MPI_Comm comm, MPI_Status *status)
{
    const struct half *out = &halves[OUT], *in = &halves[IN];
    MPI_Request request;
    int result =
        PMPI_Issend(out->buffer, out->count, out->type, out->peer, out->tag, comm, &request);
    if (result != MPI_SUCCESS)
        return result;
    result = PMPI_Recv(in->buffer, in->count, in->type, in->peer, in->tag, comm, status);
    if (result != MPI_SUCCESS) {
        PMPI_Request_free(&request);
        return result;
    }
    return PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int replace_strictly(const struct half halves[2], MPI_Comm comm, MPI_Status *status)
{
    const struct half *out = &halves[OUT];
    int room = 0, used = 0;
    int result = PMPI_Pack_size(out->count, out->type, comm, &room);
    void *copy = malloc((size_t)room + 1);
    if (result == MPI_SUCCESS)
        result = PMPI_Pack(out->buffer, out->count, out->type, copy, room, &used, comm);
    if (result == MPI_SUCCESS)
        result = exchange_strictly(
            (struct half[]){{copy, used, MPI_PACKED, out->peer, out->tag}, halves[IN]}, comm,
            status);
    free(copy);
    return result;
}

static int perform(const struct half halves[2], bool in_place, MPI_Comm comm, MPI_Status *status)
{
    const struct half *out = &halves[OUT], *in = &halves[IN];
    if (rl_strict())
        return (in_place ? replace_strictly : exchange_strictly)(halves, comm, status);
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

/* Returns the watch on the incoming half. */
static struct rl_watch *watch_halves(struct rl_group *group, const struct half halves[2],
                                     const struct rl_pending ops[2])
{
    struct rl_watch *watch = NULL;
    for (int i = OUT; i <= IN; i++) {
        rl_watch_free(watch);
        watch = rl_watch_message(group, ops[i].op.site, &ops[i].op, halves[i].buffer,
                                 halves[i].count, halves[i].type);
        rl_watch_begin(watch, &ops[i].op, false);
    }
    rl_truncation = RL_TRUNCATION_CAN_WAIT;
    return watch;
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
    rl_enter(&call, site, RL_WAIT_ALL, ops, 2);
    struct rl_watch *watch = rl_strict() ? watch_halves(group, halves, ops) : NULL;
    const int result = perform(halves, in_place, comm, status);
    for (int i = OUT; i <= IN; i++)
        rl_settle(&ops[i], group, result, status);
    if (watch != NULL) {
        watch->outcome = ops[IN].op;
        rl_watch_end(watch);
        rl_watch_free(watch);
        rl_end_truncation_wait();
    }
    rl_leave(&call, ops, 2);
    return result;
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    const struct half halves[] = {{(void *)out, out_count, out_type, to, out_tag},
                                  {in, in_count, in_type, from, in_tag}};
    return exchange(SITE(), halves, false, comm, status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status)
{
    const struct half halves[] = {{buffer, count, type, to, out_tag},
                                  {buffer, count, type, from, in_tag}};
    return exchange(SITE(), halves, true, comm, status);
}
