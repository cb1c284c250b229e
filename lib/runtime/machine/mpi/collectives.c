/* Who gives what to whom in each collective. A share is copied as it is given, so in place is easy.
 */
#include "machine/mpi/exchange.h"

#pragma GCC diagnostic ignored "-Wunused-parameter" /* `comm` and `root` have been used already */

#define SIZE (exchange->team->size)
#define RANK (exchange->team->rank)
#define SENT const void *sent, int sent_count, MPI_Datatype sent_type
#define RECEIVED void *received, int count, MPI_Datatype type
#define RECEIVED_V void *received, const int counts[], const int places[], MPI_Datatype type
#define SENT_V \
    const void *sent, const int sent_counts[], const int sent_places[], MPI_Datatype sent_type
#define REDUCED const void *sent, void *received, int count, MPI_Datatype type, MPI_Op op

static struct rl_buffer block(const void *address, int peer, int count, MPI_Datatype type)
{
    return rl_part_of(address, (MPI_Aint)peer * count, count, type);
}

static struct rl_buffer all_of(const void *address, int count, MPI_Datatype type)
{
    return rl_part_of(address, 0, count, type);
}

static void give_to(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int peer)
{
    rl_give(exchange, buffer, peer, peer, 0);
}

/* After its arguments have been judged. */
static void time_by(struct rl_modelled_exchange *exchange, struct rl_buffer buffer)
{
    if (exchange->error == MPI_SUCCESS)
        exchange->timing.bytes = rl_bytes_of(buffer);
}

COLLECTIVE(Barrier, Ibarrier, RL_SIM_BARRIER, 0, (MPI_Comm comm), (comm))
{
}

COLLECTIVE(Bcast, Ibcast, RL_SIM_BROADCAST, root, (RECEIVED, int root, MPI_Comm comm),
           (received, count, type, root, comm))
{
    const struct rl_buffer buffer = all_of(received, count, type);
    if (RANK == root) {
        rl_give(exchange, buffer, 0, root - 1, 0);
        rl_give(exchange, buffer, root + 1, SIZE - 1, 0);
    } else {
        rl_take(exchange, buffer, root, 0);
    }
    time_by(exchange, buffer);
}

/* Gives its vector to those from `first` to `last`, and combines those of the first `sources`. */
static void reduce(struct rl_modelled_exchange *exchange, REDUCED, int first, int last, int sources)
{
    const struct rl_buffer result = all_of(received, count, type);
    const bool is_in_place =
        sent == MPI_IN_PLACE && (sources > 0 || exchange->timing.kind != RL_SIM_REDUCE);
    rl_combine(exchange, result, op);
    rl_give(exchange, is_in_place ? result : all_of(sent, count, type), first, last, 0);
    for (int peer = 0; peer < sources; peer++)
        rl_take(exchange, result, peer, 0);
}

COLLECTIVE(Reduce, Ireduce, RL_SIM_REDUCE, root, (REDUCED, int root, MPI_Comm comm),
           (sent, received, count, type, op, root, comm))
{
    reduce(exchange, sent, received, count, type, op, root, root, RANK == root ? SIZE : 0);
}

COLLECTIVE(Allreduce, Iallreduce, RL_SIM_ALLREDUCE, 0, (REDUCED, MPI_Comm comm),
           (sent, received, count, type, op, comm))
{
    reduce(exchange, sent, received, count, type, op, 0, 0, RANK == 0 ? SIZE : 0);
    rl_pass_on(exchange, all_of(received, count, type));
}

COLLECTIVE(Scan, Iscan, RL_SIM_SCAN, 0, (REDUCED, MPI_Comm comm),
           (sent, received, count, type, op, comm))
{
    reduce(exchange, sent, received, count, type, op, RANK, SIZE - 1, RANK + 1);
}

COLLECTIVE(Exscan, Iexscan, RL_SIM_SCAN, 0, (REDUCED, MPI_Comm comm),
           (sent, received, count, type, op, comm))
{
    reduce(exchange, sent, received, count, type, op, RANK + 1, SIZE - 1, RANK);
}

COLLECTIVE(Reduce_scatter, Ireduce_scatter, RL_SIM_REDUCE_SCATTER, 0,
           (const void *sent, void *received, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (sent, received, counts, type, op, comm))
{
    const struct rl_buffer result = all_of(received, counts[RANK], type);
    rl_combine(exchange, result, op);
    MPI_Aint place = 0;
    for (int peer = 0; peer < SIZE && exchange->error == MPI_SUCCESS; place += counts[peer++]) {
        const struct rl_buffer share =
            rl_part_of(sent != MPI_IN_PLACE ? sent : received, place, counts[peer], type);
        give_to(exchange, share, peer);
        rl_take(exchange, result, peer, 0);
        exchange->blocks[peer] = rl_bytes_of(share);
    }
    exchange->timing.blocks = exchange->blocks;
}

COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, RL_SIM_REDUCE_SCATTER, 0,
           (REDUCED, MPI_Comm comm), (sent, received, count, type, op, comm))
{
    int counts[RL_MAX_RANKS];
    for (int peer = 0; peer < RL_MAX_RANKS; peer++)
        counts[peer] = count;
    describe_Reduce_scatter(exchange, sent, received, counts, type, op, comm);
}

COLLECTIVE(Gather, Igather, RL_SIM_GATHER, root, (SENT, RECEIVED, int root, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, root, comm))
{
    const struct rl_buffer own = sent == MPI_IN_PLACE && RANK == root
                                     ? block(received, root, count, type)
                                     : all_of(sent, sent_count, sent_type);
    give_to(exchange, own, root);
    for (int peer = 0; peer < SIZE && RANK == root; peer++)
        rl_take(exchange, block(received, peer, count, type), peer, 0);
    time_by(exchange, own);
}

COLLECTIVE(Gatherv, Igatherv, RL_SIM_EXCHANGE, root, (SENT, RECEIVED_V, int root, MPI_Comm comm),
           (sent, sent_count, sent_type, received, counts, places, type, root, comm))
{
    const bool is_in_place = sent == MPI_IN_PLACE && RANK == root;
    if (!is_in_place)
        give_to(exchange, all_of(sent, sent_count, sent_type), root);
    for (int peer = 0; peer < SIZE && RANK == root; peer++)
        if (peer != root || !is_in_place)
            rl_take(exchange, rl_part_of(received, places[peer], counts[peer], type), peer, 0);
}

COLLECTIVE(Scatter, Iscatter, RL_SIM_SCATTER, root, (SENT, RECEIVED, int root, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, root, comm))
{
    const bool is_in_place = received == MPI_IN_PLACE && RANK == root;
    for (int peer = 0; peer < SIZE && RANK == root; peer++)
        if (peer != root || !is_in_place)
            give_to(exchange, block(sent, peer, sent_count, sent_type), peer);
    if (!is_in_place)
        rl_take(exchange, all_of(received, count, type), root, 0);
    time_by(exchange,
            RANK == root ? all_of(sent, sent_count, sent_type) : all_of(received, count, type));
}

COLLECTIVE(Scatterv, Iscatterv, RL_SIM_EXCHANGE, root, (SENT_V, RECEIVED, int root, MPI_Comm comm),
           (sent, sent_counts, sent_places, sent_type, received, count, type, root, comm))
{
    const bool is_in_place = received == MPI_IN_PLACE && RANK == root;
    for (int peer = 0; peer < SIZE && RANK == root; peer++)
        if (peer != root || !is_in_place)
            give_to(exchange, rl_part_of(sent, sent_places[peer], sent_counts[peer], sent_type),
                    peer);
    if (!is_in_place)
        rl_take(exchange, all_of(received, count, type), root, 0);
}

COLLECTIVE(Allgather, Iallgather, RL_SIM_ALLGATHER, 0, (SENT, RECEIVED, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, comm))
{
    give_to(exchange,
            sent == MPI_IN_PLACE ? block(received, RANK, count, type)
                                 : all_of(sent, sent_count, sent_type),
            0);
    for (int peer = 0; peer < SIZE && RANK == 0; peer++)
        rl_take(exchange, block(received, peer, count, type), peer, 0);
    rl_pass_on(exchange, all_of(received, count * SIZE, type));
    time_by(exchange, all_of(received, count, type));
}

COLLECTIVE(Allgatherv, Iallgatherv, RL_SIM_ALLGATHER, 0, (SENT, RECEIVED_V, MPI_Comm comm),
           (sent, sent_count, sent_type, received, counts, places, type, comm))
{
    MPI_Datatype whole;
    if ((exchange->error = PMPI_Type_indexed(SIZE, counts, places, type, &whole)) != MPI_SUCCESS)
        return;
    give_to(exchange,
            sent == MPI_IN_PLACE ? rl_part_of(received, places[RANK], counts[RANK], type)
                                 : all_of(sent, sent_count, sent_type),
            0);
    for (int peer = 0; peer < SIZE; peer++) {
        const struct rl_buffer share = rl_part_of(received, places[peer], counts[peer], type);
        if (RANK == 0)
            rl_take(exchange, share, peer, 0);
        exchange->blocks[peer] = rl_bytes_of(share);
    }
    exchange->timing.blocks = exchange->blocks;
    PMPI_Type_commit(&whole);
    rl_pass_on(exchange, all_of(received, 1, whole));
    PMPI_Type_free(&whole);
}

COLLECTIVE(Alltoall, Ialltoall, RL_SIM_ALLTOALL, 0, (SENT, RECEIVED, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, comm))
{
    for (int peer = 0; peer < SIZE; peer++) {
        const struct rl_buffer taken = block(received, peer, count, type);
        give_to(exchange, sent == MPI_IN_PLACE ? taken : block(sent, peer, sent_count, sent_type),
                peer);
        rl_take(exchange, taken, peer, 0);
    }
    time_by(exchange, all_of(received, count, type));
}

COLLECTIVE(Alltoallv, Ialltoallv, RL_SIM_EXCHANGE, 0, (SENT_V, RECEIVED_V, MPI_Comm comm),
           (sent, sent_counts, sent_places, sent_type, received, counts, places, type, comm))
{
    for (int peer = 0; peer < SIZE; peer++) {
        const struct rl_buffer taken = rl_part_of(received, places[peer], counts[peer], type);
        give_to(exchange,
                sent == MPI_IN_PLACE
                    ? taken
                    : rl_part_of(sent, sent_places[peer], sent_counts[peer], sent_type),
                peer);
        rl_take(exchange, taken, peer, 0);
    }
}

COLLECTIVE(Alltoallw, Ialltoallw, RL_SIM_EXCHANGE, 0,
           (const void *sent, const int sent_counts[], const int sent_places[],
            const MPI_Datatype sent_types[], void *received, const int counts[], const int places[],
            const MPI_Datatype types[], MPI_Comm comm),
           (sent, sent_counts, sent_places, sent_types, received, counts, places, types, comm))
{
    for (int peer = 0; peer < SIZE; peer++) {
        const struct rl_buffer taken =
            all_of((char *)received + places[peer], counts[peer], types[peer]);
        give_to(exchange,
                sent == MPI_IN_PLACE ? taken
                                     : all_of((const char *)sent + sent_places[peer],
                                              sent_counts[peer], sent_types[peer]),
                peer);
        rl_take(exchange, taken, peer, 0);
    }
}
