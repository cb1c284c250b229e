#include "plan.h"

#include <string.h>

void rl_judge_prepare(rl_case *c)
{
    deal_job(c, shape_of(c), 1, true);
    for (int rank = 0; rank < c->ranks; rank++) {
        give_notes(c, rank, "fetched", list_of(c, shape_of(c), rank).count);
        give_notes(c, rank, "covered", list_of(c, shape_of(c), rank).count);
    }
}

static void require_overlap(rl_case *c, int rank)
{
    const int count = list_of(c, shape_of(c), rank).count;
    const int *fetched = rl_answer(c, rank, "fetched"), *covered = rl_answer(c, rank, "covered");
    int product = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        if (step->kind != RL_STEP_MARK || strcmp(step->name, "multiply_add") != 0)
            continue;
        if (++product < count && fetched[product] && !covered[product - 1])
            rl_reject(c, RL_WRONG_TRAFFIC, step,
                      "The result is right, but the network is idle during this product. Call "
                      "start_fetch for the next task before it, and finish_fetch only after it.",
                      "rank %d makes product %d of %d with no fetch on its way", rank, product,
                      count);
    }
    if (product == 0)
        rl_reject(c, RL_WRONG_TRAFFIC, NULL,
                  "Use the supplied function: its call is how the check sees when you compute.",
                  "rank %d never calls multiply_add", rank);
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    require_exact_gets(c, shape_of(c));
    for (int rank = 0; rank < c->ranks; rank++)
        require_overlap(c, rank);
}
