/*
 * Stage 8.4: a lock. `word` is a uint64_t on rank 0: 0 when the lock is free, and otherwise the
 * `me` of its holder. `me` is never 0, and differs from rank to rank.
 *
 * Between lock and unlock the caller gets and puts other data on rank 0. It waits for those
 * operations, but it does not flush them. The next holder must see what it wrote.
 *
 * The rule: touch the word only with atomics.
 */
#include "lab.h"

void lock(ucp_worker_h worker, struct remote word, uint64_t me)
{
    /* Your code goes here. */
}

void unlock(ucp_worker_h worker, struct remote word)
{
    /* Your code goes here. */
}
