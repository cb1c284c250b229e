#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    const int *numbers = rl_random_ints(c, c->ranks, 100, 999999);
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give_ints(c, rank, "spare", &(int){rank % 2 * 24}, 1);
        rl_give_ints(c, rank, "number sent", &numbers[rank], 1);
        rl_want_ints(c, rank, "number heard", &numbers[rank ^ 1], 1);
    }
    rl_hide(c, "spare");
}

void rl_judge_assess(rl_case *c)
{
    rl_require_api(c, "ucp", "Send the address over the socket.");
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_SEND && step->peer != (step->rank ^ 1))
        rl_reject(c, RL_WRONG_TRAFFIC, NULL, "Make the endpoint from the address that you read.",
                  "rank %d's endpoint leads to rank %d, and its partner is rank %d", step->rank,
                  step->peer, step->rank ^ 1);
}
