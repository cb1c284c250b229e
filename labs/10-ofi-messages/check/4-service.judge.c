#include <ranklab/judge.h>

#include "common.h"

void rl_judge_prepare(rl_case *c)
{
    const int *values = rl_random_ints(c, c->ranks - 1, 100, 999);
    for (int rank = 0; rank < c->ranks; rank++)
        ask(c, rank, "ready");
    for (int rank = 1; rank < c->ranks; rank++)
        rl_give_ints(c, rank, "value", &values[rank - 1], 1);
    rl_want_ints(c, 0, "heard", values, c->ranks - 1);
}

void rl_judge_assess(rl_case *c)
{
    if (!is_so(c, 0, "ready"))
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "Give fi_getinfo both, with the flag which says that they are this side's own. "
                  "Then open the station.",
                  "the server has no endpoint at the given node and service");
    for (int rank = 1; rank < c->ranks; rank++)
        if (!is_so(c, rank, "ready"))
            rl_reject(c, RL_WRONG_RESULT, NULL,
                      "In the client's fi_info, src_addr is its own name and dest_addr is the "
                      "server's. Return what fi_av_insert stores, not what it returns.",
                      "the address that open_client returns on rank %d is not the server's", rank);
}
