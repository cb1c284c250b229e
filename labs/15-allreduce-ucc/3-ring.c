/*
 * Stage 15.3: ring. Replace every rank's `data` with the sum of all ranks' `data`, by passing
 * blocks of it round the ring. `size` need not divide `count`, and may exceed it.
 *
 * The rule: no MPI collective, and a rank sends only to its neighbours. Where `size` divides
 * `count`, each rank sends 2 * (size - 1) / size times the bytes of `data`.
 */
#include "lab.h"

void allreduce_ring(double *data, int count)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}
