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

void berntsen(const struct grid *cube, int s, double *a, double *b, double *c)
{
    /* Your code goes here. */
}
