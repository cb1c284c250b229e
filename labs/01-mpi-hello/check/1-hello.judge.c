#include <ranklab/judge.h>

/* Students are invited to play with this stage, so only its idea is required. */
void rl_judge_assess(rl_case *c)
{
    if (*rl_output(c, 0) == '\0')
        rl_reject(c, RL_WRONG_RESULT, NULL, "`ranklab reset 1.1` brings back the original.",
                  "rank 0 prints nothing");
    for (int rank = 1; rank < c->ranks; rank++)
        if (rl_bytes_between(c, RL_STEP_SEND, rank, 0) == 0)
            rl_reject(c, RL_WRONG_TRAFFIC, NULL, "`ranklab reset 1.1` brings back the original.",
                      "rank %d sends no greeting to rank 0", rank);
}
