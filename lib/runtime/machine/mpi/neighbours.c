/* The collectives among a topology's neighbours. Each share goes straight to its peer. */
#include "machine/mpi/exchange.h"

#include <stdlib.h>

/* One side's buffer, in whichever of the five forms the call has. */
struct shares {
    const void *address;
    int count;
    MPI_Datatype type;
    bool is_one_block; /* for every neighbour */
    const int *counts;
    const int *places;
    const MPI_Aint *byte_places;
    const MPI_Datatype *types;
};

static struct rl_buffer share_of(const struct shares *shares, int index)
{
    if (shares->types != NULL)
        return rl_part_of((const char *)shares->address + shares->byte_places[index], 0,
                          shares->counts[index], shares->types[index]);
    if (shares->places != NULL)
        return rl_part_of(shares->address, shares->places[index], shares->counts[index],
                          shares->type);
    return rl_part_of(shares->address, shares->is_one_block ? 0 : (MPI_Aint)index * shares->count,
                      shares->count, shares->type);
}

struct neighbours {
    int topology;
    int in, out;
    int *sources, *targets; /* in one allocation */
};

static struct neighbours neighbours_in(MPI_Comm comm, int rank)
{
    struct neighbours found = {0};
    int is_weighted;
    PMPI_Topo_test(comm, &found.topology);
    if (found.topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &found.in);
        found.out = found.in *= 2;
    } else if (found.topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, rank, &found.in);
        found.out = found.in;
    } else if (found.topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &found.in, &found.out, &is_weighted);
    }
    const int both = found.in + found.out;
    found.sources = rl_probe_memory((2 * (size_t)both + 1) * sizeof(int));
    found.targets = found.sources;
    if (found.topology == MPI_CART) {
        for (int i = 0; i < found.in; i += 2)
            PMPI_Cart_shift(comm, i / 2, 1, &found.sources[i], &found.sources[i + 1]);
    } else if (found.topology == MPI_GRAPH) {
        PMPI_Graph_neighbors(comm, rank, found.in, found.sources);
    } else if (found.topology == MPI_DIST_GRAPH) {
        found.targets += found.in;
        PMPI_Dist_graph_neighbors(comm, found.in, found.sources, found.sources + both, found.out,
                                  found.targets, found.targets + both);
    }
    return found;
}

/* In a grid two ranks may be neighbours twice, and what goes up one way comes from below. */
static void swap_with_neighbours(struct rl_modelled_exchange *exchange, MPI_Comm comm,
                                 struct shares sent, struct shares received)
{
    const struct neighbours peers = neighbours_in(comm, exchange->team->rank);
    const bool is_grid = peers.topology == MPI_CART;
    if (peers.topology == MPI_UNDEFINED)
        exchange->error = rl_raise(comm, MPI_ERR_TOPOLOGY);
    for (int i = 0; i < peers.out; i++)
        if (peers.targets[i] != MPI_PROC_NULL)
            rl_give(exchange, share_of(&sent, i), peers.targets[i], peers.targets[i],
                    is_grid ? i : 0);
    for (int i = 0; i < peers.in; i++)
        if (peers.sources[i] != MPI_PROC_NULL)
            rl_take(exchange, share_of(&received, i), peers.sources[i], is_grid ? i ^ 1 : 0);
    free(peers.sources);
}

#define SENT const void *sent, int sent_count, MPI_Datatype sent_type
#define RECEIVED void *received, int count, MPI_Datatype type
#define RECEIVED_V void *received, const int counts[], const int places[], MPI_Datatype type

COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, RL_SIM_EXCHANGE, 0,
           (SENT, RECEIVED, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, comm))
{
    swap_with_neighbours(exchange, comm,
                         (struct shares){sent, sent_count, sent_type, .is_one_block = true},
                         (struct shares){received, count, .type = type});
}

COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, RL_SIM_EXCHANGE, 0,
           (SENT, RECEIVED_V, MPI_Comm comm),
           (sent, sent_count, sent_type, received, counts, places, type, comm))
{
    swap_with_neighbours(
        exchange, comm, (struct shares){sent, sent_count, sent_type, .is_one_block = true},
        (struct shares){received, .type = type, .counts = counts, .places = places});
}

COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, RL_SIM_EXCHANGE, 0,
           (SENT, RECEIVED, MPI_Comm comm),
           (sent, sent_count, sent_type, received, count, type, comm))
{
    swap_with_neighbours(exchange, comm, (struct shares){sent, sent_count, .type = sent_type},
                         (struct shares){received, count, .type = type});
}

COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, RL_SIM_EXCHANGE, 0,
           (const void *sent, const int sent_counts[], const int sent_places[],
            MPI_Datatype sent_type, RECEIVED_V, MPI_Comm comm),
           (sent, sent_counts, sent_places, sent_type, received, counts, places, type, comm))
{
    swap_with_neighbours(
        exchange, comm,
        (struct shares){sent, .type = sent_type, .counts = sent_counts, .places = sent_places},
        (struct shares){received, .type = type, .counts = counts, .places = places});
}

COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, RL_SIM_EXCHANGE, 0,
           (const void *sent, const int sent_counts[], const MPI_Aint sent_places[],
            const MPI_Datatype sent_types[], void *received, const int counts[],
            const MPI_Aint places[], const MPI_Datatype types[], MPI_Comm comm),
           (sent, sent_counts, sent_places, sent_types, received, counts, places, types, comm))
{
    swap_with_neighbours(
        exchange, comm,
        (struct shares){sent, .counts = sent_counts, .byte_places = sent_places,
                        .types = sent_types},
        (struct shares){received, .counts = counts, .byte_places = places, .types = types});
}
