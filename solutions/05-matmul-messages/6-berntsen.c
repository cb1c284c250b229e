/*
 * Stage 5.6: Berntsen. The ranks form a cube of side q, and w = q * s. Each layer has one slab of
 * A and one of B, cut into blocks as Cannon's algorithm wants them before its skew.
 *
 *   a   w by s, which you may overwrite
 *   b   s by w, likewise
 *   c   s by w, all zero. Of the w by w block that its pillar sums, the rank in layer l keeps
 *       rows l * s to l * s + s - 1.
 *
 * The rule: stage 5.2's within a layer, and along a pillar no more than a reduce-scatter moves.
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

void berntsen(const struct grid *cube, int s, double *a, double *b, double *c)
{
    //> begin
    const int q = cube->rows, w = q * s;
    double *partial = calloc(w * w, sizeof *partial);
    for (int step = 0; step < q; step++) {
        shift(cube->my_row, a, w * s, step == 0 ? cube->row : 1);
        shift(cube->my_column, b, s * w, step == 0 ? cube->column : 1);
        multiply_add(w, w, s, a, b, partial);
    }
    MPI_Reduce_scatter_block(partial, c, s * w, MPI_DOUBLE, MPI_SUM, cube->my_pillar);
    free(partial);
    //| /* Your code goes here. */
    //> end
}
