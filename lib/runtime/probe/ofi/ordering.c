/* Translates the rules of fi_cq(3), "Target completion semantics", for lib/analysis/order. */
#include "probe/core/ordering.h"

#include "probe/core/variables.h"
#include "probe/ofi/transfers.h"

static const uint64_t WRITE_AFTER_WRITE = FI_ORDER_WAW | FI_ORDER_RMA_WAW | FI_ORDER_ATOMIC_WAW;
static const uint64_t WRITE_AFTER_READ = FI_ORDER_WAR | FI_ORDER_RMA_WAR | FI_ORDER_ATOMIC_WAR;
static const uint64_t READ_AFTER_WRITE = FI_ORDER_RAW | FI_ORDER_RMA_RAW | FI_ORDER_ATOMIC_RAW;
static const uint64_t READ_AFTER_READ = FI_ORDER_RAR | FI_ORDER_RMA_RAR | FI_ORDER_ATOMIC_RAR;
static const uint64_t AT_THE_TARGET = FI_DELIVERY_COMPLETE | FI_COMMIT_COMPLETE;

/* A counter's notices are all alike. This is taken to be no program's completion data. */
static const uint64_t COUNTER_NOTICE = UINT64_C(0xc0c0c0c0c0c0c0c1);

void add_reach(struct checks *checks, const struct rl_open_region *region, uint64_t offset,
               uint64_t bytes)
{
    checks->traits |= region->access;
    if (!has_known_addresses(region))
        return;
    if (checks->range_count == 0)
        checks->access.base = region->address;
    checks->ranges[checks->range_count++] =
        (struct rl_range){region->address + offset, region->address + offset + bytes};
}

static bool is_all_zeros(const struct rl_lent_buffer *buffer)
{
    for (size_t i = 0; i < buffer->count; i++)
        for (uint64_t at = buffer->ranges[i].start; at < buffer->ranges[i].end; at++)
            if (*(const char *)rl_memory_at(at) != 0)
                return false;
    return buffer->count > 0;
}

static uint32_t flags_of(const struct transfer *transfer, const struct checks *checks)
{
    if (transfer->kind != RL_OP_ATOMIC)
        return transfer->kind == RL_OP_PUT ? RL_ACCESS_WRITES : 0;
    if (!fetches(transfer))
        return RL_ACCESS_ATOMIC | RL_ACCESS_WRITES;
    const enum fi_op op = transfer->op;
    if (transfer->only_reads ||
        ((op == FI_SUM || op == FI_BOR || op == FI_BXOR) && is_all_zeros(&checks->data)))
        return RL_ACCESS_ATOMIC;
    return RL_ACCESS_ATOMIC | RL_ACCESS_WRITES | RL_ACCESS_FETCHES;
}

static uint64_t fence_before(const struct transfer *transfer, const struct peer *peer)
{
    return transfer->flags & FI_FENCE ? rl_latest_remote_access() : peer->fenced;
}

void prepare_access(const struct transfer *transfer, const struct attempt *attempt)
{
    struct checks *checks = attempt->checks;
    struct rl_remote_access *access = &checks->access;
    if (transfer->targets == NULL || attempt->peer == NULL || attempt->peer->rank < 0)
        return;
    const uint64_t latest = rl_latest_remote_access(), order = transfer->endpoint->order;
    const uint64_t fenced = fence_before(transfer, attempt->peer);
    const bool reads = fetches(transfer), writes = transfer->kind != RL_OP_GET;
    const uint64_t after_write = (reads ? READ_AFTER_WRITE : 0) | (writes ? WRITE_AFTER_WRITE : 0);
    const uint64_t after_read = (reads ? READ_AFTER_READ : 0) | (writes ? WRITE_AFTER_READ : 0);
    access->path = (uintptr_t)transfer->endpoint;
    access->target = attempt->peer->rank;
    access->after_writes = order & after_write ? latest : fenced;
    access->after_reads = order & after_read ? latest : fenced;
    access->flags = flags_of(transfer, checks);
    if (reads || (transfer->flags & AT_THE_TARGET))
        access->flags |= RL_ACCESS_ALONE;
    access->content = transfer->kind == RL_OP_PUT ? checks->data.held.fingerprint : 0;
    access->element_bytes = (uint16_t)transfer->element_bytes;
    access->is_real = transfer->type >= FI_FLOAT && transfer->type <= FI_LONG_DOUBLE_COMPLEX;
    rl_prepare_remote_access(access, checks->ranges, checks->range_count);
}

static void note_step(uint32_t site, enum rl_ordering_kind kind, int peer, uint64_t path,
                      uint64_t value)
{
    rl_note_ordering(site, (struct rl_ordering){kind, peer, path, .value = value});
}

static void notify(const struct transfer *transfer, const struct attempt *attempt)
{
    const struct rl_remote_access *access = &attempt->checks->access;
    if (transfer->flags & FI_REMOTE_CQ_DATA)
        note_step(attempt->site, RL_NOTIFIES, access->target, access->path,
                  transfer->tag & transfer->endpoint->domain->data_mask);
    const bool is_read = transfer->kind == RL_OP_GET ||
                         (fetches(transfer) && !transfer->endpoint->counts_fetches_as_writes);
    if (attempt->checks->traits & (is_read ? COUNTS_READS : COUNTS_WRITES))
        note_step(attempt->site, RL_NOTIFIES, access->target, access->path, COUNTER_NOTICE);
}

void note_counted_access(uint32_t site)
{
    note_step(site, RL_IS_NOTIFIED, RL_PEER_ANY, 0, COUNTER_NOTICE);
}

static void announce(const struct transfer *transfer, const struct attempt *attempt)
{
    const struct peer *peer = attempt->peer;
    const uint64_t landed = transfer->endpoint->order & FI_ORDER_SAW ? rl_latest_remote_access()
                                                                     : peer->fenced_to_target;
    if (landed == 0 || peer->rank < 0)
        return;
    attempt->checks->access.path = (uintptr_t)transfer->endpoint;
    attempt->checks->proves = transfer->flags & AT_THE_TARGET ? landed : 0;
    note_step(attempt->site, RL_ANNOUNCES, peer->rank, (uintptr_t)transfer->endpoint, landed);
}

/*
 * A fence only orders. Later reads and writes come after the writes before it, but a message says
 * nothing of where those are unless the fence has asked for FI_DELIVERY_COMPLETE too.
 */
static void note_fence(const struct transfer *transfer, const struct attempt *attempt)
{
    const uint64_t own = attempt->checks->access.id;
    attempt->peer->fenced = own != 0 ? own - 1 : rl_latest_remote_access();
    if (transfer->flags & AT_THE_TARGET)
        attempt->peer->fenced_to_target = attempt->peer->fenced;
}

void order_start(const struct transfer *transfer, const struct attempt *attempt, bool is_accepted)
{
    struct checks *checks = attempt->checks;
    if (checks->access.id != 0)
        rl_note_remote_access(&checks->access, attempt->site, checks->ranges,
                              is_accepted ? checks->range_count : 0);
    if (!is_accepted || transfer->kind == RL_OP_RECV)
        return;
    if (checks->access.id != 0)
        notify(transfer, attempt);
    if (attempt->peer != NULL && (transfer->flags & FI_FENCE))
        note_fence(transfer, attempt);
    if (attempt->peer != NULL && transfer->kind == RL_OP_SEND)
        announce(transfer, attempt);
    if (transfer->kind == RL_OP_SEND)
        rl_note_content(rl_digest_of_buffer(&checks->data, attempt->bytes));
}

void order_end(const struct checks *checks, const struct rl_op *op, uint32_t site)
{
    const struct rl_remote_access *access = &checks->access;
    if (checks->proves != 0)
        note_step(site, RL_COMPLETES_ALL, op->peer, access->path, checks->proves);
    if (!(access->flags & RL_ACCESS_ALONE))
        return;
    note_step(site, RL_COMPLETES_ONE, RL_PEER_NONE, access->path, access->id);
    if (!(access->flags & RL_ACCESS_WRITES) || (access->flags & RL_ACCESS_FETCHES))
        rl_note_seen(access->target);
}
