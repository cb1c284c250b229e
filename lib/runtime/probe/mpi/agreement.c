#include "probe/mpi/agreement.h"

/* The arguments that say how much this rank gives to or takes from a peer, and their index. */
struct share {
    const struct rl_buffer_args *args; /* NULL if nothing passes */
    int index;
};

static struct share given(const struct rl_collective *collective, int to)
{
    const struct rl_exchange *x = collective->exchange;
    const int rank = collective->group->rank, root = collective->root;
    const bool in_place = x->out.buffer == MPI_IN_PLACE;
    switch (x->flow) {
    case RL_FLOW_BROADCAST:
    case RL_FLOW_SCATTER:
        return (struct share){rl_is_root(collective) ? &x->out : NULL, to};
    case RL_FLOW_GATHER:
        return (struct share){to == root && !in_place ? &x->out : NULL, 0};
    case RL_FLOW_ALLGATHER:
        return (struct share){in_place ? &x->in : &x->out, rank};
    case RL_FLOW_ALLTOALL:
        return (struct share){in_place ? &x->in : &x->out, to};
    case RL_FLOW_REDUCE:
        return (struct share){to == root ? &x->out : NULL, 0};
    default:
        return (struct share){&x->out, to};
    }
}

static struct share taken(const struct rl_collective *collective, int from)
{
    const struct rl_exchange *x = collective->exchange;
    const int rank = collective->group->rank, root = collective->root;
    switch (x->flow) {
    case RL_FLOW_BROADCAST:
    case RL_FLOW_SCATTER:
        return (struct share){from == root && x->in.buffer != MPI_IN_PLACE ? &x->in : NULL, 0};
    case RL_FLOW_GATHER:
    case RL_FLOW_REDUCE:
        return (struct share){rl_is_root(collective) ? &x->in : NULL, from};
    case RL_FLOW_REDUCE_SCATTER:
        return (struct share){&x->in, rank};
    default:
        return (struct share){&x->in, from};
    }
}

/* Neighbouring peers with the same share have one record, so even shares take one in all. */
static void record_shares(const struct rl_collective *collective, enum rl_share_direction direction)
{
    const struct rl_group *group = collective->group;
    struct rl_share_record record = {.head = RL_HEAD(RL_REC_SHARE, record), .direction = direction};
    int open_count = -1;
    MPI_Datatype open_type = NULL;
    for (int peer = 0; peer < group->size; peer++) {
        const struct share share = (direction == RL_GIVES ? given : taken)(collective, peer);
        if (share.args == NULL || (share.args->counts != NULL && share.index < 0))
            continue;
        const int count = rl_count_for(share.args, share.index);
        MPI_Datatype type = rl_type_for(share.args, share.index);
        if (count < 0 || type == NULL || type == MPI_DATATYPE_NULL || group->world[peer] < 0)
            continue; /* MPI is about to refuse the arguments */
        if (count != open_count || type != open_type) {
            if (open_type != NULL)
                rl_deliver(&record.head);
            record.signature = rl_signature_of(open_count = count, open_type = type);
            record.peers = (struct rl_rank_set){0};
        }
        rl_rank_set_add(&record.peers, group->world[peer]);
    }
    if (open_type != NULL)
        rl_deliver(&record.head);
}

static bool has_shares(const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    /* Two groups split a reduction in their own ways. */
    return x != NULL && x->flow != RL_FLOW_NONE &&
           !(collective->group->is_inter && x->flow == RL_FLOW_REDUCE_SCATTER);
}

void rl_record_collective(const struct rl_collective *collective, enum rl_collective_flag flags)
{
    struct rl_group *group = collective->group;
    if (group->channel == RL_CHANNEL_UNKNOWN || rl_mpi_is_bypassed)
        return;
    if (has_shares(collective)) {
        record_shares(collective, RL_GIVES);
        record_shares(collective, RL_TAKES);
    }
    const int root =
        rl_is_root(collective) ? rl_own_block->setup.rank : rl_world_rank(group, collective->root);
    union rl_any_record record;
    record.collective = (struct rl_collective_record){RL_HEAD(RL_REC_COLLECTIVE, record.collective),
                                                      group->channel,
                                                      ++group->turns,
                                                      root,
                                                      flags,
                                                      group->members};
    record.head.site = collective->site;
    const char *texts[] = {collective->name, ""};
    if (collective->exchange != NULL && collective->exchange->op != NULL &&
        !rl_takes_no_part(collective))
        texts[1] = rl_reduction_name(collective->exchange->op);
    rl_record_set_texts(&record, texts, 2);
    rl_deliver(&record.head);
}
