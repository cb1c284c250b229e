#include <ranklab/judge.h>

#include "common.h"

/* Rank 0's burst is the longest. */
static int count_of(const rl_case *c, int rank)
{
    return (c->size + rank) / (rank + 1);
}

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "bursts of up to %d", c->size);
    for (int rank = 0; rank < c->ranks; rank++) {
        const int count = count_of(c, rank), right = (rank + 1) % c->ranks;
        int *readings = rl_random_ints(c, count, 100, 999);
        readings[count - 1] = 0;
        rl_give_ints(c, rank, "out", readings, count);
        rl_want_ints(c, right, "returned", &count, 1);
        rl_want_ints(c, right, "in", readings, count);
    }
}

void rl_judge_assess(rl_case *c)
{
    require_completions(c);
    rl_compare_answers(c);
    require_libfabric(c);
    for (int rank = 0; rank < c->ranks; rank++)
        if (count_steps(c, rank, RL_STEP_SEND) != count_of(c, rank))
            rl_reject(c, RL_WRONG_TRAFFIC, rl_first_step(c, rank, RL_STEP_SEND, NULL),
                      "Each reading is one message. Repeat a call only if it returned -FI_EAGAIN.",
                      "rank %d sends %d messages for %d readings", rank,
                      count_steps(c, rank, RL_STEP_SEND), count_of(c, rank));
}
