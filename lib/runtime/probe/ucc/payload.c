#include "probe/ucc/payload.h"

#include "probe/core/handles.h"

static uint64_t width_of(ucc_datatype_t type)
{
    static const struct {
        ucc_datatype_t type;
        uint64_t bytes;
    } widths[] = {
        {UCC_DT_INT8, 1},
        {UCC_DT_UINT8, 1},
        {UCC_DT_INT16, 2},
        {UCC_DT_UINT16, 2},
        {UCC_DT_FLOAT16, 2},
        {UCC_DT_BFLOAT16, 2},
        {UCC_DT_INT32, 4},
        {UCC_DT_UINT32, 4},
        {UCC_DT_FLOAT32, 4},
        {UCC_DT_INT64, 8},
        {UCC_DT_UINT64, 8},
        {UCC_DT_FLOAT64, 8},
        {UCC_DT_INT128, 16},
        {UCC_DT_UINT128, 16},
        {UCC_DT_FLOAT128, 16},
        {UCC_DT_FLOAT32_COMPLEX, 8},
        {UCC_DT_FLOAT64_COMPLEX, 16},
        {UCC_DT_FLOAT128_COMPLEX, 32},
    };
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        if (widths[i].type == type)
            return widths[i].bytes;
    return 0;
}

static ucc_team_attr_t place_in(ucc_team_h team)
{
    ucc_team_attr_t own = {.mask = UCC_TEAM_ATTR_FIELD_EP | UCC_TEAM_ATTR_FIELD_SIZE};
    if (REAL(ucc_team_get_attr)(team, &own) != UCC_OK)
        return (ucc_team_attr_t){.ep = UINT64_MAX};
    return own;
}

bool rl_ucc_is_root(const ucc_coll_args_t *args, ucc_team_h team)
{
    return place_in(team).ep == args->root;
}

/* A buffer's count is of all its elements, and not of one rank's share as in MPI. */
static uint64_t whole(const ucc_coll_buffer_info_t *buffer)
{
    return buffer->count * width_of(buffer->datatype);
}

static uint64_t shares(const ucc_coll_args_t *args, const ucc_coll_buffer_info_v_t *buffer,
                       uint64_t first, uint64_t count)
{
    const bool is_wide = rl_ucc_has_flag(args, UCC_COLL_ARGS_FLAG_COUNT_64BIT);
    uint64_t elements = 0;
    for (uint64_t i = first; i < first + count; i++)
        elements += is_wide ? buffer->counts[i] : ((const uint32_t *)buffer->counts)[i];
    return elements * width_of(buffer->datatype);
}

uint64_t rl_ucc_payload(const ucc_coll_args_t *args, ucc_team_h team)
{
    const ucc_team_attr_t own = place_in(team);
    if (own.size == 0)
        return 0;
    const bool is_root = own.ep == args->root;
    const bool in_place = rl_ucc_has_flag(args, UCC_COLL_ARGS_FLAG_IN_PLACE);
    const uint64_t source = whole(&args->src.info), destination = whole(&args->dst.info);
    switch (args->coll_type) {
    case UCC_COLL_TYPE_ALLREDUCE:
    case UCC_COLL_TYPE_ALLTOALL:
        return destination;
    case UCC_COLL_TYPE_REDUCE:
        return is_root ? destination : source;
    case UCC_COLL_TYPE_REDUCE_SCATTER:
        return in_place ? destination : source;
    case UCC_COLL_TYPE_REDUCE_SCATTERV:
        return shares(args, &args->dst.info_v, 0, own.size);
    case UCC_COLL_TYPE_ALLTOALLV:
        return shares(args, in_place ? &args->dst.info_v : &args->src.info_v, 0, own.size);
    case UCC_COLL_TYPE_BCAST:
    case UCC_COLL_TYPE_SCATTER:
        return is_root ? source : 0;
    case UCC_COLL_TYPE_SCATTERV:
        return is_root ? shares(args, &args->src.info_v, 0, own.size) : 0;
    case UCC_COLL_TYPE_ALLGATHER:
        return in_place ? destination / own.size : source;
    case UCC_COLL_TYPE_GATHER:
        return in_place && is_root ? destination / own.size : source;
    case UCC_COLL_TYPE_ALLGATHERV:
        return in_place ? shares(args, &args->dst.info_v, own.ep, 1) : source;
    case UCC_COLL_TYPE_GATHERV:
        return in_place && is_root ? shares(args, &args->dst.info_v, own.ep, 1) : source;
    default:
        return 0;
    }
}

static struct rl_ucc_buffer one_piece(const void *base, ucc_memory_type_t memory, uint64_t bytes)
{
    struct rl_piece *piece = rl_probe_memory(sizeof *piece);
    *piece = (struct rl_piece){base, bytes};
    return (struct rl_ucc_buffer){piece, memory == UCC_MEMORY_TYPE_HOST};
}

static struct rl_ucc_buffer all_of(const ucc_coll_buffer_info_t *buffer)
{
    return one_piece(buffer->buffer, buffer->mem_type, whole(buffer));
}

static struct rl_ucc_buffer each_share(const ucc_coll_args_t *args,
                                       const ucc_coll_buffer_info_v_t *buffer, size_t ranks)
{
    const bool is_wide = rl_ucc_has_flag(args, UCC_COLL_ARGS_FLAG_DISPLACEMENTS_64BIT);
    struct rl_piece *pieces = rl_probe_memory(ranks * sizeof *pieces);
    for (size_t i = 0; i < ranks; i++) {
        const uint64_t place =
            is_wide ? buffer->displacements[i] : ((const uint32_t *)buffer->displacements)[i];
        pieces[i] = (struct rl_piece){(char *)buffer->buffer + place * width_of(buffer->datatype),
                                      shares(args, buffer, i, 1)};
    }
    return (struct rl_ucc_buffer){pieces, buffer->mem_type == UCC_MEMORY_TYPE_HOST ? ranks : 0};
}

static struct rl_ucc_buffer source_of(const ucc_coll_args_t *args, ucc_team_h team,
                                      ucc_team_attr_t own)
{
    const ucc_coll_type_t type = args->coll_type;
    const bool is_root = own.ep == args->root;
    const bool has_all =
        type & (UCC_COLL_TYPE_BCAST | UCC_COLL_TYPE_SCATTER | UCC_COLL_TYPE_SCATTERV);
    const bool only_gives = !is_root && (type & RL_UCC_TO_ROOT);
    if (has_all ? !is_root : rl_ucc_has_flag(args, UCC_COLL_ARGS_FLAG_IN_PLACE) && !only_gives)
        return (struct rl_ucc_buffer){0};
    if (type & (UCC_COLL_TYPE_ALLTOALLV | UCC_COLL_TYPE_SCATTERV))
        return each_share(args, &args->src.info_v, own.size);
    return one_piece(args->src.info.buffer, args->src.info.mem_type, rl_ucc_payload(args, team));
}

static struct rl_ucc_buffer destination_of(const ucc_coll_args_t *args, ucc_team_attr_t own)
{
    const ucc_coll_type_t type = args->coll_type;
    const bool is_root = own.ep == args->root;
    const bool in_place = rl_ucc_has_flag(args, UCC_COLL_ARGS_FLAG_IN_PLACE);
    if (is_root ? type == UCC_COLL_TYPE_BCAST || (in_place && (type & RL_UCC_FROM_ROOT))
                : (type & RL_UCC_TO_ROOT) != 0)
        return (struct rl_ucc_buffer){0};
    if (type == UCC_COLL_TYPE_BCAST)
        return all_of(&args->src.info);
    if (type & (UCC_COLL_TYPE_ALLGATHERV | UCC_COLL_TYPE_ALLTOALLV | UCC_COLL_TYPE_GATHERV))
        return each_share(args, &args->dst.info_v, own.size);
    if (type != UCC_COLL_TYPE_REDUCE_SCATTERV)
        return all_of(&args->dst.info);
    const ucc_coll_buffer_info_v_t *buffer = &args->dst.info_v;
    return one_piece(buffer->buffer, buffer->mem_type,
                     in_place ? shares(args, buffer, 0, own.size)
                              : shares(args, buffer, own.ep, 1));
}

void rl_ucc_find_buffers(const ucc_coll_args_t *args, ucc_team_h team, struct rl_ucc_buffer *source,
                         struct rl_ucc_buffer *destination)
{
    const ucc_team_attr_t own = place_in(team);
    const bool has_data =
        own.size > 0 && !(args->mask & UCC_COLL_ARGS_FIELD_ACTIVE_SET) &&
        !(args->coll_type & (UCC_COLL_TYPE_BARRIER | UCC_COLL_TYPE_FANIN | UCC_COLL_TYPE_FANOUT));
    *source = has_data ? source_of(args, team, own) : (struct rl_ucc_buffer){0};
    *destination = has_data ? destination_of(args, own) : (struct rl_ucc_buffer){0};
}
