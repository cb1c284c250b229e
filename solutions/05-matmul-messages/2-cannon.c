/*
 * Stage 5.2: Cannon. The grid is square. The rank in row i and column j has block (i, j) of each
 * matrix, s by s. `c` is all zero, and you may overwrite `a` and `b`.
 *
 * The rule: blocks move by messages, not collectives. Skew with one move of each block. From the
 * first product on, a rank sends to one neighbour in its row and one in its column, a block to
 * each for each product.
 */
#include "lab.h"
//> begin

/* Every rank of `line` hands its block `by` places towards rank 0, going round at the end. */
static void shift(MPI_Comm line, double *block, int count, int by)
{
    int own, length;
    MPI_Comm_rank(line, &own);
    MPI_Comm_size(line, &length);
    if (by > 0)
        MPI_Sendrecv_replace(block, count, MPI_DOUBLE, (own + length - by) % length, 0,
                             (own + by) % length, 0, line, MPI_STATUS_IGNORE);
}
//> end

void cannon(const struct grid *grid, int s, double *a, double *b, double *c)
{
    //> begin
    shift(grid->my_row, a, s * s, grid->row);
    shift(grid->my_column, b, s * s, grid->column);
    for (int step = 0; step < grid->rows; step++) {
        if (step > 0) {
            shift(grid->my_row, a, s * s, 1);
            shift(grid->my_column, b, s * s, 1);
        }
        multiply_add(s, s, s, a, b, c);
    }
    //| /* Your code goes here. */
    //> end
}
