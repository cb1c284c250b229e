#include "arrays.h"

void rl_judge_prepare(rl_case *c)
{
    deal_arrays(c, true);
}

/* Whether such a kernel sees the data is luck, so the order is judged ahead of the numbers. */
static void require_gets_before_kernels(rl_case *c, int rank)
{
    int gets = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        gets += (step->kind == RL_STEP_GET) - (step->kind == RL_STEP_GET_DONE);
        if (step->kind == RL_STEP_KERNEL && gets > 0)
            rl_reject(c, RL_WRONG_TRAFFIC, step,
                      "A stream orders only CUDA's own work. It knows nothing of the get, so the "
                      "kernel may start while the array is half filled.",
                      "rank %d launches %s before its get is complete", rank, step->name);
    }
}

/* A pipeline, which fetches one piece while it squares another, has several gets and is right. */
static bool has_one_get(const rl_case *c, int rank)
{
    const rl_step *get = rl_first_step(c, rank, RL_STEP_GET, NULL);
    return get != NULL && get->bytes == c->size * sizeof(float);
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        if (has_one_get(c, rank))
            require_gets_before_kernels(c, rank);
    require_one_crossing(c);
    forbid_copies(c);
}
