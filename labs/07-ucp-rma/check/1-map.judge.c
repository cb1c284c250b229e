#include <ranklab/judge.h>
#include <string.h>

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "count = %d", c->size);
    rl_tell_all(c, "shared", strcmp(c->transport, "sm") == 0);
    for (int rank = 0; rank < c->ranks; rank++) {
        const int *values = rl_random_ints(c, c->size, 100, 999);
        rl_give_ints(c, rank, "values put", values, c->size);
        rl_want_ints(c, (rank + 1) % c->ranks, "registered", values, c->size);
        rl_want_ints(c, (rank + 1) % c->ranks, "allocated", values, c->size);
    }
}
