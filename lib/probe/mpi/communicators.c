/*
 * Calls that make a communicator from the whole of another. One made in any other way is still
 * mapped to world ranks when first used, but has no channel, so no deadlock is claimed on it.
 */
#include "probe/mpi/probe.h"

#define CONSTRUCTOR(name, parameters, arguments)                           \
    int MPI_##name(MPI_Comm comm, UNWRAP parameters)                       \
    {                                                                      \
        MANAGING(rl_group_of(comm, collective.site));                      \
        rl_collective_enter(&collective, comm, collective.group->channel); \
        const int result = PMPI_##name(comm, UNWRAP arguments);            \
        const uint64_t channel = rl_child_channel(collective.group);       \
        if (result == MPI_SUCCESS)                                         \
            rl_adopt_comm(*made, channel);                                 \
        return rl_collective_leave(&collective, result);                   \
    }

CONSTRUCTOR(Comm_dup, (MPI_Comm * made), (made))
CONSTRUCTOR(Comm_dup_with_info, (MPI_Info info, MPI_Comm *made), (info, made))
CONSTRUCTOR(Comm_split, (int colour, int key, MPI_Comm *made), (colour, key, made))
CONSTRUCTOR(Comm_split_type, (int type, int key, MPI_Info info, MPI_Comm *made),
            (type, key, info, made))
CONSTRUCTOR(Comm_create, (MPI_Group members, MPI_Comm *made), (members, made))
CONSTRUCTOR(Cart_create,
            (int count, const int sizes[], const int periodic[], int reorder, MPI_Comm *made),
            (count, sizes, periodic, reorder, made))
CONSTRUCTOR(Cart_sub, (const int kept[], MPI_Comm *made), (kept, made))
CONSTRUCTOR(Graph_create,
            (int nodes, const int index[], const int edges[], int reorder, MPI_Comm *made),
            (nodes, index, edges, reorder, made))
