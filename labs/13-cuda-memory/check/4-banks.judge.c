#include "common.h"

enum {
    CONFLICTS_PER_BLOCK = 4
};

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
    rl_limit_counter(c, RL_BANK_CONFLICTS, CONFLICTS_PER_BLOCK * blocks_for(c->size, THREADS),
                     "Words that are 32 apart share a bank. Choose the pairs so that neighbouring "
                     "threads touch neighbouring words.");
}
