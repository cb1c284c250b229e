/*
 * Stage 4.6: predict. Each function returns seconds. A rank can send one message and receive one at
 * the same time, and different pairs of ranks do not slow each other.
 */
#include "lab.h"

/* Two ranks swap `bytes` each way, cut into `pieces` equal messages that go one after another. */
double swap_time(struct cost cost, int bytes, int pieces)
{
    return 0;
}

/* The broadcast tree of lab 2 takes `bytes` from one rank to all of `ranks`, itself included. */
double broadcast_time(struct cost cost, int bytes, int ranks)
{
    return 0;
}

/* One halo exchange for an n by n grid of doubles that is cut into strips of whole rows. */
double strips_time(struct cost cost, int n)
{
    return 0;
}

/* The same for a grid that is cut into `side` by `side` square blocks. `side` divides n. */
double blocks_time(struct cost cost, int n, int side)
{
    return 0;
}
