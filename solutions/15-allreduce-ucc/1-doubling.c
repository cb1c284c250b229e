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

    //> begin
    double *incoming = malloc(count * sizeof *incoming);

    /* At the start of a step, `data` is the sum over a group of `bit` ranks. */
    for (int bit = 1; bit < size; bit *= 2) {
        const int partner = rank ^ bit;
        MPI_Sendrecv(data, count, MPI_DOUBLE, partner, 0, incoming, count, MPI_DOUBLE, partner, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        add_into(data, incoming, count);
    }
    free(incoming);
    //| /* Your code goes here. */
    //> end
}
