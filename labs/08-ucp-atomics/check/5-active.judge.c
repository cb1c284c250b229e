#include <ranklab/judge.h>
#include <string.h>

enum {
    ENTRIES = 5 /* from each rank */
};

void rl_judge_prepare(rl_case *c)
{
    const int length = c->ranks * ENTRIES * c->size;
    rl_describe(c, "each appends %d entries of %d int%s", ENTRIES, c->size,
                c->size == 1 ? "" : "s");
    rl_tell_all(c, "count", c->size);
    for (int rank = 0; rank < c->ranks; rank++)
        rl_give_ints(c, rank, "entries",
                     rl_random_ints(c, (size_t)ENTRIES * c->size, 1000, 999999999),
                     (size_t)ENTRIES * c->size);
    rl_give(c, 0, "log", RL_INT, length);
    rl_hide(c, "log");
    rl_want_ints(c, 0, "log's length", &length, 1);
}

static bool is_logged(const rl_case *c, const int *entry)
{
    const int *log = rl_answer(c, 0, "log");
    for (int at = 0; at < c->ranks * ENTRIES; at++)
        if (memcmp(log + at * c->size, entry, c->size * sizeof(int)) == 0)
            return true;
    return false;
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    rl_require_api(c, "ucp", "Use ucp_am_send_nbx.");
    for (int rank = 0; rank < c->ranks; rank++) {
        int sends = 0;
        for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
            if (step->kind == RL_STEP_SEND && rl_is_students(step) && ++sends > ENTRIES)
                rl_reject(c, RL_WRONG_TRAFFIC, step,
                          "One message can carry a whole entry, which also keeps it together.",
                          "rank %d sends more than one message for each entry", rank);
        for (int i = 0; i < ENTRIES; i++)
            if (!is_logged(c, (const int *)rl_answer(c, rank, "entries") + i * c->size))
                rl_reject(c, RL_WRONG_RESULT, NULL,
                          "The handler must copy the data to the log's end before it returns.",
                          "entry %d of rank %d is not in the log", i, rank);
    }
}
