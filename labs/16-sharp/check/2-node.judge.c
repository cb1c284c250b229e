#include <ranklab/judge.h>

#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "count = %d", c->size);
    prepare_allreduce(c);
}

void rl_judge_assess(rl_case *c)
{
    require_tree_traffic(c);
}
