#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    prepare_block_sums(c, THREADS);
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    if (c->size < COUNTED_FROM)
        return;
    require_tree(c);
    limit_divergence(c);
}
