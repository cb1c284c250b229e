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
    /* Your code goes here. */
    return false;
}

/* Replaces `data` with all the hosts' `data` combined. `in_network` is what you returned above. */
void allreduce(bool in_network, double *data, int count, MPI_Op op)
{
    /* Your code goes here. */
}
