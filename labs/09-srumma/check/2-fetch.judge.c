#include "plan.h"

void rl_judge_prepare(rl_case *c)
{
    deal_job(c, shape_of(c), 1, true);
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    require_exact_gets(c, shape_of(c));
}
