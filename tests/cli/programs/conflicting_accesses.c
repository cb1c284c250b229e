/* Ranks 1 and 2 reach into rank 0's memory: conflicting_accesses mpi|ucp|ofi race|correct. */
#include <ranklab/boot.h>
#include <ranklab/comm.h>
#include <string.h>

static rl_comm *comm;
static rl_region *region;
static char data[32];

static void put(size_t offset)
{
    rl_put(region, 0, offset, data, sizeof data, NULL);
    rl_flush(region, 0);
}

static void look_alikes(int rank)
{
    if (rank > 0)
        put((size_t)(rank - 1) * sizeof data);
    rl_region_sync(region);
    rl_get(region, 0, 0, data, sizeof data, NULL);
    rl_region_sync(region);
    if (rank == 2)
        rl_recv(comm, 1, 0, data, 1, NULL);
    if (rank > 0)
        put(0);
    if (rank == 1)
        rl_send(comm, 2, 0, data, 1, NULL);
    rl_region_sync(region);
    for (uint64_t turn = 0; rank == 2 && turn == 0;)
        rl_atomic(region, 0, 2 * sizeof data, RL_ATOMIC_ADD, 0, &turn);
    if (rank > 0)
        put(0);
    if (rank == 1)
        rl_atomic(region, 0, 2 * sizeof data, RL_ATOMIC_ADD, 1, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 3 || rl_boot_start() != RL_OK)
        return 1;
    const rl_backend *backend = strcmp(argv[1], "mpi") == 0   ? &rl_backend_mpi
                                : strcmp(argv[1], "ucp") == 0 ? &rl_backend_ucp
                                                              : &rl_backend_ofi;
    if (rl_comm_open(backend, &comm) != RL_OK ||
        rl_region_create(comm, 3 * sizeof data, &region) != RL_OK)
        return 1;
    const int rank = rl_comm_rank(comm);
    if (strcmp(argv[2], "correct") == 0)
        look_alikes(rank);
    else if (rank > 0)
        put((size_t)(rank - 1) * (sizeof data - 1));
    rl_region_sync(region);
    if (rank == 0)
        memcpy(data, rl_region_base(region), sizeof data);
    rl_region_destroy(region);
    rl_comm_close(comm);
    rl_boot_stop();
    return 0;
}
