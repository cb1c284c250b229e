/*
 * Stage 1.4: ring. Every rank has a `value`, and every rank must return the sum of them all.
 *
 * The ranks stand in a circle. At each step a rank passes a token to its right and takes one
 * from its left, so after size - 1 steps it has seen every value.
 *
 * The starter gives the right answer under plain mpirun, and it has a bug. Find and mend it.
 * The rule: a rank sends only to its two neighbours.
 */
#include "lab.h"

int ring_sum(int value)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int right = (rank + 1) % size;
    const int left = (rank + size - 1) % size;

    int token = value;
    int sum = value;
    for (int step = 1; step < size; step++) {
        int incoming;
        MPI_Send(&token, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
        MPI_Recv(&incoming, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        token = incoming;
        sum += token;
    }
    return sum;
}
