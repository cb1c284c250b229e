#include <ranklab/judge.h>

#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    const int *values = rl_random_ints(c, c->ranks, 100, 999);
    for (int rank = 0; rank < c->ranks; rank++) {
        ask(c, rank, "opened");
        rl_give_ints(c, rank, "value", &values[rank], 1);
        rl_want_ints(c, (rank + 1) % c->ranks, "heard", &values[rank], 1);
    }
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        if (!is_so(c, rank, "opened"))
            rl_reject(c, RL_WRONG_RESULT, NULL,
                      "Each call puts its object where its last argument but one points, such as "
                      "&s->domain.",
                      "on rank %d, one of s->fabric, domain, av, cq and ep is still NULL", rank);
}
