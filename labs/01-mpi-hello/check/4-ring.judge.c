#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    /* The first case has small numbers, to be followed by hand. */
    const int *values = rl_random_ints(c, c->ranks, 1, c->size);
    int sum = 0;
    for (int rank = 0; rank < c->ranks; rank++)
        sum += values[rank];
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give_ints(c, rank, "value", &values[rank], 1);
        rl_want_ints(c, rank, "sum", &sum, 1);
        rl_expect_bytes(c, rank, (rank + 1) % c->ranks, (c->ranks - 1) * sizeof(int));
    }
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    rl_require_neighbours(
        c, true,
        "The sum is right, but in a ring a rank talks only to `left` and `right`. "
        "Values reach the others by being passed on.");
}
