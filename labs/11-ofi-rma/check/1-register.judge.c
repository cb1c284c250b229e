#include <ranklab/judge.h>

#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    const int n = c->size, yes = 1;
    rl_describe(c, "bytes = %zu", n * sizeof(int));
    for (int rank = 0; rank < c->ranks; rank++) {
        int *memory = rl_random_ints(c, n, 100, 999);
        rl_want_ints(c, rank, "returns a region", &yes, 1);
        rl_want_ints(c, rank, "all is set", &yes, 1);
        rl_give_ints(c, rank, "memory", memory, n);
        rl_want_ints(c, (rank + 1) % c->ranks, "read from the left", memory, n - 1);
        memory[n - 1] = rl_random_int(&c->random, 1, 99);
        rl_give_ints(c, (rank + c->ranks - 1) % c->ranks, "written to the right", &memory[n - 1],
                     1);
        rl_want_ints(c, rank, "memory", memory, n);
    }
}

static bool is_so(const rl_case *c, int rank, const char *question)
{
    const int *answer = rl_answer(c, rank, question);
    return answer != NULL && *answer == 1;
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        if (!is_so(c, rank, "returns a region"))
            rl_reject(c, RL_WRONG_RESULT, NULL, "Return the struct fid_mr * that fi_mr_reg makes.",
                      "share_memory returns NULL on rank %d", rank);
        if (!is_so(c, rank, "all is set"))
            rl_reject(c, RL_WRONG_RESULT, NULL,
                      "Each rank knows only its own start and key. rl_boot_exchange gives every "
                      "rank everyone's.",
                      "on rank %d, some entries of `all` are never set", rank);
    }
}
