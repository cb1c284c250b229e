/*
 * Stage 8.3: flags. `word` is a uint64_t on rank 0, and each of its bits is a flag. Many ranks
 * change it at once, and none may disturb a flag that it was not asked to change.
 *
 * `flags` has a 1 for each flag concerned. When a function returns, its change must have landed.
 * The rule: one atomic in each function.
 */
#include "lab.h"

void set_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    /* Your code goes here. */
}

void clear_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    /* Your code goes here. */
}

void toggle_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    /* Your code goes here. */
}

/* Sets one flag. Returns true only if this very call is the one that changed it from 0 to 1. */
bool claim_flag(ucp_worker_h worker, struct remote word, uint64_t flag)
{
    /* Your code goes here. */
    return false;
}
