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
    //> begin
    struct fid_mr *mr;
    MUST(fi_mr_reg(s->domain, base, bytes, FI_REMOTE_READ | FI_REMOTE_WRITE, 0, wanted_key, 0, &mr,
                   NULL));

    /* Settling the mode here lets every later call say just `start + offset`. */
    const int by_address = s->info->domain_attr->mr_mode & FI_MR_VIRT_ADDR;
    const struct remote own = {.start = by_address ? (uintptr_t)base : 0, .key = fi_mr_key(mr)};
    rl_boot_exchange(&own, sizeof own, all);
    return mr;
    //| /* Your code goes here. */
    //| return NULL;
    //> end
}
