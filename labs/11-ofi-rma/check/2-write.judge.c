#include <ranklab/judge.h>

#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    const size_t n = c->size, row = n * c->ranks;
    const int *all = rl_random_ints(c, row * c->ranks, 100, 999);
    rl_describe(c, "n = %d", c->size);
    rl_tell_all(c, "n", c->size);
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give_ints(c, rank, "blocks", &all[rank * row], row);
        int *inbox = rl_want(c, rank, "inbox", RL_INT, row);
        for (int from = 0; from < c->ranks; from++) {
            memcpy(&inbox[from * n], &all[from * row + rank * n], n * sizeof *inbox);
            rl_expect_bytes(c, from, rank, n * sizeof *inbox);
        }
    }
}

void rl_judge_assess(rl_case *c)
{
    require_completions(c);
    rl_compare_answers(c);
    require_libfabric(c);
    rl_forbid_messages(c, "A write needs no help from its target.");
    for (int rank = 0; rank < c->ranks; rank++)
        for (int peer = 0; peer < c->ranks; peer++)
            require_one(c, RL_STEP_PUT, rank, peer, c->size * sizeof(int),
                        "The result is right, but each operation pays the network's latency, and "
                        "a block is one run of memory at both ends.");
}
