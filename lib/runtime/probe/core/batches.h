/*
 * A thread's loads and stores in exposed memory gather in a batch, as ranges, until the rank's next
 * record. Nothing can order one of them differently from the rest, but a flag that a load has seen.
 */
#ifndef RL_PROBE_CORE_BATCHES_H
#define RL_PROBE_CORE_BATCHES_H

#include "probe/core/watcher.h"

#pragma GCC visibility push(hidden)

struct rl_place_in_memory {
    int owner;
    uint64_t shift; /* from this rank's addresses to the owner's */
    bool is_shared; /* other ranks load and store there too */
};

struct rl_batch;

/* This thread's, for one access. */
struct rl_batch *rl_open_batch(void);
void rl_close_batch(struct rl_batch *batch);

/* No two batches have the same. */
uint64_t rl_batch_number(const struct rl_batch *batch);

/* Without `is_news`, the batch has these bytes already. */
void rl_add_to_batch(struct rl_batch *batch, const struct rl_touch *touch,
                     const struct rl_place_in_memory *place, bool is_news);

/* From now on this rank may see publications to `owner` in its own memory. It needs the lock. */
void rl_follow_publications(int owner);

#pragma GCC visibility pop

#endif
