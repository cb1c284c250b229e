/* A collective as the messages that one of its members sends and receives, round by round. */
#ifndef RL_SIM_ALGORITHMS_H
#define RL_SIM_ALGORITHMS_H

#include "sim/arena.h"
#include "sim/operations.h"

struct rl_sim_action {
    enum rl_sim_action_kind {
        RL_ACTION_SEND,
        RL_ACTION_RECEIVE,
        RL_ACTION_WAIT,               /* for all before it */
        RL_ACTION_ASSEMBLE,           /* with `peer` members in all, at no cost */
        RL_ACTION_REDUCE_IN_SWITCHES, /* likewise, each from a node of its own */
    } kind;
    int peer;
    uint64_t bytes;
};

struct rl_sim_schedule {
    uint64_t key;
    struct rl_sim_action *actions;
    size_t count, room;
    size_t done;
};

void rl_plan_collective(const struct rl_sim_plan *plan, struct rl_arena *arena,
                        const struct rl_sim_collective *collective,
                        struct rl_sim_schedule *schedule);

#endif
