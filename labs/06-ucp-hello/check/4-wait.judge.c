#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "messages of %d int%s", c->size, c->size == 1 ? "" : "s");
    for (int rank = 0; rank < c->ranks; rank++) {
        const int *values = rl_random_ints(c, c->size, 100, 999);
        rl_give_ints(c, rank, "sent", values, c->size);
        rl_want_ints(c, (rank + 1) % c->ranks, "received", values, c->size);
    }
}
