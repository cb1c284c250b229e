/*
 * Calls that make a communicator. One made in any other way is still mapped to world ranks when
 * first used, but has no channel, so no deadlock is claimed on it.
 */
#include "probe/mpi/probe.h"

static void acquired(MPI_Comm comm, uint32_t site)
{
    if (comm != MPI_COMM_NULL)
        rl_acquired(comm, site, "communicator", "MPI_Comm_free");
}

#define CONSTRUCTOR(name, parameters, arguments)                           \
    int MPI_##name(MPI_Comm comm, UNWRAP parameters)                       \
    {                                                                      \
        MANAGING(rl_group_of(comm, collective.site));                      \
        rl_collective_enter(&collective, comm, collective.group->channel); \
        const int result = PMPI_##name(comm, UNWRAP arguments);            \
        const uint64_t channel = rl_child_channel(collective.group);       \
        if (result == MPI_SUCCESS) {                                       \
            rl_adopt_comm(*made, channel);                                 \
            acquired(*made, collective.site);                              \
        }                                                                  \
        return rl_collective_leave(&collective, result);                   \
    }

CONSTRUCTOR(Comm_dup, (MPI_Comm * made), (made))
CONSTRUCTOR(Comm_dup_with_info, (MPI_Info info, MPI_Comm *made), (info, made))
CONSTRUCTOR(Comm_split, (int colour, int key, MPI_Comm *made), (colour, key, made))
CONSTRUCTOR(Comm_split_type, (int type, int key, MPI_Info info, MPI_Comm *made),
            (type, key, info, made))
CONSTRUCTOR(Comm_create, (MPI_Group members, MPI_Comm *made), (members, made))
CONSTRUCTOR(Cart_create,
            (int count, const int sizes[], const int periodic[], int reorder, MPI_Comm *made),
            (count, sizes, periodic, reorder, made))
CONSTRUCTOR(Cart_sub, (const int kept[], MPI_Comm *made), (kept, made))
CONSTRUCTOR(Graph_create,
            (int nodes, const int index[], const int edges[], int reorder, MPI_Comm *made),
            (nodes, index, edges, reorder, made))
CONSTRUCTOR(Dist_graph_create_adjacent,
            (int in, const int sources[], const int in_weights[], int out, const int targets[],
             const int out_weights[], MPI_Info info, int reorder, MPI_Comm *made),
            (in, sources, in_weights, out, targets, out_weights, info, reorder, made))
CONSTRUCTOR(Dist_graph_create,
            (int count, const int sources[], const int degrees[], const int targets[],
             const int weights[], MPI_Info info, int reorder, MPI_Comm *made),
            (count, sources, degrees, targets, weights, info, reorder, made))
CONSTRUCTOR(Intercomm_merge, (int high, MPI_Comm *made), (high, made))

static void note_meeting(MPI_Comm made, uint32_t site)
{
    struct rl_group *group = rl_group_of(made, site);
    if (group->channel == RL_CHANNEL_UNKNOWN)
        return;
    const struct rl_collective collective = {
        .group = group, .root = MPI_PROC_NULL, .flags = RL_OP_NO_DATA};
    struct rl_pending meeting = rl_collective_op(&collective, group->channel);
    rl_start(&meeting);
    rl_finish(&meeting);
}

/* Who takes part is known only afterwards, so a rank in one of these counts as able to go on. */
#define GROUP_CONSTRUCTOR(name, parameters, arguments)                \
    int MPI_##name(MPI_Comm comm, UNWRAP parameters, MPI_Comm *made)  \
    {                                                                 \
        struct rl_call call;                                          \
        const uint32_t site = SITE();                                 \
        rl_group_of(comm, site);                                      \
        rl_enter(&call, site, RL_WAIT_NONE, NULL, 0);                 \
        const int result = PMPI_##name(comm, UNWRAP arguments, made); \
        if (result == MPI_SUCCESS) {                                  \
            rl_adopt_by_members(*made);                               \
            acquired(*made, site);                                    \
            note_meeting(*made, site);                                \
        }                                                             \
        rl_leave(&call, NULL, 0);                                     \
        return result;                                                \
    }

GROUP_CONSTRUCTOR(Comm_create_group, (MPI_Group members, int tag), (members, tag))
GROUP_CONSTRUCTOR(Intercomm_create, (int leader, MPI_Comm bridge, int remote_leader, int tag),
                  (leader, bridge, remote_leader, tag))

DESTRUCTOR(Comm_free, MPI_Comm, "communicator")
DESTRUCTOR(Comm_disconnect, MPI_Comm, "communicator")
