/* What every blocking collective does before and after the real call. */
#include "probe/mpi/agreement.h"
#include "probe/mpi/thread_races.h"

#include <ranklab/random.h>
#include <unistd.h>

static uint32_t direction_of(const struct rl_collective *collective)
{
    switch (collective->exchange != NULL ? collective->exchange->flow : RL_FLOW_NONE) {
    case RL_FLOW_BROADCAST:
    case RL_FLOW_SCATTER:
        return RL_OP_FROM_ROOT;
    case RL_FLOW_GATHER:
    case RL_FLOW_REDUCE:
        return RL_OP_TO_ROOT;
    default:
        return 0;
    }
}

struct rl_pending rl_collective_op(const struct rl_collective *collective, uint64_t channel)
{
    rl_state_collective(channel);
    /* The two sides of an inter-communicator name the root differently. */
    const int root = collective->group->is_inter
                         ? RL_PEER_NONE
                         : rl_world_rank(collective->group, collective->root);
    return (struct rl_pending){
        .op = {.api = RL_API_MPI,
               .kind = RL_OP_COLLECTIVE,
               .channel = channel,
               .peer = RL_PEER_NONE,
               .tag = root >= 0 ? (uint64_t)root + 1 : 0,
               .bytes = collective->bytes,
               .flags = collective->flags | (root >= 0 ? direction_of(collective) : 0)}};
}

/* The maximum of a value and of its complement shows whether all ranks gave the same one. */
static bool all_agree(const struct rl_collective *collective, MPI_Comm comm)
{
    uint64_t signature = collective->pending.op.tag;
    for (const char *at = collective->name; *at != '\0'; at++)
        signature = rl_mix(signature, (uint64_t)*at);
    int64_t extremes[] = {(int64_t)signature, ~(int64_t)signature};
    PMPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT64_T, MPI_MAX, comm);
    return extremes[0] == ~extremes[1];
}

void rl_collective_enter(struct rl_collective *collective, MPI_Comm comm, uint64_t channel)
{
    /* Open MPI hangs in making a communicator if synchronising has moved an idup on unevenly. */
    const bool is_fragile = collective->group->has_idup && channel == collective->group->channel;
    /* Another rank may make this call past the probe, and would never join the comparison. */
    const bool synchronise = rl_strict() && !rl_mpi_is_bypassed && channel != RL_CHANNEL_UNKNOWN &&
                             !collective->group->is_inter && !is_fragile;
    collective->pending = rl_collective_op(collective, channel);
    if (!synchronise)
        collective->pending.op.flags |= RL_OP_MAY_BUFFER;
    rl_enter(&collective->call, collective->site, RL_WAIT_ALL, &collective->pending, 1);
    if (rl_strict() && channel == collective->group->channel)
        rl_record_collective(collective, synchronise ? RL_COLLECTIVE_SYNCHRONISES : 0);
    if (!synchronise || all_agree(collective, comm))
        return;
    /* Stay in the call, where the collector sees every rank's line and names the difference. */
    for (;;)
        pause();
}

int rl_collective_leave(struct rl_collective *collective, int result)
{
    if (result != MPI_SUCCESS)
        collective->pending.op.flags |= RL_OP_WITHDRAWN;
    rl_leave(&collective->call, &collective->pending, 1);
    if (collective->watch != NULL)
        rl_watch_leave(collective->watch, &collective->pending.op);
    return result;
}
