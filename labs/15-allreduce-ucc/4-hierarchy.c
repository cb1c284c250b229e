/*
 * Stage 15.4: hierarchy. Replace every rank's `data` with the sum of all ranks' `data`. Rank r is
 * on node node_of[r], and a node's leader is its lowest rank. You may use MPI's collectives.
 *
 * The rule: only leaders move data between nodes, and what they move is their nodes' sums.
 */
#include "lab.h"

void allreduce_by_nodes(double *data, int count, const int *node_of)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* Your code goes here. */
}
