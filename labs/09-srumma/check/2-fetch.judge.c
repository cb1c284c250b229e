#include "plan.h"

void rl_judge_prepare(rl_case *c)
{
    deal_job(c, shape_of(c), 1, true);
}

void rl_judge_assess(rl_case *c)
{
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_GET &&
        (step->tag % sizeof(double) != 0 || step->bytes % sizeof(double) != 0))
        rl_reject(c, RL_WRONG_RESULT, step,
                  "A piece's offset and words count doubles, and UCP counts bytes.",
                  "rank %d gets %d bytes from offset %d of a block, which cuts a double in two",
                  step->rank, (int)step->bytes, (int)step->tag);
    rl_compare_answers(c);
    require_exact_gets(c, shape_of(c));
}
