/*
 * Stage 5.5: DNS. The ranks form a cube. Layer 0 has the blocks as in stage 5.2, and must end with
 * C's. In the other layers `a`, `b` and `c` are room for a block each. `c` is all zero everywhere,
 * and you may overwrite `a` and `b`.
 *
 * The rule: every rank multiplies, and data moves along rows, columns and pillars, no more of it
 * than the lesson's steps move.
 */
#include "lab.h"
//> begin

/* Layer 0 hands a block straight up its pillar. */
static void lift(const struct grid *cube, double *block, int count, int layer)
{
    if (layer > 0 && cube->layer == 0)
        MPI_Send(block, count, MPI_DOUBLE, layer, 0, cube->my_pillar);
    if (layer > 0 && cube->layer == layer)
        MPI_Recv(block, count, MPI_DOUBLE, 0, 0, cube->my_pillar, MPI_STATUS_IGNORE);
}
//> end

void dns(const struct grid *cube, int s, double *a, double *b, double *c)
{
    //> begin
    lift(cube, a, s * s, cube->column);
    lift(cube, b, s * s, cube->row);
    MPI_Bcast(a, s * s, MPI_DOUBLE, cube->layer, cube->my_row);
    MPI_Bcast(b, s * s, MPI_DOUBLE, cube->layer, cube->my_column);

    double *product = calloc(s * s, sizeof *product);
    multiply_add(s, s, s, a, b, product);
    MPI_Reduce(product, c, s * s, MPI_DOUBLE, MPI_SUM, 0, cube->my_pillar);
    free(product);
    //| /* Your code goes here. */
    //> end
}
