/* One rank's operations in progress, and its totals. */
#include "model/moment.h"

/* Lost FINISH records must not make the list grow for ever. */
enum {
    MAX_PENDING = 4096
};

#define NEW_ARRAY(type) g_array_new(false, false, sizeof(type))

void rl_lane_open(struct rl_lane *lane)
{
    *lane = (struct rl_lane){.pending = NEW_ARRAY(struct rl_op),
                             .flows = NEW_ARRAY(struct rl_flow),
                             .channels = NEW_ARRAY(struct rl_channel),
                             .flow_places = g_hash_table_new(NULL, NULL),
                             .held = {.pending = NEW_ARRAY(struct rl_op),
                                      .totals = NEW_ARRAY(struct rl_total),
                                      .channels = NEW_ARRAY(struct rl_channel)}};
}

void rl_lane_close(struct rl_lane *lane)
{
    GArray *arrays[] = {lane->pending,      lane->flows,       lane->channels,
                        lane->held.pending, lane->held.totals, lane->held.channels};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(lane->flow_places);
}

bool rl_op_is_traffic(const struct rl_op *op)
{
    if (op->flags & (RL_OP_NO_DATA | RL_OP_NESTED))
        return false;
    const bool has_target = op->kind == RL_OP_SEND || op->kind == RL_OP_PUT ||
                            op->kind == RL_OP_GET || op->kind == RL_OP_ATOMIC;
    if (has_target)
        return op->peer >= 0;
    return op->kind == RL_OP_COLLECTIVE || rl_is_file_access(op->kind);
}

struct rl_flow *rl_lane_flow(struct rl_lane *lane, const struct rl_total *key)
{
    void *packed = GSIZE_TO_POINTER((uint64_t)key->site << 32 | (uint64_t)(key->api & 0xff) << 24 |
                                    (uint64_t)(key->kind & 0xff) << 16 | (uint16_t)key->peer);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(lane->flow_places, packed));
    if (place == 0) {
        struct rl_flow flow = {.total = *key};
        flow.total.count = flow.total.bytes = 0;
        place = g_array_append_val(lane->flows, flow)->len;
        g_hash_table_insert(lane->flow_places, packed, GUINT_TO_POINTER(place));
    }
    return &g_array_index(lane->flows, struct rl_flow, place - 1);
}

static struct rl_flow *flow_of(struct rl_lane *lane, const struct rl_op *op)
{
    return rl_lane_flow(
        lane,
        &(struct rl_total){.site = op->site, .peer = op->peer, .api = op->api, .kind = op->kind});
}

static void count_collective(struct rl_lane *lane, const struct rl_op *op)
{
    RL_EACH (struct rl_channel, channel, lane->channels) {
        if (channel->id == op->channel) {
            channel->collectives = op->sequence;
            return;
        }
    }
    if (lane->channels->len < MAX_PENDING)
        g_array_append_vals(lane->channels,
                            &(struct rl_channel){.id = op->channel, .collectives = op->sequence},
                            1);
}

void rl_lane_start(struct rl_lane *lane, const struct rl_op *op, uint64_t time)
{
    if (lane->pending->len < MAX_PENDING)
        g_array_append_vals(lane->pending, op, 1);
    if (op->kind == RL_OP_COLLECTIVE && op->sequence != 0)
        count_collective(lane, op);
    if (rl_op_is_traffic(op)) {
        struct rl_flow *flow = flow_of(lane, op);
        flow->total.count++;
        flow->total.bytes += op->bytes;
        flow->latest = time;
    }
}

static void uncount(struct rl_lane *lane, const struct rl_op *op)
{
    struct rl_total *total = &flow_of(lane, op)->total;
    total->count -= total->count > 0;
    total->bytes -= MIN(total->bytes, op->bytes);
}

static void shorten(struct rl_lane *lane, const struct rl_op *started, uint64_t bytes)
{
    struct rl_total *total = &flow_of(lane, started)->total;
    total->bytes -= MIN(total->bytes, started->bytes - MIN(started->bytes, bytes));
}

void rl_lane_finish(struct rl_lane *lane, const struct rl_op *op)
{
    for (guint i = 0; i < lane->pending->len; i++) {
        const struct rl_op *started = &g_array_index(lane->pending, struct rl_op, i);
        if (started->id != op->id)
            continue;
        if ((op->flags & RL_OP_WITHDRAWN) && rl_op_is_traffic(started))
            uncount(lane, started);
        else if (started->kind == RL_OP_FILE_READ)
            shorten(lane, started, op->bytes);
        g_array_remove_index_fast(lane->pending, i);
        return;
    }
}

enum rl_activity rl_lane_activity(const struct rl_lane *lane)
{
    if (!lane->started || lane->exited)
        return RL_ABSENT;
    if (lane->call != 0)
        return RL_WAITING;
    return lane->polling ? RL_POLLING : RL_COMPUTING;
}

/* A receive that is only posted moves nothing, so transfers are drawn at their origin. */
bool rl_lane_has_transfer(const struct rl_lane *lane)
{
    RL_EACH (const struct rl_op, op, lane->pending)
        if (rl_op_is_traffic(op))
            return true;
    return false;
}

int rl_lane_slots(const struct rl_lane *lane)
{
    int slots = 0;
    RL_EACH (const struct rl_op, op, lane->pending)
        slots += op->kind == RL_OP_SLOT;
    return slots;
}
