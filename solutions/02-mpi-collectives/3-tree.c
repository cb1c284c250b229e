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

    //> begin
    /* Count places from the root, so that the tree is the same whichever rank that is. */
    const int place = (rank - root + size) % size;

    /* At the start of a round, the places below `have` hold the data. */
    for (int have = 1; have < size; have *= 2) {
        if (place < have && place + have < size)
            MPI_Send(data, count, MPI_INT, (rank + have) % size, 0, MPI_COMM_WORLD);
        else if (place >= have && place < 2 * have)
            MPI_Recv(data, count, MPI_INT, (rank - have + size) % size, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    //| /* Your code goes here. */
    //> end
}
