#include <ranklab/judge.h>

#include "common.h"

struct range {
    int first;
    int count;
};

/* Across every border; inside one part; empty; and ending exactly on a border. */
static struct range range_of(const rl_case *c, int rank)
{
    const int n = c->size;
    const struct range ranges[] = {{n / 2, n * c->ranks - n / 2 - n / 3},
                                   {n / 3, (n + 1) / 2},
                                   {n, 0},
                                   {n + n / 2, 2 * n - n / 2}};
    return ranges[rank];
}

static uint64_t bytes_owned(const rl_case *c, struct range range, int owner)
{
    uint64_t bytes = 0;
    for (int i = range.first; i < range.first + range.count; i++)
        bytes += i / c->size == owner ? sizeof(int) : 0;
    return bytes;
}

void rl_judge_prepare(rl_case *c)
{
    const int n = c->size;
    const int *whole = rl_random_ints(c, (size_t)c->ranks * n, 100, 999);
    rl_describe(c, "n = %d", n);
    rl_tell_all(c, "n", n);
    for (int rank = 0; rank < c->ranks; rank++) {
        const struct range range = range_of(c, rank);
        rl_give_ints(c, rank, "part", &whole[(size_t)rank * n], n);
        rl_give_ints(c, rank, "first", &range.first, 1);
        rl_give_ints(c, rank, "count", &range.count, 1);
        rl_want_ints(c, rank, "values", &whole[range.first], range.count);
        for (int owner = 0; owner < c->ranks; owner++)
            rl_expect_bytes(c, rank, owner, bytes_owned(c, range, owner));
    }
}

void rl_judge_assess(rl_case *c)
{
    require_completions(c);
    rl_compare_answers(c);
    require_libfabric(c);
    rl_forbid_messages(c, "A read needs no help from its target.");
    for (int rank = 0; rank < c->ranks; rank++)
        for (int owner = 0; owner < c->ranks; owner++)
            require_one(c, RL_STEP_GET, rank, owner, bytes_owned(c, range_of(c, rank), owner),
                        "The result is right, but every read is a round trip. Cut the range at "
                        "the ranks' borders, and read each piece that is not empty in one go.");
}
