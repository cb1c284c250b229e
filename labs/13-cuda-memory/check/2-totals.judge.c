#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "n = %d", c->size);
    const int *in = give_inputs(c, c->size);
    int *out = rl_want(c, 0, "out", RL_INT, c->size);
    for (int i = 0; i < c->size; i++)
        out[i] = in[i] + (i % THREADS > 0 ? out[i - 1] : 0);
}
