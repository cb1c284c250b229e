/*
 * Stage 1.5: halo. One step of heat flow along a rod that is cut into a piece for each rank.
 *
 *     cells[0]           cells[1] ... cells[n]           cells[n + 1]
 *     left ghost         this rank's own cells           right ghost
 *
 * Fill the left ghost with the last own cell of rank - 1, and the right ghost with the first
 * own cell of rank + 1. The rod is not a ring: the ghosts at its two ends are already set.
 *
 * Two functions, supplied, compute `next`. Call each one once:
 *     update_interior(cells, next, n)    needs no ghost
 *     update_edges(cells, next, n)       needs both ghosts
 *
 * The rule: start the exchange, compute the interior, and only then wait.
 */
#include "lab.h"

void heat_step(double *cells, double *next, int n)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    //> begin
    /* A call on MPI_PROC_NULL does nothing, so the two end ranks need no special case. */
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;

    MPI_Request requests[4];
    MPI_Irecv(&cells[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&cells[n + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&cells[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&cells[n], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);

    update_interior(cells, next, n); /* while the messages travel */

    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    update_edges(cells, next, n);
    //| /* Your code goes here. */
    //> end
}
