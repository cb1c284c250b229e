#include "arrays.h"

void rl_judge_prepare(rl_case *c)
{
    deal_arrays(c, false);
}

void rl_judge_assess(rl_case *c)
{
    require_one_crossing(c);
}
