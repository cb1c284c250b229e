/*
 * Stage 1.3: ping-pong. Ranks 0 and 1 knock a ball, an array of `count` ints, to and fro.
 *
 * In one rally, rank 0 calls hit(ball, count) and sends the ball to rank 1, which calls
 * hit(ball, count) and sends it back. Play `rallies` rallies. At the end, rank 0's `ball` must
 * hold the ball as it last came back. Any other rank has nothing to do.
 *
 * Every rank calls this function, between MPI_Init and MPI_Finalize.
 */
#include "lab.h"

void ping_pong(int *ball, int count, int rallies)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* Your code goes here. */
}
