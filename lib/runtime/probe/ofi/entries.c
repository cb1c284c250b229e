/* What a completion entry tells in strict mode, and which of its fields tell nothing. */
#include "probe/core/ordering.h"
#include "probe/core/undefined.h"
#include "probe/ofi/transfers.h"
#include "trace/allocations.h"

#include <ranklab/random.h>

/* Of the latest receive with this context that the probe does not follow. */
static uint64_t *flags_for(const void *context)
{
    return rl_counter(rl_mix((uintptr_t)context, RL_API_OFI));
}

void expect_entries(const struct transfer *transfer)
{
    *flags_for(transfer->context) = transfer->flags | FI_RECV;
}

/* A multi-receive, a peek or a claim is on record only now, as a whole. */
static void note_unfollowed(const struct fi_cq_tagged_entry *entry, uint32_t site)
{
    const uint64_t posted = *flags_for(entry->op_context);
    if (posted == 0 || ((entry->flags & FI_MULTI_RECV) && entry->len == 0))
        return;
    const bool is_tagged = entry->flags & FI_TAGGED;
    const bool is_here = (posted & FI_MULTI_RECV) && entry->buf != NULL;
    const bool only_looks = (posted & (FI_PEEK | FI_DISCARD)) == FI_PEEK;
    if (!only_looks)
        rl_note_content(is_here ? rl_digest(entry->buf, entry->len) : 0);
    rl_note_call(site,
                 &(struct rl_pending){.op = {.api = RL_API_OFI,
                                             .kind = only_looks ? RL_OP_PROBE : RL_OP_RECV,
                                             .channel = channel_for(is_tagged ? FI_TAGGED : FI_MSG),
                                             .peer = RL_PEER_ANY,
                                             .tag = is_tagged ? entry->tag : 0,
                                             .bytes = entry->len}},
                 true);
}

/* With selective completions, a program takes one entry to speak for the transfers before it. */
static void conclude_earlier(const struct operation *later, uint32_t site)
{
    EACH_OPERATION (operation)
        if (operation->endpoint == later->endpoint && operation->queue == NULL &&
            operation->pending.op.kind != RL_OP_RECV &&
            operation->pending.op.id < later->pending.op.id)
            complete(operation, site, 0, 0);
}

void check_entry(const struct queue *queue, const struct fi_cq_tagged_entry *entry,
                 struct operation *operation, fi_addr_t source, uint32_t site)
{
    const uint64_t notice = FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA;
    if ((entry->flags & notice) == notice)
        rl_note_ordering(site,
                         (struct rl_ordering){RL_IS_NOTIFIED, RL_PEER_ANY,
                                              .value = entry->data & queue->domain->data_mask});
    else if (operation == NULL && (entry->flags & FI_RECV))
        note_unfollowed(entry, site);
    if (operation == NULL || operation->endpoint == NULL)
        return;
    const struct endpoint *endpoint = operation->endpoint;
    struct rl_op *op = &operation->pending.op;
    if (op->kind != RL_OP_RECV && endpoint->transmit.is_selective)
        conclude_earlier(operation, site);
    if (op->kind == RL_OP_RECV && op->peer < 0 &&
        (endpoint->connection != NULL ||
         ((endpoint->caps & FI_SOURCE) && source != FI_ADDR_NOTAVAIL))) {
        const int rank = rank_of(endpoint, peer_at(endpoint, source));
        op->peer = rank >= 0 ? rank : RL_PEER_ANY;
    }
}

/* Only a checked program can be told why such a field holds nonsense. */
void mark_unset_fields(const struct queue *queue, const struct fi_cq_tagged_entry *entry,
                       void *shown, uint32_t site)
{
#define FIELD(name, is_set, whose)                                             \
    {                                                                          \
        offsetof(struct fi_cq_tagged_entry, name), is_set,                     \
            "the program reads `" #name "` in a completion that is not " whose \
    }
    const uint64_t flags = entry->flags;
    const bool is_multiple =
        operation_at(entry->op_context) == NULL && (flags & (FI_RECV | FI_MULTI_RECV));
    const struct {
        size_t offset;
        bool is_set;
        const char *message;
    } fields[] = {
        FIELD(len, flags & (FI_RECV | FI_REMOTE_WRITE | FI_MULTI_RECV), "a receive's"),
        FIELD(buf, is_multiple, "a multi-receive's"),
        FIELD(data, flags & FI_REMOTE_CQ_DATA, "flagged FI_REMOTE_CQ_DATA"),
        FIELD(tag, (flags & FI_RECV) && (flags & FI_TAGGED), "a tagged receive's"),
    };
    rl_mark_defined(rl_range_of(shown, queue->shown_entry_bytes));
    /* With FI_NOTIFY_FLAGS_ONLY, the flags do not say what the operation was. */
    if (!rl_is_checked_build() || !(flags & (FI_MSG | FI_TAGGED | FI_RMA | FI_ATOMIC)))
        return;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (!fields[i].is_set && fields[i].offset < queue->shown_entry_bytes)
            rl_make_undefined(
                rl_range_of((char *)shown + fields[i].offset, sizeof(uint64_t)),
                &(struct rl_report){
                    .kind = "unset-data",
                    .severity = RL_WARNING,
                    .message = fields[i].message,
                    .advice =
                        "A provider need not set that field there, so in strict mode it holds "
                        "nonsense. Look at `flags` first, and keep what you need to know of "
                        "an operation beside its context.",
                    .other_site = site,
                    .other_note = "has read the entry"});
}
