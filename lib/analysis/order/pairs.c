#include "order/pairs.h"

#include "order/order.h"

enum {
    SLICE_BYTES = 2 << 20 /* well within one frame of the dashboard */
};

struct rl_pairs {
    const rl_replay *replay;
    rl_order *order;  /* NULL until the first slice */
    GHashTable *ends; /* from a process and an operation, to the other's process and site */
    uint64_t offset;
    bool has_read_slice;
};

static void *pack(int process, uint64_t number)
{
    return GSIZE_TO_POINTER(number * RL_MAX_RANKS + (uint64_t)process);
}

static void note_pair(void *ends, const struct rl_message_end *send,
                      const struct rl_message_end *receive)
{
    if (receive->is_guess)
        return;
    g_hash_table_insert(ends, pack(receive->process, receive->op.id),
                        pack(send->process, send->op.site));
    if (receive->op.kind == RL_OP_RECV)
        g_hash_table_insert(ends, pack(send->process, send->op.id),
                            pack(receive->process, receive->op.site));
}

struct rl_pairs *rl_pairs_new(const rl_replay *replay)
{
    const struct rl_pairs pairs = {.replay = replay, .ends = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&pairs, sizeof pairs);
}

void rl_pairs_free(struct rl_pairs *pairs)
{
    g_clear_pointer(&pairs->order, rl_order_free);
    g_hash_table_unref(pairs->ends);
    g_free(pairs);
}

static bool add_record(void *order, const union rl_any_record *record, uint64_t time)
{
    (void)time;
    rl_order_add(order, record);
    return true;
}

static bool has_more(const struct rl_pairs *pairs)
{
    return pairs->offset < pairs->replay->index.offset;
}

static void read_slice(struct rl_pairs *pairs)
{
    const rl_replay *replay = pairs->replay;
    const struct rl_order_observer observer = {.message = note_pair, .context = pairs->ends};
    if (pairs->order == NULL)
        pairs->order = rl_order_new(replay->model->ranks, observer);
    pairs->has_read_slice = true;
    pairs->offset =
        rl_index_read_on(&replay->index, pairs->offset, SLICE_BYTES, add_record, pairs->order);
    if (has_more(pairs) || replay->growing)
        rl_order_advance(pairs->order);
    else
        rl_order_finish(pairs->order);
}

struct rl_other_end rl_other_end_of(struct rl_pairs *pairs, int process, const struct rl_op *op)
{
    const struct rl_other_end none = {RL_PEER_NONE, 0};
    /* With events missing, the wrong ends would be joined. */
    if ((op->kind != RL_OP_SEND && op->kind != RL_OP_RECV && op->kind != RL_OP_PROBE) ||
        (op->flags & RL_OP_NESTED) || rl_model_dropped(pairs->replay->model) > 0)
        return none;
    void *key = pack(process, op->id), *other;
    if (!g_hash_table_contains(pairs->ends, key) && !pairs->has_read_slice && has_more(pairs))
        read_slice(pairs);
    if (!g_hash_table_lookup_extended(pairs->ends, key, NULL, &other))
        return none;
    return (struct rl_other_end){(int)(GPOINTER_TO_SIZE(other) % RL_MAX_RANKS),
                                 (uint32_t)(GPOINTER_TO_SIZE(other) / RL_MAX_RANKS)};
}

bool rl_pairs_resume(struct rl_pairs *pairs)
{
    const bool had_read_slice = pairs->has_read_slice;
    pairs->has_read_slice = false;
    return had_read_slice && has_more(pairs);
}
