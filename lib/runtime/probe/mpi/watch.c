#include "probe/mpi/watch.h"

#include "probe/core/handles.h"
#include "probe/core/variables.h"
#include "probe/mpi/thread_races.h"

#include <stdlib.h>

struct rl_watch *rl_watch_new(uint32_t site)
{
    struct rl_watch *watch = rl_probe_memory(sizeof *watch);
    watch->site = site;
    watch->read = (struct rl_buffer_use){.held = {.site = site, .is_noted_apart = true}};
    watch->filled = (struct rl_buffer_use){.held = {.site = site, .is_filled = true}};
    return watch;
}

struct rl_watch *rl_watch_message(uint32_t site, const struct rl_op *op, const void *buffer,
                                  int count, MPI_Datatype type)
{
    struct rl_watch *watch = rl_watch_new(site);
    rl_named = (struct rl_named){site, buffer, count, type, (int)op->tag, MPI_OP_NULL};
    /* Messages that go round the probe would be paired with the wrong ends. */
    watch->has_signature = op->kind != RL_OP_PROBE && op->peer != RL_PEER_NONE &&
                           op->channel != RL_CHANNEL_UNKNOWN && !rl_mpi_is_bypassed;
    if (op->peer == RL_PEER_NONE || op->bytes == 0)
        return watch;
    watch->signature = rl_signature_of(count, type);
    if (buffer == NULL && !rl_is_derived(type))
        return watch; /* MPI refuses it, and the program may be listening for that */
    rl_spans_add(op->kind == RL_OP_SEND ? &watch->read.spans : &watch->filled.spans,
                 (intptr_t)buffer, count, type);
    return watch;
}

void rl_watch_drop_buffers(struct rl_watch *watch)
{
    rl_drop_buffer(&watch->read.held);
    rl_drop_buffer(&watch->filled.held);
}

void rl_watch_free(struct rl_watch *watch)
{
    if (watch == NULL)
        return;
    rl_watch_drop_buffers(watch);
    rl_spans_free(&watch->read.spans);
    rl_spans_free(&watch->filled.spans);
    free(watch);
}

static void record_signature(const struct rl_watch *watch, uint64_t receive)
{
    struct rl_signature_record record = {RL_HEAD(RL_REC_SIGNATURE, record), receive,
                                         watch->is_ready_send, 0, watch->signature};
    record.head.site = watch->site;
    if (watch->has_signature)
        rl_deliver(&record.head);
}

void rl_watch_prepare(struct rl_watch *watch, const struct rl_op *op)
{
    rl_buffer_use_note_read(&watch->read);
    if (op->kind == RL_OP_SEND)
        record_signature(watch, 0);
}

void rl_watch_begin(struct rl_watch *watch, const struct rl_op *op, bool outlives_call)
{
    watch->read.held.partner = outlives_call ? 0 : op->peer + 1;
    watch->filled.held.partner = op->peer + 1;
    (outlives_call ? rl_buffer_use_begin : rl_buffer_use_check)(&watch->read);
    (outlives_call ? rl_buffer_use_begin : rl_buffer_use_check)(&watch->filled);
    if (op->kind == RL_OP_RECV)
        record_signature(watch, op->id);
}

void rl_watch_settle(const struct rl_watch *watch, const struct rl_op *op, int result)
{
    if (result != MPI_ERR_TRUNCATE || rl_truncation != RL_TRUNCATION_HELD)
        return;
    const struct rl_origin *known = rl_origin_of(rl_memory_at(watch->filled.spans.buffer.address));
    const struct rl_origin origin = known != NULL ? *known : (struct rl_origin){.name = ""};
    union rl_any_record record;
    record.overflow = (struct rl_overflow_record){RL_HEAD(RL_REC_OVERFLOW, record.overflow), op->id,
                                                  origin.site, origin.storage, origin.bytes};
    rl_record_set_texts(&record, &origin.name, 1);
    rl_deliver(&record.head);
}

static uint64_t bytes_filled(const struct rl_op *outcome)
{
    return outcome->kind == RL_OP_COLLECTIVE ? UINT64_MAX : outcome->bytes;
}

void rl_watch_end(struct rl_watch *watch, const struct rl_op *outcome)
{
    if (outcome->flags & RL_OP_WITHDRAWN)
        rl_watch_drop_buffers(watch);
    const uint32_t site = rl_current_call()->site;
    rl_state_return(&watch->read);
    rl_state_return(&watch->filled);
    rl_return_buffer(&watch->read.held, 0, site);
    const bool was_held = watch->filled.held.piece_count > 0;
    rl_return_buffer(&watch->filled.held, bytes_filled(outcome), site);
    if (was_held)
        rl_watch_unset_arrival(&watch->filled, bytes_filled(outcome), outcome->kind == RL_OP_RECV);
}

void rl_watch_leave(struct rl_watch *watch, const struct rl_op *outcome)
{
    if (!(outcome->flags & RL_OP_WITHDRAWN)) {
        rl_buffer_use_note_filled(&watch->filled, bytes_filled(outcome));
        rl_watch_unset_arrival(&watch->filled, bytes_filled(outcome), outcome->kind == RL_OP_RECV);
    }
    rl_watch_free(watch);
}

void rl_note_matched(const struct rl_op *op, MPI_Message message)
{
    if (message != MPI_MESSAGE_NO_PROC)
        *rl_counter((uintptr_t)message) = op->id;
}

void rl_watch_matched(uint32_t site, MPI_Message message, void *buffer, int count,
                      MPI_Datatype type)
{
    uint64_t *probe = message != NULL ? rl_counter((uintptr_t)message) : NULL;
    if (probe == NULL || *probe == 0 || rl_mpi_is_bypassed)
        return;
    struct rl_watch *watch = rl_watch_new(site);
    watch->has_signature = true;
    watch->signature = rl_signature_of(count, type);
    if (watch->signature.bytes > 0)
        rl_spans_add(&watch->filled.spans, (intptr_t)buffer, count, type);
    rl_buffer_use_check(&watch->filled);
    record_signature(watch, *probe);
    *probe = 0;
    rl_watch_free(watch);
}

void rl_note_doubt(uint64_t channel, uint64_t cancelled)
{
    struct rl_doubt_record record = {RL_HEAD(RL_REC_DOUBT, record), channel, cancelled};
    rl_deliver(&record.head);
}
