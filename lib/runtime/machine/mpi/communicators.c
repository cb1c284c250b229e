/* Communicators are the real library's. Each has a team, which names it to the machine. */
#include "machine/mpi/layer.h"
#include "trace/record.h"

#include <stdlib.h>
#include <string.h>

static int team_key;
static MPI_Group world;

static int free_team(MPI_Comm comm, int key, void *team, void *unused)
{
    (void)comm, (void)key, (void)unused;
    free(team);
    return MPI_SUCCESS;
}

static size_t bytes_of_team(int size)
{
    return sizeof(struct rl_team) + (size_t)size * sizeof(int);
}

/* The members are part of the id, since one call may make several communicators. */
static struct rl_team *team_of_group(MPI_Group group, uint64_t id)
{
    int size, ranks[RL_MAX_RANKS];
    PMPI_Group_size(group, &size);
    struct rl_team *team = rl_probe_memory(bytes_of_team(size));
    team->size = size;
    PMPI_Group_rank(group, &team->rank);
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = rank;
    PMPI_Group_translate_ranks(group, size, ranks, world, team->members);
    for (int rank = 0; rank < size; rank++)
        id = rl_mix(id, (uint64_t)team->members[rank]);
    team->id = id;
    return team;
}

static struct rl_team *adopt(MPI_Comm comm, uint64_t id)
{
    if (comm == MPI_COMM_NULL)
        return NULL;
    MPI_Group group;
    PMPI_Comm_group(comm, &group);
    struct rl_team *team = team_of_group(group, id);
    PMPI_Group_free(&group);
    PMPI_Comm_set_attr(comm, team_key, team);
    return team;
}

void rl_teams_begin(void)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_team, &team_key, NULL);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    adopt(MPI_COMM_WORLD, 1);
}

int rl_team_of(MPI_Comm comm, struct rl_team **team)
{
    int is_known;
    TRY(PMPI_Comm_get_attr(comm, team_key, team, &is_known));
    if (!is_known) /* MPI_COMM_SELF */
        *team = adopt(comm, 0);
    return MPI_SUCCESS;
}

static uint64_t id_of_child(const struct rl_team *parent)
{
    return rl_mix(parent->id, parent->collectives);
}

struct rl_team *rl_child_team(const struct rl_team *parent)
{
    const size_t bytes = bytes_of_team(parent->size);
    struct rl_team *child = memcpy(rl_probe_memory(bytes), parent, bytes);
    child->id = id_of_child(parent);
    return child;
}

/* Members that make different calls get different keys, so they wait for each other in vain. */
struct rl_sim_collective rl_next_collective(struct rl_team *team, enum rl_sim_collective_kind kind,
                                            int root)
{
    const uint64_t call = rl_mix((uint64_t)kind, (uint64_t)root);
    return (struct rl_sim_collective){.kind = kind,
                                      .key = rl_mix(rl_mix(team->id, ++team->collectives), call),
                                      .size = team->size,
                                      .rank = team->rank,
                                      .root = root,
                                      .members = team->members};
}

void rl_meet(struct rl_meeting *meeting, struct rl_team *team)
{
    struct rl_sim_collective barrier = rl_next_collective(team, RL_SIM_BARRIER, 0);
    barrier.key = rl_mix(barrier.key, 0); /* not to be met by a plain barrier */
    barrier.needs_hosts = true;
    rl_begin_meeting(meeting, &barrier);
}

int rl_raise(MPI_Comm comm, int error)
{
    PMPI_Comm_call_errhandler(comm, error);
    return error;
}

/* Its parameters include `comm`, and end with `made`. */
#define CONSTRUCTOR(name, parameters, arguments)  \
    MODEL(name, parameters, arguments)            \
    {                                             \
        struct rl_team *team;                     \
        TRY(rl_team_of(comm, &team));             \
        struct rl_meeting meeting;                \
        rl_meet(&meeting, team);                  \
        const int result = PMPI_##name arguments; \
        if (result == MPI_SUCCESS)                \
            adopt(*made, id_of_child(team));      \
        rl_end_meeting(&meeting);                 \
        return result;                            \
    }

CONSTRUCTOR(Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made))
CONSTRUCTOR(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made), (comm, info, made))
CONSTRUCTOR(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm *made),
            (comm, colour, key, made))
CONSTRUCTOR(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), (comm, group, made))
CONSTRUCTOR(Cart_create,
            (MPI_Comm comm, int count, const int sizes[], const int periods[], int reorder,
             MPI_Comm *made),
            (comm, count, sizes, periods, reorder, made))
CONSTRUCTOR(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm *made), (comm, kept, made))
CONSTRUCTOR(Graph_create,
            (MPI_Comm comm, int count, const int index[], const int edges[], int reorder,
             MPI_Comm *made),
            (comm, count, index, edges, reorder, made))
CONSTRUCTOR(Dist_graph_create,
            (MPI_Comm comm, int count, const int sources[], const int degrees[],
             const int targets[], const int weights[], MPI_Info info, int reorder, MPI_Comm *made),
            (comm, count, sources, degrees, targets, weights, info, reorder, made))
CONSTRUCTOR(Dist_graph_create_adjacent,
            (MPI_Comm comm, int in, const int sources[], const int in_weights[], int out,
             const int targets[], const int out_weights[], MPI_Info info, int reorder,
             MPI_Comm *made),
            (comm, in, sources, in_weights, out, targets, out_weights, info, reorder, made))

MODEL(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made),
      (comm, type, key, info, made))
{
    (void)info;
    const int node = rl_node_of(rl_own_plan, rl_own_rank);
    return model_Comm_split(comm, type != MPI_UNDEFINED ? node : MPI_UNDEFINED, key, made);
}

/* It waits for the others here, and not in the wait for its request. */
MODEL(Comm_idup, (MPI_Comm comm, MPI_Comm *made, MPI_Request *handle), (comm, made, handle))
{
    TRY(model_Comm_dup(comm, made));
    struct rl_modelled_request *request = rl_new_request(comm);
    rl_complete_now(request);
    *handle = rl_handle_of(request);
    return MPI_SUCCESS;
}

MODEL(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made),
      (comm, group, tag, made))
{
    struct rl_team *parent;
    int rank;
    TRY(rl_team_of(comm, &parent));
    TRY(PMPI_Group_rank(group, &rank));
    if (rank == MPI_UNDEFINED)
        return PMPI_Comm_create_group(comm, group, tag, made);
    struct rl_team *team = team_of_group(group, rl_mix(~parent->id, (uint64_t)tag));
    team->collectives = (*rl_counter(team->id))++;
    struct rl_meeting meeting;
    rl_meet(&meeting, team);
    const int result = PMPI_Comm_create_group(comm, group, tag, made);
    if (result == MPI_SUCCESS)
        adopt(*made, id_of_child(team));
    rl_end_meeting(&meeting);
    free(team);
    return result;
}

/* Within one world it is a free. */
MODEL(Comm_disconnect, (MPI_Comm * comm), (comm))
{
    return PMPI_Comm_free(comm);
}
