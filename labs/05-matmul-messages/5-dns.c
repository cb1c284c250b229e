/*
 * Stage 5.5: DNS. The ranks form a cube. Layer 0 has the blocks as in stage 5.2, and must end with
 * C's. In the other layers `a`, `b` and `c` are room for a block each. `c` is all zero everywhere,
 * and you may overwrite `a` and `b`.
 *
 * The rule: every rank multiplies, and data moves along rows, columns and pillars, no more of it
 * than the lesson's steps move.
 */
#include "lab.h"

void dns(const struct grid *cube, int s, double *a, double *b, double *c)
{
    /* Your code goes here. */
}
