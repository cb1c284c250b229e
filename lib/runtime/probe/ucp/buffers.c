/* In strict mode, an operation's buffers are UCP's until the program learns that it is complete. */
#include "probe/core/undefined.h"
#include "probe/core/variables.h"
#include "probe/ucp/operations.h"

bool rl_ucp_watches_buffers(const struct rl_ucp_op *op)
{
    const struct rl_ucp_worker *worker = op->worker;
    return worker->context->host_only && (op->deferred || !worker->locks);
}

static struct rl_held_buffer holding(const struct rl_ucp_op *op, bool is_filled)
{
    const enum rl_op_kind kind = op->pending.op.kind;
    return (struct rl_held_buffer){.site = rl_ucp_self.site,
                                   .is_filled = is_filled,
                                   .is_one_sided = kind != RL_OP_SEND && kind != RL_OP_RECV};
}

/* Only a generic datatype's own code knows where its bytes are. */
static void lend(struct rl_ucp_op *op, const void *buffer, size_t count, bool is_filled)
{
    struct rl_held_buffer held = holding(op, is_filled);
    const ucp_datatype_t class = rl_ucp_class_of(op);
    if (!rl_ucp_watches_buffers(op))
        return;
    if (class == UCP_DATATYPE_IOV)
        rl_lend_buffer(&op->checks.payload, held, buffer, count, 1);
    held.stays_the_same = is_filled && !(op->fields & RL_UCP_FIELD_MEMH);
    if (class == UCP_DATATYPE_CONTIG)
        rl_lend_buffer(&op->checks.payload, held, &(struct rl_piece){buffer, op->pending.op.bytes},
                       1, 1);
}

void rl_ucp_reads(struct rl_ucp_op *op, const void *buffer, size_t count)
{
    lend(op, buffer, count, false);
    if (op->pending.op.kind == RL_OP_SEND)
        op->checks.digest = rl_digest_of_buffer(&op->checks.payload, op->pending.op.bytes);
}

void rl_ucp_also_reads(struct rl_ucp_op *op, const void *buffer, size_t bytes, const char *noun)
{
    struct rl_held_buffer held = holding(op, false);
    held.noun = noun;
    if (rl_ucp_watches_buffers(op))
        rl_lend_buffer(&op->checks.extra, held, &(struct rl_piece){buffer, bytes}, 1, 1);
}

void *rl_ucp_fills(struct rl_ucp_op *op, void *buffer, size_t count)
{
    lend(op, buffer, count, true);
    return op->checks.payload.landing != NULL ? op->checks.payload.landing : buffer;
}

static bool is_fresh_static(struct rl_range range)
{
    for (uint64_t at = range.start; at < range.end; at++)
        if (*(const char *)rl_memory_at(at) != 0)
            return false;
    return rl_sanitizers_block(range.start).storage == RL_STORAGE_STATIC;
}

/*
 * The program may read what it had put there itself. Zeros in a static array could be that, so they
 * count only while it has not asked how much came, and not where they would end a string.
 */
static void mark_unfilled(const struct rl_ucp_op *op, struct rl_range rest, uint32_t site)
{
    const struct rl_report why = {
        .kind = "unset-data",
        .message = "the program reads a part of a stream receive's buffer that was not filled",
        .advice = "A stream has no message boundaries, so a receive may complete with as little as "
                  "one element. Look at its length and receive the rest in a loop, or pass "
                  "UCP_STREAM_RECV_FLAG_WAITALL.",
        .other_site = site,
        .other_note = "got less than it had room for"};
    if (rl_looks_unset(rest)) {
        rl_mark_undefined(rest, &why);
    } else if (op->deferred && op->request != NULL && !(op->fields & UCP_OP_ATTR_FIELD_CALLBACK) &&
               is_fresh_static(rest)) {
        op->request->unfilled = (struct rl_range){rest.start + RL_WORD_BYTES, rest.end};
        rl_mark_undefined(op->request->unfilled, &why);
    }
}

void rl_ucp_return_buffers(struct rl_ucp_op *op)
{
    struct rl_lent_buffer *payload = &op->checks.payload;
    const uint32_t site = payload->held.site;
    uint64_t filled = op->shape == RL_UCP_PLAIN ? payload->bytes : op->info.length;
    if (op->status != UCS_OK)
        filled = 0;
    struct rl_range rest = {0};
    if (op->pending.op.channel == RL_CHANNEL_UCP_STREAM && payload->count == 1 && filled > 0)
        rest = (struct rl_range){payload->ranges->start + filled, payload->ranges->end};
    rl_take_back_buffer(&op->checks.extra, 0, rl_ucp_self.site);
    rl_take_back_buffer(payload, filled, rl_ucp_self.site);
    if (rest.start < rest.end)
        mark_unfilled(op, rest, site);
}

void rl_ucp_drop_buffers(struct rl_ucp_op *op)
{
    if (!op->arrived)
        op->checks.payload.landing = NULL; /* UCP may yet write there */
    rl_forget_buffer(&op->checks.payload);
    rl_forget_buffer(&op->checks.extra);
}
