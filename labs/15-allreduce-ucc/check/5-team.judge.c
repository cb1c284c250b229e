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

static void require_collective(rl_case *c, int rank, const char *name, const char *function,
                               const char *type)
{
    if (rl_first_step(c, rank, RL_STEP_COLLECTIVE, name) == NULL)
        rl_reject(c, RL_WRONG_TRAFFIC, NULL,
                  "Each of the three functions has a type of collective of its own. "
                  "ucc_collective_init only prepares one, and ucc_collective_post starts it.",
                  "rank %d posts no %s, which %s needs", rank, type, function);
}

static int count_calls(const rl_case *c, int rank, const char *name)
{
    int count = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
        count += step->kind == RL_STEP_CALL && strcmp(step->name, name) == 0;
    return count;
}

static void require_finalized(rl_case *c, int rank)
{
    const int made = count_calls(c, rank, "ucc_collective_init"),
              released = count_calls(c, rank, "ucc_collective_finalize");
    if (released < made)
        rl_reject(c, RL_LEAK, rl_first_step(c, rank, RL_STEP_CALL, "ucc_collective_init"),
                  "Once a collective is complete, release it with ucc_collective_finalize.",
                  "rank %d makes %d collectives, and finalizes %d", rank, made, released);
}

void rl_judge_assess(rl_case *c)
{
    if (rl_first_step(c, 0, RL_STEP_CALL, "ucc_team_create_post") == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "Begin with ucc_team_create_post.",
                  "join_team makes no team");
    if (rl_first_step(c, 0, RL_STEP_CALL, "ucc_team_destroy") == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "Give ucc_team_create_post the address of team.handle.",
                  "the team that join_team returns has no handle");
    rl_require_api(c, "ucc", "This stage is about UCC. Move the data with ucc_collective_post.");
    for (int rank = 0; rank < c->ranks; rank++) {
        require_collective(c, rank, "UCC_bcast", "team_broadcast", "UCC_COLL_TYPE_BCAST");
        require_collective(c, rank, "UCC_reduce", "team_largest", "UCC_COLL_TYPE_REDUCE");
        require_collective(c, rank, "UCC_allreduce", "team_sum", "UCC_COLL_TYPE_ALLREDUCE");
    }
    rl_compare_answers(c);
    for (int rank = 0; rank < c->ranks; rank++)
        require_finalized(c, rank);
}
