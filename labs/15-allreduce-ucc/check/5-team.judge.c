#include "common.h"

static void prepare_reductions(rl_case *c, int root)
{
    double *sum = rl_room(c, c->size, sizeof *sum), *largest = rl_room(c, c->size, sizeof *largest);
    for (int rank = 0; rank < c->ranks; rank++) {
        const double *own = random_vector(c);
        rl_give_doubles(c, rank, "own", own, c->size);
        for (int i = 0; i < c->size; i++) {
            sum[i] += own[i];
            largest[i] = own[i] > largest[i] ? own[i] : largest[i];
        }
    }
    rl_want_doubles(c, root, "largest", largest, c->size);
    for (int rank = 0; rank < c->ranks; rank++)
        rl_want_doubles(c, rank, "sum", sum, c->size);
}

void rl_judge_prepare(rl_case *c)
{
    const int root = c->size == 1 || c->ranks == 1 ? 0 : rl_random_int(&c->random, 1, c->ranks - 1);
    const double *data = random_vector(c);
    rl_describe(c, "count = %d, root = %d", c->size, root);
    rl_tell_all(c, "root", root);
    rl_give_doubles(c, root, "data", data, c->size);
    for (int rank = 0; rank < c->ranks; rank++)
        rl_want_doubles(c, rank, "data", data, c->size);
    prepare_reductions(c, root);
}

static void require_collective(rl_case *c, int rank, const char *name, const char *type)
{
    if (rl_first_step(c, rank, RL_STEP_COLLECTIVE, name) == NULL)
        rl_reject(c, RL_WRONG_TRAFFIC, NULL,
                  "The results are right, but UCC has a collective for just this job.",
                  "rank %d posts no %s", rank, type);
}

void rl_judge_assess(rl_case *c)
{
    if (rl_first_step(c, 0, RL_STEP_CALL, "ucc_team_create_post") == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "Begin with ucc_team_create_post.",
                  "join_team makes no team");
    rl_require_api(c, "ucc", "This stage is about UCC. Move the data with ucc_collective_post.");
    rl_compare_answers(c);
    for (int rank = 0; rank < c->ranks; rank++) {
        require_collective(c, rank, "UCC_bcast", "UCC_COLL_TYPE_BCAST");
        require_collective(c, rank, "UCC_reduce", "UCC_COLL_TYPE_REDUCE");
        require_collective(c, rank, "UCC_allreduce", "UCC_COLL_TYPE_ALLREDUCE");
    }
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_COLLECTIVE && step->unfinished)
        rl_reject(c, RL_LEAK, step, "Once it is complete, release it with ucc_collective_finalize.",
                  "this collective is never finalized");
}
