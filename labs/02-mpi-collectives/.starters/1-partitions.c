/*
 * Stage 2.1: scatter and gather. Two ways to deal n items to the ranks, here 7 items to 3:
 *
 *     item      0  1  2  3  4  5  6
 *     block     0  0  0  1  1  2  2      the rank that holds it
 *     cyclic    0  1  2  0  1  2  0
 *
 * Either way a rank holds share_of(n, size, rank) items, in their original order, in `mine`.
 * `all` has n elements on rank 0 and is NULL elsewhere. Every rank knows n, which may be less
 * than the number of ranks.
 *
 * The rule: the items travel in scatter and gather calls, not in messages or broadcasts.
 */
#include "lab.h"

#include <stdlib.h>

/* Deals rank 0's `all` out in blocks. */
void scatter_block(const int *all, int n, int *mine)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}

/* The ranks hold other items, dealt cyclically. Collects them, in order, in rank 0's `all`. */
void gather_cyclic(const int *mine, int n, int *all)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}
