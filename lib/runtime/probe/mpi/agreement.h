/* In strict mode, all ranks of a collective must agree on what it is and on each one's share. */
#ifndef RL_PROBE_MPI_AGREEMENT_H
#define RL_PROBE_MPI_AGREEMENT_H

#include "probe/mpi/watch.h"

#pragma GCC visibility push(hidden)

enum rl_flow {
    RL_FLOW_NONE,
    RL_FLOW_BROADCAST,
    RL_FLOW_SCATTER,
    RL_FLOW_GATHER,
    RL_FLOW_ALLGATHER,
    RL_FLOW_ALLTOALL,
    RL_FLOW_REDUCE,
    RL_FLOW_ALLREDUCE, /* and MPI_Scan */
    RL_FLOW_EXSCAN,
    RL_FLOW_REDUCE_SCATTER,
};

/* The arguments for one buffer. Where an array by rank is given, it replaces the single value. */
struct rl_buffer_args {
    const void *buffer;
    int count;
    MPI_Datatype type;
    const int *counts;
    const int *offsets;
    const MPI_Datatype *types;
    const MPI_Aint *addresses; /* in place of `offsets`, for MPI_Neighbor_alltoallw */
};

static inline int rl_count_for(const struct rl_buffer_args *args, int rank)
{
    return args->counts != NULL ? args->counts[rank] : args->count;
}

static inline MPI_Datatype rl_type_for(const struct rl_buffer_args *args, int rank)
{
    return args->types != NULL ? args->types[rank] : args->type;
}

/* Arguments that only the root uses may be rubbish elsewhere. */
struct rl_exchange {
    enum rl_flow flow;
    struct rl_buffer_args out;
    struct rl_buffer_args in;
    MPI_Op op;         /* NULL unless it reduces */
    MPI_Comm topology; /* NULL unless it is among neighbours, and then only `in` is given */
};

static inline bool rl_is_root(const struct rl_collective *collective)
{
    return collective->root == (collective->group->is_inter ? MPI_ROOT : collective->group->rank);
}

/* On an inter-communicator, the others of the root's group give and take nothing. */
static inline bool rl_takes_no_part(const struct rl_collective *collective)
{
    const enum rl_flow flow = collective->exchange->flow;
    return collective->group->is_inter && collective->root == MPI_PROC_NULL &&
           (flow == RL_FLOW_BROADCAST || flow == RL_FLOW_SCATTER || flow == RL_FLOW_GATHER ||
            flow == RL_FLOW_REDUCE);
}

/* Records this rank's call and its shares, which the collector compares with the others'. */
void rl_record_collective(const struct rl_collective *collective, enum rl_collective_flag flags);

/* The collective's buffers, which must not overlap. */
struct rl_watch *rl_watch_collective(const struct rl_collective *collective);

/* Before a blocking one is recorded: see rl_note_read. */
void rl_note_collective_read(const struct rl_collective *collective);

/* The shares from `first` up to `end`. */
void rl_add_shares(struct rl_spans *spans, const struct rl_buffer_args *args, int first, int end);

/* Stops this rank if two of the shares that it receives land on the same bytes. */
void rl_require_separate_shares(const struct rl_collective *collective, int shares);

/* How many ranks this one takes a share from, and gives one to, in a neighbourhood collective. */
struct rl_degrees {
    int in;
    int out;
};
struct rl_degrees rl_degrees_in(const struct rl_group *group, MPI_Comm comm);

/* What MPI itself refuses to do, if vaguely, so it is checked outside strict mode too. */
void rl_require_sound_buffers(const struct rl_collective *collective);

#pragma GCC visibility pop

#endif
