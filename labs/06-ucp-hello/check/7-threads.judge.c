#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "count = %d", c->size);
    for (int rank = 0; rank < c->ranks; rank++) {
        const int *numbers = rl_random_ints(c, c->size, 100, 999);
        rl_give_ints(c, rank, "numbers sent", numbers, c->size);
        rl_want_ints(c, rank ^ 1, "numbers heard", numbers, c->size);
    }
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    rl_require_release(c, "ucp_worker_create", "ucp_worker_destroy");
    if (rl_first_step(c, 0, RL_STEP_CALL, "ucp_cleanup") == NULL)
        rl_reject(c, RL_LEAK, NULL, NULL, "the context is never given to ucp_cleanup");
}
