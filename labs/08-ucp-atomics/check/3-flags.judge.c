#include <inttypes.h>
#include <ranklab/judge.h>

enum {
    SET,
    CLEAR,
    TOGGLE,
    CLAIM,
    STEPS,
    BITS = 64
};

static const char *const functions[STEPS] = {"set_flags", "clear_flags", "toggle_flags",
                                             "claim_flag"};

void rl_judge_prepare(rl_case *c)
{
    const uint64_t start = rl_random_next(&c->random);
    for (int rank = 0; rank < c->ranks; rank++) {
        uint64_t *flags = rl_give(c, rank, "flags", RL_INT64, STEPS);
        for (int step = SET; step <= TOGGLE; step++) {
            const uint64_t half = rl_random_next(&c->random);
            flags[step] = half & rl_random_next(&c->random);
        }
        flags[CLAIM] = *(uint64_t *)rl_give(c, rank, "word", RL_INT64, 1) = rank == 0 ? start : 0;
        rl_give(c, rank, "won", RL_INT, BITS);
        for (int step = SET; step < STEPS; step++)
            rl_give(c, rank, functions[step], RL_INT64, 1);
    }
}

static uint64_t number(const rl_case *c, int rank, const char *name, int index)
{
    return ((const uint64_t *)rl_answer(c, rank, name))[index];
}

/* Returns what the word should be after a step that found it as `before`. */
static uint64_t judge_step(rl_case *c, int step, uint64_t before)
{
    uint64_t due = step == CLAIM ? UINT64_MAX : before;
    for (int rank = 0; rank < c->ranks && step != CLAIM; rank++) {
        const uint64_t flags = number(c, rank, "flags", step);
        due = step == SET ? due | flags : step == CLEAR ? due & ~flags : due ^ flags;
    }
    const uint64_t found = number(c, 0, functions[step], 0);
    if (found != due)
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "Check the operation and its operand, bit by bit, and that the change has landed "
                  "when the function returns.",
                  "%s on every rank turns %016" PRIx64 " into %016" PRIx64
                  ", and should give %016" PRIx64,
                  functions[step], before, found, due);
    return due;
}

static void judge_claims(rl_case *c, uint64_t before)
{
    for (int bit = 0; bit < BITS; bit++) {
        const int was_set = (int)(before >> bit & 1);
        int winners = 0;
        for (int rank = 0; rank < c->ranks; rank++)
            winners += ((const int *)rl_answer(c, rank, "won"))[bit];
        if (winners != !was_set)
            rl_reject(c, RL_WRONG_RESULT, NULL, "Look at that one bit of the old value.",
                      "flag %d was %d, and claim_flag returns true on %d of the ranks", bit,
                      was_set, winners);
    }
}

void rl_judge_assess(rl_case *c)
{
    uint64_t word = number(c, 0, "flags", CLAIM);
    rl_require_landed(c);
    for (int step = SET; step <= TOGGLE; step++)
        word = judge_step(c, step, word);
    judge_step(c, CLAIM, word);
    judge_claims(c, word);
    rl_require_api(c, "ucp", "Use ucp_atomic_op_nbx.");
    for (int rank = 0; rank < c->ranks; rank++) {
        int atomics = 0;
        for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
            if (step->kind == RL_STEP_PUT || step->kind == RL_STEP_GET ||
                (step->kind == RL_STEP_ATOMIC && ++atomics > CLAIM + BITS))
                rl_reject(c, RL_WRONG_TRAFFIC, step,
                          "The result is right, but another rank can come between two operations.",
                          "each function should use one atomic and nothing else");
    }
}
