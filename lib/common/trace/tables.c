#include "trace/tables.h"

#include <assert.h>

/* Hash indexes into the shared arrays, private to this process. Each holds a position plus 1. */
static uint16_t total_index[2 * RL_BLOCK_TOTALS];
static uint16_t envelope_index[2 * RL_BLOCK_ENVELOPES];

static uint16_t free_slots[RL_BLOCK_PENDING];
static size_t free_slot_count;
static bool channel_closed[RL_BLOCK_CHANNELS];

/* Past this, totals merge their call sites, which leaves room for every kind and peer. */
enum {
    DETAILED_TOTALS = RL_BLOCK_TOTALS - 4 * 4 * (RL_MAX_RANKS + 1)
};
enum {
    NO_TOTAL = UINT32_MAX
};

static size_t bucket(uint64_t key, size_t buckets)
{
    return (size_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 40) % buckets;
}

static uint16_t *find_total(const struct rl_block_tables *tables, const struct rl_total *key)
{
    const size_t buckets = sizeof total_index / sizeof *total_index;
    for (size_t at = bucket((uint64_t)key->site << 12 ^ (uint32_t)key->peer, buckets);;
         at = (at + 1) % buckets) {
        if (total_index[at] == 0)
            return &total_index[at];
        const struct rl_total *total = &tables->totals[total_index[at] - 1];
        if (total->site == key->site && total->peer == key->peer && total->kind == key->kind &&
            total->api == key->api)
            return &total_index[at];
    }
}

__attribute__((noinline)) static uint32_t total_for(struct rl_block_tables *tables,
                                                    const struct rl_op *op)
{
    struct rl_total key = {.site = op->site, .peer = op->peer, .api = op->api, .kind = op->kind};
    uint16_t *position = find_total(tables, &key);
    if (*position == 0 && tables->total_count >= DETAILED_TOTALS) {
        key.site = 0;
        position = find_total(tables, &key);
    }
    if (*position == 0) {
        assert(tables->total_count < RL_BLOCK_TOTALS);
        tables->totals[tables->total_count++] = key;
        *position = (uint16_t)tables->total_count;
    }
    return *position - 1U;
}

/* Here and for envelopes: a loop uses the same few again and again, which saves the index. */
static uint32_t count_traffic(struct rl_block_tables *tables, const struct rl_op *op)
{
    static uint32_t latest;
    const struct rl_total *known = &tables->totals[latest];
    if (known->site != op->site || known->peer != op->peer || known->kind != op->kind ||
        known->api != op->api)
        latest = total_for(tables, op);
    tables->totals[latest].count++;
    tables->totals[latest].bytes += op->bytes;
    return latest;
}

static bool is_envelope_of(const struct rl_envelope *envelope, const struct rl_op *op)
{
    return envelope->peer == op->peer && envelope->tag == op->tag &&
           envelope->channel == op->channel;
}

__attribute__((noinline)) static struct rl_envelope *envelope_for(struct rl_block_tables *tables,
                                                                  const struct rl_op *op)
{
    const size_t buckets = sizeof envelope_index / sizeof *envelope_index;
    size_t at = bucket(op->channel ^ op->tag << 20 ^ (uint64_t)op->peer << 8, buckets);
    for (; envelope_index[at] != 0; at = (at + 1) % buckets) {
        struct rl_envelope *envelope = &tables->envelopes[envelope_index[at] - 1];
        if (is_envelope_of(envelope, op))
            return envelope;
    }
    if (tables->envelope_count == RL_BLOCK_ENVELOPES) {
        tables->state.flags |= RL_STATE_ENVELOPES_FULL;
        return NULL;
    }
    struct rl_envelope *envelope = &tables->envelopes[tables->envelope_count++];
    *envelope = (struct rl_envelope){.channel = op->channel, .tag = op->tag, .peer = op->peer};
    envelope_index[at] = (uint16_t)tables->envelope_count;
    return envelope;
}

static struct rl_envelope *find_envelope(struct rl_block_tables *tables, const struct rl_op *op)
{
    static struct rl_envelope *latest[2];
    struct rl_envelope **recent = &latest[op->kind == RL_OP_SEND];
    if (*recent == NULL || !is_envelope_of(*recent, op))
        *recent = envelope_for(tables, op);
    return *recent;
}

struct rl_channel *rl_tables_find_channel(struct rl_block_tables *tables, uint64_t id)
{
    for (uint32_t i = 0; i < tables->channel_count; i++)
        if (tables->channels[i].id == id)
            return &tables->channels[i];
    return NULL;
}

static bool is_traffic(const struct rl_op *op)
{
    if (op->flags & (RL_OP_NO_DATA | RL_OP_NESTED))
        return false;
    switch (op->kind) {
    case RL_OP_SEND:
    case RL_OP_PUT:
    case RL_OP_GET:
    case RL_OP_ATOMIC:
        return op->peer >= 0;
    default:
        return op->kind == RL_OP_COLLECTIVE || rl_is_file_access(op->kind);
    }
}

static uint64_t next_sequence(struct rl_block_tables *tables, const struct rl_op *op)
{
    if ((op->kind == RL_OP_SEND || op->kind == RL_OP_SIGNAL) && op->peer >= 0 &&
        !(op->flags & RL_OP_NESTED)) {
        struct rl_envelope *envelope = find_envelope(tables, op);
        if (envelope != NULL) {
            envelope->send_site = op->site;
            return ++envelope->sent;
        }
    } else if (op->kind == RL_OP_COLLECTIVE && !(op->flags & RL_OP_OPAQUE)) {
        struct rl_channel *channel = rl_tables_find_channel(tables, op->channel);
        if (channel != NULL)
            return ++channel->collectives;
    } else if (op->peer == RL_PEER_ANY && op->api == RL_API_MPI &&
               (op->kind == RL_OP_RECV || op->kind == RL_OP_PROBE)) {
        return ++tables->wildcards;
    }
    return op->kind == RL_OP_AWAIT ? op->sequence : 0;
}

static struct rl_op *take_slot(struct rl_block_tables *tables)
{
    if (free_slot_count > 0)
        return &tables->pending[free_slots[--free_slot_count]];
    if (tables->pending_count < RL_BLOCK_PENDING)
        return &tables->pending[tables->pending_count++];
    tables->state.flags |= RL_STATE_UNMODELLED;
    return NULL;
}

static void count_start(struct rl_block_tables *tables, struct rl_pending *pending)
{
    pending->op.sequence = next_sequence(tables, &pending->op);
    pending->total = is_traffic(&pending->op) ? count_traffic(tables, &pending->op) : NO_TOTAL;
}

void rl_tables_start(struct rl_block_tables *tables, struct rl_pending *pending)
{
    count_start(tables, pending);
    pending->slot = take_slot(tables);
    if (pending->slot != NULL)
        *pending->slot = pending->op;
    tables->state.progress++;
}

/* An operation is counted when it starts, and the library may still refuse or cancel it. */
__attribute__((noinline)) static void uncount(struct rl_block_tables *tables,
                                              const struct rl_pending *pending)
{
    if (pending->total != NO_TOTAL) {
        tables->totals[pending->total].count--;
        tables->totals[pending->total].bytes -= pending->op.bytes;
    }
    if (pending->op.kind == RL_OP_SEND && pending->op.sequence != 0)
        find_envelope(tables, &pending->op)->sent--;
}

/* By MPI's standard, cancelling a send that nobody receives succeeds. */
static bool may_go_unreceived(const struct rl_op *op)
{
    return (op->kind == RL_OP_SIGNAL ||
            (op->kind == RL_OP_SEND && (op->flags & RL_OP_CANCELLED))) &&
           op->sequence != 0;
}

static void count_finish(struct rl_block_tables *tables, const struct rl_pending *pending)
{
    if (pending->op.flags & RL_OP_WITHDRAWN) {
        uncount(tables, pending);
    } else if (may_go_unreceived(&pending->op)) {
        find_envelope(tables, &pending->op)->excused++;
    } else if (pending->op.kind == RL_OP_RECV && pending->op.peer != RL_PEER_NONE &&
               !(pending->op.flags & RL_OP_NESTED)) {
        struct rl_envelope *envelope = find_envelope(tables, &pending->op);
        if (envelope != NULL)
            envelope->received++;
    } else if (pending->op.kind == RL_OP_FILE_READ && pending->slot != NULL &&
               pending->total != NO_TOTAL) {
        /* The file may have ended first. */
        tables->totals[pending->total].bytes -= pending->slot->bytes - pending->op.bytes;
    }
}

void rl_tables_pass(struct rl_block_tables *tables, struct rl_pending *pending)
{
    count_start(tables, pending);
    count_finish(tables, pending);
    tables->state.progress += 2;
}

void rl_tables_finish(struct rl_block_tables *tables, struct rl_pending *pending)
{
    count_finish(tables, pending);
    if (pending->slot != NULL) {
        pending->slot->id = 0;
        free_slots[free_slot_count++] = (uint16_t)(pending->slot - tables->pending);
        pending->slot = NULL;
    }
    tables->state.progress++;
}

/* A closed channel stays listed until its slot is needed: others may still be waiting on it. */
void rl_tables_open_channel(struct rl_block_tables *tables, const struct rl_channel *channel)
{
    if (tables->channel_count < RL_BLOCK_CHANNELS) {
        tables->channels[tables->channel_count++] = *channel;
        return;
    }
    for (size_t i = 0; i < RL_BLOCK_CHANNELS; i++) {
        if (channel_closed[i]) {
            channel_closed[i] = false;
            tables->channels[i] = *channel;
            return;
        }
    }
}

void rl_tables_close_channel(struct rl_block_tables *tables, uint64_t id)
{
    const struct rl_channel *channel = rl_tables_find_channel(tables, id);
    if (channel != NULL)
        channel_closed[channel - tables->channels] = true;
}
