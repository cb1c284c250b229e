#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const int *values = rl_random_ints(c, c->size, 100, 999);
        rl_give_ints(c, rank, "region", values, c->size);
        rl_want_ints(c, (rank + 1) % c->ranks, "fetched", values, c->size);
    }
}

void rl_judge_assess(rl_case *c)
{
    rl_require_api(c, "ucp", "Use UCP's tagged messages.");
    rl_require_release(c, "ucp_rkey_pack", "ucp_rkey_buffer_release");
}
