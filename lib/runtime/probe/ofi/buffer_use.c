/*
 * In strict mode, a transfer's buffers and context are the provider's until the program learns that
 * it is over. Where it can, the provider fills a copy, so that data arrives at the last moment.
 */
#include "probe/core/variables.h"
#include "probe/ofi/transfers.h"

#include <stdlib.h>

enum {
    NULL_PAGE_BYTES = 4096
};

static const char OWN_CONTEXT[] =
    "The hints offer FI_CONTEXT, so the provider may keep its notes in each operation's struct "
    "fi_context. Give each its own, and leave it alone until its completion has been read.";

static void lend_context(const struct operation *operation, size_t bytes, uint32_t site)
{
    if ((uintptr_t)operation->context < NULL_PAGE_BYTES) {
        rl_reportf((struct rl_report){.kind = "invalid-argument",
                                      .severity = RL_WARNING,
                                      .advice = OWN_CONTEXT,
                                      .site = site},
                   "this call's context is not the address of a struct fi_context");
        return;
    }
    EACH_OPERATION (other)
        if (other != operation && other->context == operation->context && other->endpoint != NULL &&
            other->queue != NULL)
            rl_reportf((struct rl_report){.kind = "buffer-in-use",
                                          .advice = OWN_CONTEXT,
                                          .site = site,
                                          .other_site = other->pending.op.site != site
                                                            ? other->pending.op.site
                                                            : 0,
                                          .other_note = "is still using it"},
                       "this call's context belongs to an operation that is not yet complete");
    rl_lend_buffer(&operation->checks->context,
                   (struct rl_held_buffer){.site = site, .noun = "context"},
                   &(struct rl_piece){operation->context, bytes}, 1, 1);
}

/* An atomic may bring the old value back to where its operand was. */
static void lend_source(struct rl_lent_buffer *buffer, const struct transfer *transfer,
                        struct rl_held_buffer held, struct pieces pieces)
{
    if (pieces.count > 0 && !(fetches(transfer) && BASE(pieces) == BASE(transfer->result)))
        rl_lend_buffer(buffer, held, pieces.list, pieces.count, bytes_in(transfer, 1));
}

static void point_at_landing(struct checks *checks, struct transfer *transfer)
{
    checks->landing = rl_probe_memory(transfer->result.count * sizeof *checks->landing);
    const char *next = checks->result.landing;
    for (size_t i = 0; i < transfer->result.count; i++) {
        checks->landing[i] = (struct rl_piece){next, transfer->result.list[i].count};
        next += bytes_in(transfer, checks->landing[i].count);
    }
    transfer->result.list = checks->landing;
}

void lend_buffers(struct transfer *transfer, const struct attempt *attempt)
{
    const struct endpoint *endpoint = transfer->endpoint;
    struct checks *checks = attempt->checks;
    const bool has_entry = attempt->operation != NULL && attempt->operation->queue != NULL;
    if (has_entry && endpoint->context_bytes > 0)
        lend_context(attempt->operation, endpoint->context_bytes, attempt->site);
    /* A prefix is the provider's to write in, and a device's memory is not the probe's to read. */
    if (endpoint->prefix_bytes > 0 || (endpoint->caps & FI_HMEM))
        return;
    struct rl_held_buffer held = {.site = attempt->site, .is_one_sided = transfer->targets != NULL};
    if (!transfer->only_reads)
        lend_source(&checks->data, transfer, held, transfer->data);
    lend_source(&checks->compared, transfer, held, transfer->compared);
    if (transfer->result.count == 0 || (transfer->flags & (FI_PEEK | FI_DISCARD)))
        return;
    /* A counter does not say which operation is over, so the probe could land the wrong one. */
    held.is_filled = true;
    held.stays_the_same = has_entry && endpoint->takes_any_memory && checks->tally == NULL;
    rl_lend_buffer(&checks->result, held, transfer->result.list, transfer->result.count,
                   bytes_in(transfer, 1));
    if (held.stays_the_same)
        point_at_landing(checks, transfer);
}

__attribute__((noinline)) void return_buffers(struct checks *checks, uint64_t filled, uint32_t site)
{
    rl_take_back_buffer(&checks->data, 0, site);
    rl_take_back_buffer(&checks->compared, 0, site);
    rl_take_back_buffer(&checks->context, 0, site);
    rl_take_back_buffer(&checks->result, filled, site);
}

void drop_buffers(struct checks *checks)
{
    rl_forget_buffer(&checks->data);
    rl_forget_buffer(&checks->compared);
    rl_forget_buffer(&checks->context);
    rl_drop_buffer(&checks->result.held);
}

__attribute__((noinline)) void free_checks(struct checks *checks)
{
    drop_buffers(checks);
    rl_forget_buffer(&checks->result);
    free(checks->landing);
    free(checks);
}

void *original_of(const struct checks *checks, void *address)
{
    const bool is_copy = checks != NULL && address != NULL && address == checks->result.landing;
    return is_copy ? rl_memory_at(checks->result.ranges->start) : address;
}
