#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "length = %d", c->size);
    for (int rank = 0; rank < c->ranks; rank += 2) {
        const int *letter = rl_random_ints(c, c->size, 100, 999);
        rl_give_ints(c, rank, "letter", letter, c->size);
        rl_want_ints(c, rank + 1, "letter", letter, c->size);
        rl_want_ints(c, rank + 1, "length", &c->size, 1);
    }
}

/* The flag is at offset 0, and the letter after it. */
static void require_order(rl_case *c, int rank)
{
    const rl_step *unordered = NULL, *flag = NULL;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        if (step->kind == RL_STEP_FENCE || step->kind == RL_STEP_FLUSH_DONE)
            unordered = NULL;
        if (step->kind != RL_STEP_PUT && step->kind != RL_STEP_ATOMIC)
            continue;
        if (step->tag == 0)
            flag = step;
        if (step->tag + step->bytes > sizeof(uint64_t))
            unordered = step;
        if (flag != NULL && unordered != NULL)
            rl_reject(
                c, RL_MISSING_FLUSH, flag,
                "Puts may land in any order, and so may the bytes of one put. Waiting for a put "
                "only frees its buffer. Something must keep the flag behind the letter.",
                "the flag may land before the letter, which is put on line %d", unordered->line);
    }
}

void rl_judge_assess(rl_case *c)
{
    rl_require_api(c, "ucp", "Use puts.");
    rl_forbid_messages(c, "The flag is what tells the other rank.");
    for (int rank = 0; rank < c->ranks; rank += 2)
        require_order(c, rank);
}
