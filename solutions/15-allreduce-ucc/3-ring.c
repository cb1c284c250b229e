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

    //> begin
    const int right = (rank + 1) % size;
    const int left = (rank + size - 1) % size;
    double *incoming = malloc((count / size + 1) * sizeof *incoming);

    /* Reduce-scatter: add to the block that arrives, and pass that one on in the next step. */
    for (int step = 0; step < size - 1; step++) {
        const struct block out = block_of(count, size, rank - step);
        const struct block in = block_of(count, size, rank - step - 1);
        MPI_Sendrecv(&data[out.first], out.count, MPI_DOUBLE, right, 0, incoming, in.count,
                     MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        add_into(&data[in.first], incoming, in.count);
    }
    free(incoming);

    /* Allgather: block rank + 1 is finished here, and the finished blocks go round once more. */
    for (int step = 0; step < size - 1; step++) {
        const struct block done = block_of(count, size, rank + 1 - step);
        const struct block next = block_of(count, size, rank - step);
        MPI_Sendrecv(&data[done.first], done.count, MPI_DOUBLE, right, 0, &data[next.first],
                     next.count, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    //| /* Your code goes here. */
    //> end
}
