/* What a collective's arguments say of this rank's part in it. */
#ifndef RL_PROBE_UCC_PAYLOAD_H
#define RL_PROBE_UCC_PAYLOAD_H

#include "probe/core/lent_buffers.h"
#include "probe/ucc/library.h"

#pragma GCC visibility push(hidden)

enum {
    RL_UCC_TO_ROOT =
        UCC_COLL_TYPE_FANIN | UCC_COLL_TYPE_GATHER | UCC_COLL_TYPE_GATHERV | UCC_COLL_TYPE_REDUCE,
    RL_UCC_FROM_ROOT =
        UCC_COLL_TYPE_FANOUT | UCC_COLL_TYPE_SCATTER | UCC_COLL_TYPE_SCATTERV | UCC_COLL_TYPE_BCAST
};

static inline bool rl_ucc_has_flag(const ucc_coll_args_t *args, uint64_t flag)
{
    return (args->mask & UCC_COLL_ARGS_FIELD_FLAGS) && (args->flags & flag);
}

bool rl_ucc_is_root(const ucc_coll_args_t *args, ucc_team_h team);

/* As for MPI, the bytes that this rank contributes. UCC must have accepted the arguments. */
uint64_t rl_ucc_payload(const ucc_coll_args_t *args, ucc_team_h team);

struct rl_ucc_buffer {
    struct rl_piece *pieces; /* for the caller to free */
    size_t count;
};

/* The host memory that this rank's part only reads, and what it fills. */
void rl_ucc_find_buffers(const ucc_coll_args_t *args, ucc_team_h team, struct rl_ucc_buffer *source,
                         struct rl_ucc_buffer *destination);

#pragma GCC visibility pop

#endif
