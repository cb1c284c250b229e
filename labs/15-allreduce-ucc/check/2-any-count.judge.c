#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    prepare_allreduce(c);
}

static void limit_rounds(rl_case *c)
{
    const int allowed = floor_log2(c->ranks) + 2;
    const rl_step *latest = NULL;
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_SEND && (latest == NULL || step->round > latest->round))
        latest = step;
    if (latest != NULL && latest->round > allowed)
        rl_reject(c, RL_WRONG_TRAFFIC, latest,
                  "The sum is right, but it comes too slowly. Take as many hosts as you can, and "
                  "give each extra rank a host of its own, so that all are served in one round.",
                  "this takes %d rounds where %d will do: rank %d sends to rank %d in round %d",
                  latest->round, allowed, latest->rank, latest->peer, latest->round);
}

void rl_judge_assess(rl_case *c)
{
    require_messages_only(c);
    rl_compare_answers(c);
    /* Catches a route that the probe does not see, such as a PMPI_ call. */
    for (int rank = 0; c->ranks > 1 && rank < c->ranks; rank++)
        if (sent_by(c, rank).bytes < vector_bytes(c))
            rl_reject(c, RL_WRONG_TRAFFIC, NULL, "Use MPI_Send, MPI_Recv and allreduce_among.",
                      "rank %d's data does not leave it in messages", rank);
    limit_rounds(c);
}
