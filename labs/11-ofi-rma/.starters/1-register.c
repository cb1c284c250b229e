/*
 * Stage 11.1: register and share. Every rank calls this with `bytes` bytes of its own at `base`.
 * Open them to remote reads and writes, asking for the key `wanted_key`. Then set all[r], for every
 * rank r, to what a peer needs in order to reach rank r's bytes. Return the region.
 *
 * The check writes and reads through `all`, on a provider that wants offsets and on one that wants
 * virtual addresses and chooses its own keys. It closes the region afterwards.
 */
#include "lab.h"

struct fid_mr *share_memory(rl_station *s, void *base, size_t bytes, uint64_t wanted_key,
                            struct remote *all)
{
    /* Your code goes here. */
    return NULL;
}
