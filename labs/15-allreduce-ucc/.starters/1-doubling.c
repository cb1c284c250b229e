/*
 * Stage 15.1: recursive doubling. Replace every rank's `data` with the sum of all ranks' `data`,
 * position by position. The number of ranks is a power of two.
 *
 * The rule: no MPI collective, and each rank sends log2(size) messages of `count` doubles.
 */
#include "lab.h"

void allreduce_doubling(double *data, int count)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}
