/* Which ranks can never leave the call that they are in. docs/findings.md gives the rules. */
#ifndef RL_DIAGNOSE_WAITS_H
#define RL_DIAGNOSE_WAITS_H

#include "model/model.h"

/* A wait that the library may end by itself, by buffering, is given this long to do so. */
#define RL_BUFFERING_PATIENCE (500 * RL_MILLISECOND)

struct rl_obstacle {
    const struct rl_op *op; /* NULL unless the rank is stuck */
    int rank;               /* one whose move it needs */
};

/* Fills in one obstacle for each rank, and returns how many ranks are stuck. */
int rl_find_stuck(const struct rl_model *model, struct rl_obstacle obstacles[]);

/* It has stood in one blocking call for long enough that its snapshot can be relied on. */
bool rl_stands_in_call(const struct rl_process *process);

/* A lock that `holder` has, and that cannot be held together with `wanted`; or NULL. */
const struct rl_op *rl_lock_in_the_way(const struct rl_process *holder, const struct rl_op *wanted);

/* The first operation that its call waits for, or NULL. */
const struct rl_op *rl_awaited(const struct rl_process *process);

/* "waits for rank 2 to send (tag 5)"; `rank` stands in for a collective's missing members. */
char *rl_describe_wait(const struct rl_model *model, int waiter, const struct rl_op *op, int rank);

/* It waits at the end of its work: in MPI_Finalize, or in a stage's driver. */
static inline bool rl_is_final_barrier(const struct rl_op *op)
{
    return op->channel == RL_CHANNEL_BOOT ||
           (op->channel == RL_CHANNEL_LIFETIME && op->sequence > 1);
}

/* Names a message that is there for the taking, had the receive asked for it. NULL if none is. */
char *rl_near_miss(const struct rl_model *model, int rank, const struct rl_op *op);

#endif
