/* Collectives, blocking and not. A rank's bytes are those that it contributes. */
#include "probe/mpi/requests.h"

static uint64_t payload_of_each(const struct rl_group *group, const int counts[], MPI_Datatype type,
                                const MPI_Datatype types[])
{
    uint64_t bytes = 0;
    for (int i = 0; counts != NULL && i < group->size; i++)
        bytes += rl_payload(counts[i], types != NULL ? types[i] : type);
    return bytes;
}

static uint64_t payload_of_own(const struct rl_group *group, const int counts[], MPI_Datatype type)
{
    return counts != NULL && group->rank >= 0 ? rl_payload(counts[group->rank], type) : 0;
}

#define DESCRIBE(root_rank, payload)                                      \
    struct rl_collective collective = {.name = __func__, .site = SITE()}; \
    struct rl_group *group = rl_group_of(comm, collective.site);          \
    collective.group = group;                                             \
    collective.root = (root_rank);                                        \
    collective.bytes = (payload)

#define COLLECTIVE(name, nonblocking, parameters, arguments, root_rank, payload, shares) \
    int MPI_##name parameters                                                            \
    {                                                                                    \
        DESCRIBE(root_rank, payload);                                                    \
        rl_collective_enter(&collective, comm, group->channel);                          \
        if (rl_strict())                                                                 \
            rl_check_shares(&collective, comm, shares);                                  \
        return rl_collective_leave(&collective, PMPI_##name arguments);                  \
    }                                                                                    \
    int MPI_##nonblocking(UNWRAP parameters, MPI_Request *handle)                        \
    {                                                                                    \
        DESCRIBE(root_rank, payload);                                                    \
        collective.flags = RL_OP_OPAQUE;                                                 \
        struct rl_request *request =                                                     \
            rl_request_new(group, rl_collective_op(&collective, group->channel));        \
        rl_request_enter(&collective.call, collective.site, request);                    \
        const int result = PMPI_##nonblocking(UNWRAP arguments, handle);                 \
        return rl_request_leave(&collective.call, request, result, handle);              \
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

#define UNCHECKED NULL
#define SHARES(own, counts, count, type) (&(const struct rl_shares){own, counts, count, type})
#define ALL_EQUAL SHARES(rl_payload(count, type), NULL, count, type)
#define DEALT(counts, count)                                                                 \
    SHARES(in == MPI_IN_PLACE ? RL_ANY_SHARE : rl_payload(in_count, in_type), counts, count, \
           out_type)
#define COLLECTED(counts, count) \
    SHARES(IN_PLACE ? RL_ANY_SHARE : rl_payload(out_count, out_type), counts, count, in_type)

#define OUT const void *out, int out_count, MPI_Datatype out_type
#define OUT_V const void *out, const int out_counts[], const int out_offsets[]
#define IN void *in, int in_count, MPI_Datatype in_type
#define IN_V void *in, const int in_counts[], const int in_offsets[]
#define REDUCTION const void *out, void *in, int count, MPI_Datatype type, MPI_Op op

COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), NO_ROOT, 0, UNCHECKED)
COLLECTIVE(Bcast, Ibcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (buffer, count, type, root, comm), root, IS_ROOT ? rl_payload(count, type) : 0,
           ALL_EQUAL)
COLLECTIVE(Scatter, Iscatter, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm), root,
           IS_ROOT ? FOR_EACH_RANK(rl_payload(out_count, out_type)) : 0, DEALT(NULL, out_count))
COLLECTIVE(Scatterv, Iscatterv, (OUT_V, MPI_Datatype out_type, IN, int root, MPI_Comm comm),
           (out, out_counts, out_offsets, out_type, in, in_count, in_type, root, comm), root,
           IS_ROOT ? payload_of_each(group, out_counts, out_type, NULL) : 0, DEALT(out_counts, 0))
COLLECTIVE(Gather, Igather, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm), root,
           GIVES ? ONE_SHARE : 0, COLLECTED(NULL, in_count))
COLLECTIVE(Gatherv, Igatherv, (OUT, IN_V, MPI_Datatype in_type, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_offsets, in_type, root, comm), root,
           GIVES ? OWN_SHARE : 0, COLLECTED(in_counts, 0))
COLLECTIVE(Allgather, Iallgather, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm), NO_ROOT, ONE_SHARE,
           COLLECTED(NULL, in_count))
COLLECTIVE(Allgatherv, Iallgatherv, (OUT, IN_V, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_offsets, in_type, comm), NO_ROOT, OWN_SHARE,
           COLLECTED(in_counts, 0))
COLLECTIVE(Alltoall, Ialltoall, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm), NO_ROOT,
           FOR_EACH_RANK(ONE_SHARE), COLLECTED(NULL, in_count))
COLLECTIVE(Alltoallv, Ialltoallv,
           (OUT_V, MPI_Datatype out_type, IN_V, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type, comm),
           NO_ROOT,
           IN_PLACE ? payload_of_each(group, in_counts, in_type, NULL)
                    : payload_of_each(group, out_counts, out_type, NULL),
           UNCHECKED)
COLLECTIVE(Alltoallw, Ialltoallw,
           (OUT_V, const MPI_Datatype out_types[], IN_V, const MPI_Datatype in_types[],
            MPI_Comm comm),
           (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types, comm),
           NO_ROOT,
           IN_PLACE ? payload_of_each(group, in_counts, NULL, in_types)
                    : payload_of_each(group, out_counts, NULL, out_types),
           UNCHECKED)
COLLECTIVE(Reduce, Ireduce, (REDUCTION, int root, MPI_Comm comm),
           (out, in, count, type, op, root, comm), root, GIVES ? rl_payload(count, type) : 0,
           ALL_EQUAL)
COLLECTIVE(Allreduce, Iallreduce, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm),
           NO_ROOT, rl_payload(count, type), ALL_EQUAL)
COLLECTIVE(Scan, Iscan, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm), NO_ROOT,
           rl_payload(count, type), ALL_EQUAL)
COLLECTIVE(Exscan, Iexscan, (REDUCTION, MPI_Comm comm), (out, in, count, type, op, comm), NO_ROOT,
           rl_payload(count, type), ALL_EQUAL)
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION, MPI_Comm comm),
           (out, in, count, type, op, comm), NO_ROOT, FOR_EACH_RANK(rl_payload(count, type)),
           ALL_EQUAL)
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm), NO_ROOT,
           group->rank >= 0 ? payload_of_each(group, counts, type, NULL) : 0, UNCHECKED)
