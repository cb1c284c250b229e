/* Maps each communicator to world ranks, and to a channel that all its members agree on. */
#include "probe/mpi/probe.h"

#include <ranklab/random.h>
#include <stdlib.h>

static int keyval = MPI_KEYVAL_INVALID;
static struct rl_group *world;
static struct rl_group nobody = {.references = 1, .rank = MPI_UNDEFINED};

struct rl_group *rl_group_keep(struct rl_group *group)
{
    group->references++;
    return group;
}

void rl_group_release(struct rl_group *group)
{
    if (--group->references == 0)
        free(group);
}

static int forget(MPI_Comm comm, int key, void *value, void *unused)
{
    (void)comm, (void)key, (void)unused;
    struct rl_group *group = value;
    group->is_freed = true;
    rl_close_channel(group->channel);
    rl_group_release(group);
    return MPI_SUCCESS;
}

static void add_local_members(struct rl_group *group, MPI_Comm comm, MPI_Group everyone)
{
    MPI_Group local;
    int size;
    PMPI_Comm_group(comm, &local);
    PMPI_Group_size(local, &size);
    for (int rank = 0, member; rank < size; rank++) {
        PMPI_Group_translate_ranks(local, 1, &rank, everyone, &member);
        if (member != MPI_UNDEFINED)
            rl_rank_set_add(&group->members, member);
    }
    PMPI_Group_free(&local);
}

/* Ranks in a call on an inter-communicator name the remote group, so that is the one mapped. */
static struct rl_group *describe(MPI_Comm comm)
{
    int inter, size;
    MPI_Group peers, everyone;
    PMPI_Comm_test_inter(comm, &inter);
    (inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &peers);
    PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
    PMPI_Group_size(peers, &size);
    struct rl_group *group = calloc(1, sizeof *group + (size_t)size * sizeof *group->world);
    if (group == NULL)
        abort();
    group->references = 1;
    group->size = size;
    PMPI_Group_rank(peers, &group->rank);
    for (int rank = 0; rank < size; rank++) {
        PMPI_Group_translate_ranks(peers, 1, &rank, everyone, &group->world[rank]);
        if (group->world[rank] == MPI_UNDEFINED)
            group->world[rank] = RL_PEER_NONE;
        else
            rl_rank_set_add(&group->members, group->world[rank]);
    }
    group->is_inter = inter;
    if (inter)
        add_local_members(group, comm, everyone);
    PMPI_Group_free(&peers);
    PMPI_Group_free(&everyone);
    PMPI_Comm_set_attr(comm, keyval, group);
    return group;
}

static uint64_t mix_members(uint64_t sum, const struct rl_group *group)
{
    for (size_t i = 0; i < RL_MAX_RANKS / 64; i++)
        sum = rl_mix(sum, group->members.words[i]);
    return sum;
}

/* No two communicators get the same, in whatever order threads make them. */
static uint64_t agree_on_number(const struct rl_group *group, MPI_Comm comm)
{
    static _Atomic int64_t made;
    const int64_t own = ++made * RL_MAX_RANKS + rl_own_block->setup.rank;
    int64_t highest, other = 0;
    PMPI_Allreduce(&own, &highest, 1, MPI_INT64_T, MPI_MAX, comm);
    if (group->is_inter) /* each group has heard of the other, and now hears of itself */
        PMPI_Allreduce(&highest, &other, 1, MPI_INT64_T, MPI_MAX, comm);
    return (uint64_t)(highest > other ? highest : other);
}

void rl_adopt_by_members(MPI_Comm comm)
{
    if (comm == MPI_COMM_NULL || rl_mpi_is_bypassed)
        return;
    struct rl_group *group = describe(comm);
    for (int rank = 0; rank < group->size; rank++)
        if (group->world[rank] < 0)
            return;
    group->channel = rl_mix(mix_members(0, group), agree_on_number(group, comm));
    rl_open_channel(group->channel, &group->members);
}

void rl_adopt_comm(MPI_Comm comm, uint64_t channel)
{
    if (comm == MPI_COMM_NULL || channel == RL_CHANNEL_UNKNOWN)
        return;
    struct rl_group *group = describe(comm);
    /* One split makes several communicators, and their members tell them apart. */
    group->channel = mix_members(channel, group);
    rl_open_channel(group->channel, &group->members);
}

uint64_t rl_child_channel(struct rl_group *parent)
{
    if (parent->channel == RL_CHANNEL_UNKNOWN)
        return RL_CHANNEL_UNKNOWN;
    return rl_mix(parent->channel, ++parent->children);
}

void rl_groups_begin(void)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &keyval, NULL);
    world = rl_group_keep(describe(MPI_COMM_WORLD));
    world->channel = RL_CHANNEL_WORLD;
    rl_open_channel(world->channel, &world->members);
    rl_adopt_comm(MPI_COMM_SELF, rl_child_channel(world));
}

void rl_require_mpi_running(uint32_t site)
{
    int initialised, finalised;
    PMPI_Initialized(&initialised);
    PMPI_Finalized(&finalised);
    if (!initialised || finalised)
        rl_refuse(site, "call-order", "Every MPI call belongs between MPI_Init and MPI_Finalize.",
                  "MPI is used %s", finalised ? "after MPI_Finalize" : "before MPI_Init");
}

struct rl_group *rl_group_of(MPI_Comm comm, uint32_t site)
{
    if (!rl_mpi_running)
        rl_join_late();
    if (!rl_mpi_running) {
        if (comm == MPI_COMM_WORLD)
            rl_require_mpi_running(site);
        return &nobody;
    }
    if (comm == MPI_COMM_WORLD)
        return world;
    if (comm == MPI_COMM_NULL || comm == NULL)
        return &nobody;
    if (rl_strict())
        rl_require_alive(comm, "communicator", site);
    struct rl_group *group = NULL;
    int found = 0;
    rl_blamed_site = site;
    const int result = PMPI_Comm_get_attr(comm, keyval, &group, &found);
    rl_blamed_site = 0;
    if (result != MPI_SUCCESS)
        return &nobody;
    return found ? group : describe(comm);
}
