/*
 * Stage 15.2 (bonus): any number of ranks. The same sum, where `size` need not be a power of two.
 * allreduce_among, in lab.h, does stage 15.1 for you on the first ranks.
 *
 * The rule: no MPI collective, and no more than floor(log2(size)) + 2 rounds of messages.
 */
#include "lab.h"

void allreduce_any(double *data, int count)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}
