/*
 * Stage 11.2: write. `blocks` holds s->size blocks of n ints, one for each rank. Every rank has an
 * inbox of the same shape, which inboxes[r] describes. Put your block r into rank r's inbox, as its
 * block number s->rank. That goes for r == s->rank too. s->size <= MAX_RANKS.
 *
 * Every rank calls the function. Here a write's completion means that it has landed.
 * The rule: one write for each block, and no messages. Leave nothing unfinished.
 */
#include "lab.h"

void deal_blocks(rl_station *s, const struct remote *inboxes, const int *blocks, int n)
{
    /* Your code goes here. */
}
