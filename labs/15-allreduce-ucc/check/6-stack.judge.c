#include "common.h"

/* Each rank adds its left neighbour's share to its own, so every share counts twice. */
void rl_judge_prepare(rl_case *c)
{
    double *sum = rl_room(c, c->size, sizeof *sum);
    rl_describe(c, "count = %d", c->size);
    for (int rank = 0; rank < c->ranks; rank++) {
        const double *own = random_vector(c);
        rl_give_doubles(c, rank, "own", own, c->size);
        for (int i = 0; i < c->size; i++)
            sum[i] += 2 * own[i];
    }
    for (int rank = 0; rank < c->ranks; rank++)
        rl_want_doubles(c, rank, "sum", sum, c->size);
}

/* The calls between one MPI call and the next were made beneath it. */
static bool has_beneath(const rl_step *call, const char *api)
{
    for (const rl_step *step = call + 1; step->kind != RL_STEP_END; step++) {
        if (step->kind == RL_STEP_CALL && strcmp(step->api, "mpi") == 0)
            return false;
        if (step->kind == RL_STEP_CALL && strcmp(step->api, api) == 0)
            return true;
    }
    return false;
}

static void require_layer(rl_case *c, const char *name, const char *api, const char *layer,
                          const char *advice)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const rl_step *call = rl_first_step(c, rank, RL_STEP_CALL, name);
        if (call == NULL)
            rl_reject(c, RL_WRONG_TRAFFIC, NULL, "Leave smooth_and_sum as it was.",
                      "rank %d no longer calls %s", rank, name);
        else if (!has_beneath(call, api))
            rl_reject(c, RL_WRONG_TRAFFIC, call, advice, "%s does not go through %s", name, layer);
    }
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    require_layer(c, "MPI_Sendrecv", "ucp", "UCX",
                  "Open MPI carries messages with one component of its `pml` framework. Setting a "
                  "component's parameters does not choose it.");
    require_layer(c, "MPI_Allreduce", "ucc", "UCC",
                  "Several components of the `coll` framework offer an allreduce, and Open MPI "
                  "takes only one of those that are enabled. It says nothing about the others.");
}
