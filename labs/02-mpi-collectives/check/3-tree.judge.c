#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    /* The smallest case has root 0, so that the tree can be got right before the shift. */
    const int root = c->size == 1 || c->ranks == 1 ? 0 : rl_random_int(&c->random, 1, c->ranks - 1);
    const int *data = rl_random_ints(c, c->size, 1, 999999);
    rl_describe(c, "count = %d, root = %d", c->size, root);
    rl_tell_all(c, "root", root);
    rl_give_ints(c, root, "data", data, c->size);
    for (int rank = 0; rank < c->ranks; rank++)
        rl_want_ints(c, rank, "data", data, c->size);
}

static void limit_rounds(rl_case *c)
{
    int allowed = 0;
    while (1 << allowed < c->ranks)
        allowed++;
    const rl_step *latest = NULL;
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_SEND && (latest == NULL || step->round > latest->round))
        latest = step;
    if (latest != NULL && latest->round > allowed)
        rl_reject(
            c, RL_WRONG_TRAFFIC, latest,
            "The data arrives, but too slowly. A rank can send once in a round, so the number "
            "that hold the data can double each round, if every one of them passes it on.",
            "this takes %d rounds where %d will do: rank %d sends to rank %d in round %d",
            latest->round, allowed, latest->rank, latest->peer, latest->round);
}

/* Catches a route that the probe does not see, such as a PMPI_ call. */
static void require_messages(rl_case *c)
{
    int served = 0;
    for (int rank = 0; rank < c->ranks; rank++) {
        uint64_t bytes = 0;
        for (int peer = 0; peer < c->ranks; peer++)
            bytes += rl_bytes_between(c, RL_STEP_SEND, peer, rank);
        served += bytes >= c->size * sizeof(int);
    }
    if (served < c->ranks - 1)
        rl_reject(c, RL_WRONG_TRAFFIC, NULL, "Build the tree from MPI_Send and MPI_Recv.",
                  "the data reaches only %d of the %d other ranks in messages", served,
                  c->ranks - 1);
}

void rl_judge_assess(rl_case *c)
{
    const char *advice =
        "This stage is about what happens inside MPI_Bcast. Use MPI_Send and MPI_Recv.";
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_COLLECTIVE)
        rl_reject(c, RL_FORBIDDEN_CALL, step, advice, "%s is a collective", step->name);
    rl_compare_answers(c);
    require_messages(c);
    limit_rounds(c);
}
