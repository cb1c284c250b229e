/*
 * Stage 5.2: Cannon. The grid is square. The rank in row i and column j has block (i, j) of each
 * matrix, s by s. `c` is all zero, and you may overwrite `a` and `b`.
 *
 * The rule: blocks move by messages, not collectives. Skew with one move of each block. From the
 * first product on, a rank sends to one neighbour in its row and one in its column, a block to
 * each for each product.
 */
#include "lab.h"

void cannon(const struct grid *grid, int s, double *a, double *b, double *c)
{
    /* Your code goes here. */
}
