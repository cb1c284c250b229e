/* Transfers between their acceptance and the reading of their completions. */
#include "probe/core/ordering.h"
#include "probe/ofi/transfers.h"

#include <stdlib.h>

enum {
    MAX_OPERATIONS = 32768 /* any more are counted, but not followed */
};

/* One array, so that a context's address says whether it is the probe's. */
static struct operation pool[MAX_OPERATIONS];
static struct operation *unused = pool;
static struct operation *freed;

struct operation *new_operation(struct endpoint *endpoint, enum rl_op_kind kind, void *context)
{
    struct operation *operation = freed;
    if (operation != NULL)
        freed = operation->next_free;
    else if (unused < pool + MAX_OPERATIONS)
        operation = unused++;
    else
        return NULL;
    operation->queue = kind == RL_OP_RECV ? endpoint->receive.queue : endpoint->transmit.queue;
    operation->endpoint = endpoint;
    operation->context = context;
    operation->is_in_use = true;
    operation->is_cancelled = false;
    return operation;
}

void free_operation(struct operation *operation)
{
    if (operation->checks != NULL)
        free_checks(operation->checks);
    operation->checks = NULL;
    operation->is_in_use = false;
    operation->queue = NULL;
    operation->next_free = freed;
    freed = operation;
}

struct operation *operation_at(void *context)
{
    return (uintptr_t)context - (uintptr_t)pool < sizeof pool ? context : NULL;
}

struct operation *next_operation(struct operation *after)
{
    for (struct operation *next = after != NULL ? after + 1 : pool; next < unused; next++)
        if (next->is_in_use)
            return next;
    return NULL;
}

/* A receive's data has come only after its send, and a read's before its completion. */
__attribute__((noinline)) static void finish_checked(struct operation *operation, uint32_t site,
                                                     uint64_t bytes)
{
    struct checks *checks = operation->checks;
    const struct rl_op *op = &operation->pending.op;
    const bool is_withdrawn = op->flags & RL_OP_WITHDRAWN;
    if (op->kind != RL_OP_RECV) {
        return_buffers(checks, is_withdrawn ? 0 : UINT64_MAX, site);
        order_end(checks, op, site);
    } else if (!is_withdrawn) {
        rl_note_content(rl_digest_of_buffer(&checks->result, bytes));
    }
    rl_note_finish(site, &operation->pending);
    return_buffers(checks, bytes, site);
}

void conclude(struct operation *operation, uint32_t site, uint64_t bytes, uint64_t tag)
{
    struct rl_op *op = &operation->pending.op;
    if (operation->endpoint == NULL)
        return;
    const size_t prefix = operation->endpoint->prefix_bytes;
    if (op->kind == RL_OP_RECV && bytes - prefix < op->bytes)
        op->bytes = bytes - prefix;
    if (op->kind == RL_OP_RECV && op->channel == RL_CHANNEL_OFI_TAG)
        op->tag = (op->tag & ~op->ignore) | (tag & op->ignore);
    if (operation->checks != NULL)
        finish_checked(operation, site, bytes);
    else
        rl_note_finish(site, &operation->pending);
    operation->endpoint = NULL;
}

void complete(struct operation *operation, uint32_t site, uint64_t bytes, uint64_t tag)
{
    conclude(operation, site, bytes, tag);
    /* Its endpoint may have closed with the entry still in the queue. */
    if (operation->checks != NULL)
        return_buffers(operation->checks,
                       operation->pending.op.kind == RL_OP_RECV ? bytes : UINT64_MAX, site);
    free_operation(operation);
}

void fail(struct operation *operation, uint32_t site, const struct fi_cq_err_entry *error)
{
    const bool took_message = abs(error->err) == FI_ETRUNC;
    if (abs(error->err) == FI_ECANCELED ||
        (operation->pending.op.kind == RL_OP_RECV && !took_message))
        operation->pending.op.flags |= RL_OP_WITHDRAWN;
    complete(operation, site, took_message ? UINT64_MAX : 0, error->tag);
}

/* The records stay until their queue closes, since it may still hold their completions. */
void abandon_operations(const struct endpoint *endpoint)
{
    EACH_OPERATION (operation) {
        struct rl_op *op = &operation->pending.op;
        if (operation->endpoint != endpoint)
            continue;
        if (op->kind == RL_OP_RECV)
            op->flags |= RL_OP_WITHDRAWN;
        else if (!operation->is_cancelled && !endpoint->transmit.has_counter &&
                 operation->queue->error_site == 0)
            rl_reportf((struct rl_report){.kind = "leak",
                                          .severity = RL_WARNING,
                                          .advice = "Closing an endpoint discards what it has not "
                                                    "finished. Read the completion first.",
                                          .site = op->site},
                       "this call's completion is never read");
        if (operation->checks != NULL)
            drop_buffers(operation->checks);
        rl_note_finish(op->site, &operation->pending);
        operation->endpoint = NULL;
        if (operation->queue == NULL)
            free_operation(operation);
    }
}
