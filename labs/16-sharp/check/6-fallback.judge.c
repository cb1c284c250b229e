#include <ranklab/judge.h>

#include "common.h"

enum trouble {
    NONE,
    MANAGER_REFUSES,
    LAST_HOST_FAILS,
    FIRST_HOST_FAILS,
    TROUBLES
};

enum operation {
    SUM,
    MIN,
    MAX,
    PRODUCT, /* the one that no switch can do */
    OPERATIONS
};

static enum trouble trouble_of(const rl_case *c)
{
    return c->size % TROUBLES;
}

static bool has_room(const rl_case *c, int host)
{
    return trouble_of(c) != (host == 0 ? FIRST_HOST_FAILS : TROUBLES) &&
           trouble_of(c) != (host == c->hosts - 1 ? LAST_HOST_FAILS : TROUBLES);
}

static void prepare_operation(rl_case *c, enum operation operation)
{
    static const char *const names[] = {"sum", "min", "max", "product"};
    double *all = NULL;
    for (int host = 0; host < c->hosts; host++) {
        double *own = random_vector(c, 2, 99);
        rl_give_doubles(c, host, names[operation], own, c->size);
        for (int i = 0; all != NULL && i < c->size; i++)
            own[i] = (double[]){all[i] + own[i], fmin(all[i], own[i]), fmax(all[i], own[i]),
                                all[i] * own[i]}[operation];
        all = own;
    }
    for (int host = 0; host < c->hosts; host++)
        rl_want_doubles(c, host, names[operation], all, c->size);
}

void rl_judge_prepare(rl_case *c)
{
    static const char *const stories[] = {"every host can join", "the manager refuses",
                                          "the last host cannot join", "host 0 cannot join"};
    rl_describe(c, "%s, count = %d", stories[trouble_of(c)], c->size);
    for (int host = 0; host < c->hosts; host++) {
        give_hidden(c, host, "is locked", trouble_of(c) == MANAGER_REFUSES);
        give_hidden(c, host, "has room", has_room(c, host));
        give_hidden(c, host, "choice", 0);
        give_hidden(c, host, "is member", 0);
    }
    for (enum operation operation = 0; operation < OPERATIONS; operation++)
        prepare_operation(c, operation);
}

static bool said(const rl_case *c, int host, const char *name)
{
    const int *answer = rl_answer(c, host, name);
    return answer != NULL && *answer;
}

static void require_choice(rl_case *c, int host)
{
    const rl_step *join = rl_first_step(c, host, RL_STEP_MARK, "join_group");
    if (said(c, host, "choice") && trouble_of(c) != NONE)
        rl_reject(c, RL_WRONG_RESULT, join,
                  "Its switch would wait for ever for a part that never comes. The network is of "
                  "use only if all the hosts have joined, and each has to find that out.",
                  "host %d chooses the network, though not every host is in the group", host);
    if (!said(c, host, "choice") && trouble_of(c) == NONE)
        rl_reject(c, RL_WRONG_RESULT, join, "Fall back only if some host cannot join.",
                  "host %d does not choose the network, though every host can join", host);
}

void rl_judge_assess(rl_case *c)
{
    const uint64_t due = trouble_of(c) == NONE ? PRODUCT * vector_bytes(c) : 0;
    for (int host = 0; host < c->hosts; host++)
        require_choice(c, host);
    for (int host = 0; host < c->hosts; host++)
        if (said(c, host, "is member") && trouble_of(c) != NONE)
            rl_reject(c, RL_LEAK, rl_first_step(c, host, RL_STEP_MARK, "join_group"),
                      "Another job could use its slots. Call leave_group.",
                      "host %d stays in a group that is never used", host);
    rl_compare_answers(c);
    for (int host = 0; host < c->hosts; host++) {
        const uint64_t sent = rl_bytes_between(c, RL_STEP_SEND, host, parent_of(c, host));
        if (sent != due)
            rl_reject(
                c, RL_WRONG_TRAFFIC, NULL,
                "The switches should do each of MPI_SUM, MPI_MIN and MPI_MAX, once.",
                "host %d sends its switch %" PRIu64
                " bytes, and the vectors of the sum, the minimum and the maximum have %" PRIu64,
                host, sent, due);
    }
}
