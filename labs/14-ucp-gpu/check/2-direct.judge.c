#include "arrays.h"

void rl_judge_prepare(rl_case *c)
{
    deal_arrays(c, false);
}

void rl_judge_assess(rl_case *c)
{
    require_one_crossing(c);
    forbid_copies(c);
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_KERNEL)
        rl_reject(c, RL_WRONG_TRAFFIC, step,
                  "The result is right, but a copy by a kernel is still a copy.",
                  "rank %d launches kernel %s, and this stage needs none", step->rank, step->name);
}
