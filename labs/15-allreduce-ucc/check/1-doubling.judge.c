#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    prepare_allreduce(c);
    for (int rank = 0; rank < c->ranks; rank++)
        for (int bit = 1; bit < c->ranks; bit *= 2)
            rl_expect_bytes(c, rank, rank ^ bit, vector_bytes(c));
}

void rl_judge_assess(rl_case *c)
{
    require_messages_only(c);
    rl_compare_answers(c);
    const int steps = floor_log2(c->ranks);
    for (int rank = 0; rank < c->ranks; rank++) {
        const struct sent sent = sent_by(c, rank);
        if (sent.messages != steps || sent.bytes != steps * vector_bytes(c))
            rl_reject(c, RL_WRONG_TRAFFIC, sent.last,
                      "The sum is right, but this is another algorithm. In each step every rank "
                      "swaps its whole running sum with one partner, so that no rank idles and "
                      "what each one knows doubles.",
                      "rank %d sends %d message%s (%" PRIu64 " bytes), and recursive doubling "
                      "sends %d (%" PRIu64 " bytes)",
                      rank, sent.messages, sent.messages == 1 ? "" : "s", sent.bytes, steps,
                      steps * vector_bytes(c));
    }
}
