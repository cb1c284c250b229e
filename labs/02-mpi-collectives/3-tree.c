/*
 * Stage 2.3: broadcast tree. Copy the `count` ints in the root's `data` to every rank's `data`.
 * The root may be any rank, and the number of ranks need not be a power of two.
 *
 * The rule: no MPI collective, and no more than ceil(log2(size)) rounds of messages.
 */
#include "lab.h"

void tree_broadcast(int *data, int count, int root)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}
