/*
 * Stage 16.6: fall back. Both functions run on every host, and MPI_COMM_WORLD is the hosts.
 *
 * The rule: the switches do all that they can, and the hosts the rest. No host keeps a place in a
 * group that is not used.
 */
#include "lab.h"

/* Called once, first. Tries to join the group, and returns whether the network is to be used. */
bool choose_network(void)
{
    //> begin
    const int joined = join_group();
    /* A host knows only its own luck, and the network cannot yet be asked about the others'. */
    int all_joined;
    MPI_Allreduce(&joined, &all_joined, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (joined && !all_joined)
        leave_group();
    return all_joined;
    //| /* Your code goes here. */
    //| return false;
    //> end
}

/* Replaces `data` with all the hosts' `data` combined. `in_network` is what you returned above. */
void allreduce(bool in_network, double *data, int count, MPI_Op op)
{
    //> begin
    /* Every host has the same `op`, so this needs no vote. */
    const bool is_supported = op == MPI_SUM || op == MPI_MIN || op == MPI_MAX;
    if (in_network && is_supported)
        network_allreduce(data, count, op);
    else
        MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_DOUBLE, op, MPI_COMM_WORLD);
    //| /* Your code goes here. */
    //> end
}
