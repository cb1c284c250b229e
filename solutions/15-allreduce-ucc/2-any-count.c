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

    //> begin
    int hosts = 1;
    while (2 * hosts <= size)
        hosts *= 2;

    /* There are fewer extras than hosts, so each extra has a host to itself. */
    if (rank >= hosts) {
        MPI_Send(data, count, MPI_DOUBLE, rank - hosts, 0, MPI_COMM_WORLD);
        MPI_Recv(data, count, MPI_DOUBLE, rank - hosts, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return;
    }
    const int extra = rank + hosts;
    if (extra < size) {
        double *incoming = malloc(count * sizeof *incoming);
        MPI_Recv(incoming, count, MPI_DOUBLE, extra, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        add_into(data, incoming, count);
        free(incoming);
    }
    allreduce_among(hosts, data, count);
    if (extra < size)
        MPI_Send(data, count, MPI_DOUBLE, extra, 0, MPI_COMM_WORLD);
    //| /* Your code goes here. */
    //> end
}
