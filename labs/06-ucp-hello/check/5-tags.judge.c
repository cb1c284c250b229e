#include <ranklab/judge.h>

enum {
    KINDS = 3
};

/* With a step of 256 or more, numbers differ only in their upper bits, as in a large job. */
void rl_judge_prepare(rl_case *c)
{
    const int kinds[KINDS] = {c->size, 0, 3 * c->size};
    const int *values = rl_random_ints(c, (size_t)c->ranks * KINDS, 100, 999999);
    int *senders = rl_room(c, c->ranks, sizeof *senders);
    for (int rank = 0; rank < c->ranks; rank++)
        senders[rank] = rank * c->size;
    rl_describe(c, "each sends kinds %d, %d and %d", kinds[0], kinds[1], kinds[2]);
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give_ints(c, rank, "kinds", kinds, KINDS);
        rl_give_ints(c, rank, "senders", senders, c->ranks);
        rl_give_ints(c, rank, "values sent", &values[rank * KINDS], KINDS);
    }
    rl_hide(c, "kinds");
    rl_want_ints(c, 0, "values received", values, (size_t)c->ranks * KINDS);
    rl_show_as_matrix(c, KINDS);
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    rl_require_api(c, "ucp", "Use UCP's tagged messages.");
    for (int rank = 0; rank < c->ranks; rank++)
        if (rl_bytes_between(c, RL_STEP_SEND, rank, 0) != KINDS * sizeof(int))
            rl_reject(c, RL_WRONG_TRAFFIC, rl_first_step(c, rank, RL_STEP_SEND, NULL),
                      "The sender and the kind can travel in the tag, which costs nothing.",
                      "rank %d's messages hold more than their one int", rank);
}
