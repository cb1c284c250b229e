/*
 * Stage 15.4: hierarchy. Replace every rank's `data` with the sum of all ranks' `data`. Rank r is
 * on node node_of[r], and a node's leader is its lowest rank. You may use MPI's collectives.
 *
 * The rule: only leaders move data between nodes, and what they move is their nodes' sums.
 */
#include "lab.h"

void allreduce_by_nodes(double *data, int count, const int *node_of)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    //> begin
    /* The key keeps the ranks in order, so a node's lowest rank becomes its rank 0. */
    MPI_Comm node, leaders;
    int place;
    MPI_Comm_split(MPI_COMM_WORLD, node_of[rank], rank, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_split(MPI_COMM_WORLD, place == 0 ? 0 : MPI_UNDEFINED, rank, &leaders);

    double *subtotal = malloc(count * sizeof *subtotal);
    MPI_Reduce(data, subtotal, count, MPI_DOUBLE, MPI_SUM, 0, node);
    if (place == 0) {
        MPI_Allreduce(subtotal, data, count, MPI_DOUBLE, MPI_SUM, leaders);
        MPI_Comm_free(&leaders);
    }
    MPI_Bcast(data, count, MPI_DOUBLE, 0, node);
    MPI_Comm_free(&node);
    free(subtotal);
    //| /* Your code goes here. */
    //> end
}
