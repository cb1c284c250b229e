/* Collectives, blocking and not. A rank's bytes are those that it contributes. */
#include "probe/mpi/agreement.h"
#include "probe/mpi/requests.h"

static uint64_t payload_of_each(int shares, const int counts[], MPI_Datatype type,
                                const MPI_Datatype types[])
{
    uint64_t bytes = 0;
    for (int i = 0; counts != NULL && i < shares; i++)
        bytes += rl_payload(counts[i], types != NULL ? types[i] : type);
    return bytes;
}

static uint64_t payload_of_own(const struct rl_group *group, const int counts[], MPI_Datatype type)
{
    return counts != NULL && group->rank >= 0 ? rl_payload(counts[group->rank], type) : 0;
}

struct rl_degrees rl_degrees_in(const struct rl_group *group, MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, count = 0, weighted;
    if (group->size > 0)
        PMPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        struct rl_degrees degrees;
        PMPI_Dist_graph_neighbors_count(comm, &degrees.in, &degrees.out, &weighted);
        return degrees;
    }
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &count);
        count *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, group->rank, &count);
    }
    return (struct rl_degrees){count, count};
}

static void begin_blocking(struct rl_collective *collective, MPI_Comm comm)
{
    rl_note_collective_read(collective);
    rl_collective_enter(collective, comm, collective->group->channel);
    if (rl_strict())
        collective->watch = rl_watch_collective(collective);
    rl_require_sound_buffers(collective);
}

static struct rl_request *begin_request(struct rl_collective *collective)
{
    struct rl_group *group = collective->group;
    collective->flags = RL_OP_MAY_BUFFER;
    struct rl_request *request =
        rl_request_new(group, rl_collective_op(collective, group->channel));
    if (rl_strict()) {
        request->watch = rl_watch_collective(collective);
        rl_record_collective(collective, RL_COLLECTIVE_IS_STARTED);
    }
    rl_require_sound_buffers(collective);
    rl_request_enter(&collective->call, collective->site, request);
    return request;
}

#define DESCRIBE(root_rank, payload, buffers)                                                    \
    const struct rl_exchange exchange = {UNWRAP buffers};                                        \
    struct rl_collective collective = {.name = __func__, .site = SITE(), .exchange = &exchange}; \
    struct rl_group *group = rl_group_of(comm, collective.site);                                 \
    collective.group = group;                                                                    \
    collective.root = (root_rank);                                                               \
    collective.bytes = (payload)

#define COLLECTIVE(name, nonblocking, parameters, arguments, root_rank, payload, buffers) \
    int MPI_##name parameters                                                             \
    {                                                                                     \
        DESCRIBE(root_rank, payload, buffers);                                            \
        begin_blocking(&collective, comm);                                                \
        return rl_collective_leave(&collective, PMPI_##name arguments);                   \
    }                                                                                     \
    int MPI_##nonblocking(UNWRAP parameters, MPI_Request *handle)                         \
    {                                                                                     \
        DESCRIBE(root_rank, payload, buffers);                                            \
        if (handle == NULL)                                                               \
            rl_refuse_null_request(collective.site);                                      \
        struct rl_request *request = begin_request(&collective);                          \
        const int result = PMPI_##nonblocking(UNWRAP arguments, handle);                  \
        return rl_request_leave(&collective.call, request, result, handle);               \
    }

#define NO_ROOT MPI_PROC_NULL
/* Arguments that only the root uses may be rubbish elsewhere, so they must not be looked at. */
#define IS_ROOT (root == group->rank || root == MPI_ROOT)
#define GIVES (root >= 0)
#define IN_PLACE (out == MPI_IN_PLACE)
#define ONE_SHARE (IN_PLACE ? rl_payload(in_count, in_type) : rl_payload(out_count, out_type))
#define OWN_SHARE \
    (IN_PLACE ? payload_of_own(group, in_counts, in_type) : rl_payload(out_count, out_type))
#define FOR_EACH_RANK(bytes) ((bytes) * (uint64_t)group->size)

#define EVEN(prefix)                                                  \
    {                                                                 \
        prefix, prefix##_count, prefix##_type, NULL, NULL, NULL, NULL \
    }
#define UNEVEN(prefix)                                                           \
    {                                                                            \
        prefix, -1, prefix##_type, prefix##_counts, prefix##_offsets, NULL, NULL \
    }
#define MIXED(prefix)                                                             \
    {                                                                             \
        prefix, -1, NULL, prefix##_counts, prefix##_offsets, prefix##_types, NULL \
    }
#define SAME(buffer)                                \
    {                                               \
        buffer, count, type, NULL, NULL, NULL, NULL \
    }
#define LISTED(buffer)                             \
    {                                              \
        buffer, -1, type, counts, NULL, NULL, NULL \
    }
#define REDUCES(kind) (.flow = kind, SAME(out), SAME(in), op)

#define OUT const void *out, int out_count, MPI_Datatype out_type
#define OUT_V const void *out, const int out_counts[], const int out_offsets[]
#define IN void *in, int in_count, MPI_Datatype in_type
#define IN_V void *in, const int in_counts[], const int in_offsets[]
#define REDUCTION const void *out, void *in, int count, MPI_Datatype type, MPI_Op op

COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), NO_ROOT, 0, (.flow = RL_FLOW_NONE))
COLLECTIVE(Bcast, Ibcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (buffer, count, type, root, comm), root, IS_ROOT ? rl_payload(count, type) : 0,
           (.flow = RL_FLOW_BROADCAST, SAME(buffer), SAME(buffer)))
COLLECTIVE(Scatter, Iscatter, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm), root,
           IS_ROOT ? FOR_EACH_RANK(rl_payload(out_count, out_type)) : 0,
           (.flow = RL_FLOW_SCATTER, EVEN(out), EVEN(in)))
COLLECTIVE(Scatterv, Iscatterv, (OUT_V, MPI_Datatype out_type, IN, int root, MPI_Comm comm),
           (out, out_counts, out_offsets, out_type, in, in_count, in_type, root, comm), root,
           IS_ROOT ? payload_of_each(group->size, out_counts, out_type, NULL) : 0,
           (.flow = RL_FLOW_SCATTER, UNEVEN(out), EVEN(in)))
COLLECTIVE(Gather, Igather, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm), root,
           GIVES ? ONE_SHARE : 0, (.flow = RL_FLOW_GATHER, EVEN(out), EVEN(in)))
COLLECTIVE(Gatherv, Igatherv, (OUT, IN_V, MPI_Datatype in_type, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_offsets, in_type, root, comm), root,
           GIVES ? OWN_SHARE : 0, (.flow = RL_FLOW_GATHER, EVEN(out), UNEVEN(in)))
COLLECTIVE(Allgather, Iallgather, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm), NO_ROOT, ONE_SHARE,
           (.flow = RL_FLOW_ALLGATHER, EVEN(out), EVEN(in)))
COLLECTIVE(Allgatherv, Iallgatherv, (OUT, IN_V, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_offsets, in_type, comm), NO_ROOT, OWN_SHARE,
           (.flow = RL_FLOW_ALLGATHER, EVEN(out), UNEVEN(in)))
COLLECTIVE(Alltoall, Ialltoall, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm), NO_ROOT,
           FOR_EACH_RANK(ONE_SHARE), (.flow = RL_FLOW_ALLTOALL, EVEN(out), EVEN(in)))
COLLECTIVE(Alltoallv, Ialltoallv,
           (OUT_V, MPI_Datatype out_type, IN_V, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type, comm),
           NO_ROOT,
           IN_PLACE ? payload_of_each(group->size, in_counts, in_type, NULL)
                    : payload_of_each(group->size, out_counts, out_type, NULL),
           (.flow = RL_FLOW_ALLTOALL, UNEVEN(out), UNEVEN(in)))
COLLECTIVE(Alltoallw, Ialltoallw,
           (OUT_V, const MPI_Datatype out_types[], IN_V, const MPI_Datatype in_types[],
            MPI_Comm comm),
           (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types, comm),
           NO_ROOT,
           IN_PLACE ? payload_of_each(group->size, in_counts, NULL, in_types)
                    : payload_of_each(group->size, out_counts, NULL, out_types),
           (.flow = RL_FLOW_ALLTOALL, MIXED(out), MIXED(in)))
COLLECTIVE(Reduce, Ireduce, (REDUCTION, int root, MPI_Comm comm),
           (out, in, count, type, op, root, comm), root, GIVES ? rl_payload(count, type) : 0,
           REDUCES(RL_FLOW_REDUCE))
COLLECTIVE(Allreduce, Iallreduce, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm),
           NO_ROOT, rl_payload(count, type), REDUCES(RL_FLOW_ALLREDUCE))
COLLECTIVE(Scan, Iscan, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm), NO_ROOT,
           rl_payload(count, type), REDUCES(RL_FLOW_ALLREDUCE))
COLLECTIVE(Exscan, Iexscan, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm), NO_ROOT,
           rl_payload(count, type), REDUCES(RL_FLOW_EXSCAN))
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION, MPI_Comm comm),
           (out, in, count, type, op, comm), NO_ROOT, FOR_EACH_RANK(rl_payload(count, type)),
           REDUCES(RL_FLOW_REDUCE_SCATTER))
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm), NO_ROOT,
           group->rank >= 0 ? payload_of_each(group->size, counts, type, NULL) : 0,
           (.flow = RL_FLOW_REDUCE_SCATTER, LISTED(out), LISTED(in), op))

/* Only the order of these is compared: who shares with whom is up to the topology. */
#define AMONG_NEIGHBOURS(name, parameters, arguments, payload, read, filled)               \
    COLLECTIVE(Neighbor_##name, Ineighbor_##name, parameters, arguments, NO_ROOT, payload, \
               (.flow = RL_FLOW_NONE, .out = read(out), .in = filled(in), .topology = comm))
#define NEIGHBOURS rl_degrees_in(group, comm).out
#define ADDRESSED(prefix)                                                         \
    {                                                                             \
        prefix, -1, NULL, prefix##_counts, NULL, prefix##_types, prefix##_offsets \
    }

AMONG_NEIGHBOURS(allgather, (OUT, IN, MPI_Comm comm),
                 (out, out_count, out_type, in, in_count, in_type, comm),
                 rl_payload(out_count, out_type), EVEN, EVEN)
AMONG_NEIGHBOURS(allgatherv, (OUT, IN_V, MPI_Datatype in_type, MPI_Comm comm),
                 (out, out_count, out_type, in, in_counts, in_offsets, in_type, comm),
                 rl_payload(out_count, out_type), EVEN, UNEVEN)
AMONG_NEIGHBOURS(alltoall, (OUT, IN, MPI_Comm comm),
                 (out, out_count, out_type, in, in_count, in_type, comm),
                 rl_payload(out_count, out_type) * (uint64_t)NEIGHBOURS, EVEN, EVEN)
AMONG_NEIGHBOURS(alltoallv,
                 (OUT_V, MPI_Datatype out_type, IN_V, MPI_Datatype in_type, MPI_Comm comm),
                 (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type, comm),
                 payload_of_each(NEIGHBOURS, out_counts, out_type, NULL), UNEVEN, UNEVEN)
AMONG_NEIGHBOURS(alltoallw,
                 (const void *out, const int out_counts[], const MPI_Aint out_offsets[],
                  const MPI_Datatype out_types[], void *in, const int in_counts[],
                  const MPI_Aint in_offsets[], const MPI_Datatype in_types[], MPI_Comm comm),
                 (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types,
                  comm),
                 payload_of_each(NEIGHBOURS, out_counts, NULL, out_types), ADDRESSED, ADDRESSED)
