#include "common.h"

static uint64_t due_from_each(const rl_case *c)
{
    return 2 * vector_bytes(c) * (c->ranks - 1) / c->ranks;
}

void rl_judge_prepare(rl_case *c)
{
    prepare_allreduce(c);
    for (int rank = 0; c->ranks > 1 && rank < c->ranks; rank++)
        rl_expect_bytes(c, rank, (rank + 1) % c->ranks, due_from_each(c));
}

void rl_judge_assess(rl_case *c)
{
    require_messages_only(c);
    rl_compare_answers(c);
    rl_require_neighbours(c, true, "The sum is right, but a ring has links only to neighbours.");
    for (int rank = 0; c->size % c->ranks == 0 && rank < c->ranks; rank++) {
        const struct sent sent = sent_by(c, rank);
        if (sent.bytes != due_from_each(c))
            rl_reject(c, RL_WRONG_TRAFFIC, sent.last,
                      "The sum is right, but the bytes are what a ring is for. Send one block in "
                      "each step: size - 1 steps to finish the blocks, and as many to share them.",
                      "rank %d sends %" PRIu64 " bytes, and 2S(N-1)/N is %" PRIu64
                      " for S = %" PRIu64 " and N = %d",
                      rank, sent.bytes, due_from_each(c), vector_bytes(c), c->ranks);
    }
}
