/*
 * The other end of each message in a trace. Pairing has to begin at the trace's start, so nothing
 * is read until an end is asked for, and then only a slice at a time.
 */
#ifndef RL_ORDER_PAIRS_H
#define RL_ORDER_PAIRS_H

#include "model/replay.h"

struct rl_other_end {
    int process; /* RL_PEER_NONE if it has none, or that is not known yet */
    uint32_t site;
};

/* The replay must outlast it. */
struct rl_pairs *rl_pairs_new(const rl_replay *replay);
void rl_pairs_free(struct rl_pairs *pairs);

struct rl_other_end rl_other_end_of(struct rl_pairs *pairs, int process, const struct rl_op *op);

/* Allows the next slice. True if one has been read since the last call, and more remain. */
bool rl_pairs_resume(struct rl_pairs *pairs);

#endif
