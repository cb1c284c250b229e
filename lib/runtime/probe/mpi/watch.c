/*
 * A sender leaves an entry in the directory about each message, under its number among those with
 * the same communicator, destination and tag. MPI matches them in the order in which the receives
 * were posted, so the receiver can work out that number and compare the two ends.
 */
#include "probe/mpi/watch.h"

#include "probe/core/directory.h"
#include "probe/core/handles.h"
#include "probe/core/variables.h"
#include "probe/mpi/thread_races.h"

#include <ranklab/random.h>
#include <stdlib.h>

/* Receives in progress, as a ring in the order of posting. Under the lock on order. */
static struct rl_watch posted = {.earlier = &posted, .later = &posted};

static bool is_in_order(const volatile struct rl_block *block)
{
    return !(block->tables.state.flags & (RL_STATE_UNMODELLED | RL_STATE_ENVELOPES_FULL));
}

static uint64_t envelope_key(uint64_t channel, int from, int to, uint64_t tag)
{
    return rl_mix(rl_mix(channel, tag), (uint64_t)from * RL_MAX_RANKS + (uint64_t)to);
}

static bool accepts(const volatile struct rl_op *receive, uint64_t channel, int from, uint64_t tag)
{
    return receive->channel == channel && (receive->peer == from || receive->peer == RL_PEER_ANY) &&
           ((receive->flags & RL_OP_ANY_TAG) || receive->tag == tag);
}

struct rl_watch *rl_watch_new(struct rl_group *group, uint32_t site)
{
    struct rl_watch *watch = rl_probe_memory(sizeof *watch);
    watch->group = group;
    watch->own = (struct rl_end){.rank = rl_own_block->setup.rank, .site = site};
    watch->read = (struct rl_buffer_use){.held = {.site = site, .is_noted_apart = true}};
    watch->filled = (struct rl_buffer_use){.held = {.site = site, .is_filled = true}};
    return watch;
}

struct rl_watch *rl_watch_message(struct rl_group *group, uint32_t site, const struct rl_op *op,
                                  const void *buffer, int count, MPI_Datatype type)
{
    struct rl_watch *watch = rl_watch_new(group, site);
    rl_named = (struct rl_named){site, buffer, count, type, (int)op->tag, MPI_OP_NULL};
    if (op->peer == RL_PEER_NONE || op->bytes == 0)
        return watch;
    watch->own.signature = rl_signature_of(count, type);
    if (buffer == NULL && !rl_is_derived(type))
        return watch; /* MPI refuses it, and the program may be listening for that */
    rl_spans_add(op->kind == RL_OP_SEND ? &watch->read.spans : &watch->filled.spans,
                 (intptr_t)buffer, count, type);
    return watch;
}

static void unlist(struct rl_watch *watch)
{
    if (watch->later == NULL)
        return;
    watch->earlier->later = watch->later;
    watch->later->earlier = watch->earlier;
    watch->later = NULL;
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
    rl_lock_order();
    if (watch->later != NULL)
        watch->group->lost_count = true;
    unlist(watch);
    rl_unlock_order();
    rl_watch_drop_buffers(watch);
    rl_spans_free(&watch->read.spans);
    rl_spans_free(&watch->filled.spans);
    free(watch);
}

/* A receive is listed before MPI hears of it, and stays until after its message has been sent. */
static void require_posted_receive(const struct rl_op *send, uint32_t site)
{
    const volatile struct rl_block *block = rl_block_of(send->peer);
    for (uint32_t i = 0; i < block->tables.pending_count; i++) {
        const volatile struct rl_op *op = &block->tables.pending[i];
        if (op->id != 0 && op->kind == RL_OP_RECV &&
            accepts(op, send->channel, rl_own_block->setup.rank, send->tag))
            return;
    }
    if (is_in_order(block))
        rl_refuse(site, "call-order",
                  "A ready send promises that its receive is waiting. Have the receiver say so "
                  "first, or use a standard send.",
                  "this ready send starts before rank %d has posted a receive for it", send->peer);
}

static bool may_compete(const struct rl_op *a, const struct rl_op *b)
{
    return a->channel == b->channel &&
           (a->peer == b->peer || a->peer == RL_PEER_ANY || b->peer == RL_PEER_ANY) &&
           (a->tag == b->tag || ((a->flags | b->flags) & RL_OP_ANY_TAG));
}

static void list(struct rl_watch *watch)
{
    watch->thread = pthread_self();
    rl_lock_order();
    /* Two threads' receives may reach MPI in either order. */
    for (const struct rl_watch *other = posted.later; rl_mpi_is_threaded && other != &posted;
         other = other->later)
        if (!pthread_equal(other->thread, watch->thread) &&
            may_compete(&other->asked, &watch->asked))
            watch->group->lost_count = true;
    watch->earlier = posted.earlier;
    watch->later = &posted;
    posted.earlier = posted.earlier->later = watch;
    rl_unlock_order();
}

void rl_watch_begin(struct rl_watch *watch, const struct rl_op *op, bool outlives_call)
{
    watch->read.held.partner = outlives_call ? 0 : op->peer + 1;
    watch->filled.held.partner = op->peer + 1;
    (outlives_call ? rl_buffer_use_begin : rl_buffer_use_check)(&watch->read);
    (outlives_call ? rl_buffer_use_begin : rl_buffer_use_check)(&watch->filled);
    watch->asked = *op;
    watch->outcome.kind = RL_OP_NONE;
    watch->number = 0;
    watch->is_cancelled = false;
    if (op->peer == RL_PEER_NONE || op->channel == RL_CHANNEL_UNKNOWN || !is_in_order(rl_own_block))
        return;
    if (op->kind == RL_OP_RECV) {
        list(watch);
    } else if (op->kind == RL_OP_SEND && op->sequence != 0) {
        if (watch->is_ready_send && rl_is_on_this_host(op->peer))
            require_posted_receive(op, watch->own.site);
        const uint64_t key = envelope_key(op->channel, watch->own.rank, op->peer, op->tag);
        rl_directory_put(rl_mix(key, op->sequence), &watch->own, sizeof watch->own);
        rl_directory_commit();
    }
}

/* Whether a receive that was ahead in the queue for `taken` took one with the same envelope. */
static bool took_the_same(struct rl_watch *watch, const struct rl_op *taken)
{
    struct rl_pending known = {.op = watch->outcome};
    if (known.op.kind == RL_OP_NONE) {
        if (!watch->is_cancelled && watch->asked.peer >= 0 && !(watch->asked.flags & RL_OP_ANY_TAG))
            return true;
        MPI_Status status;
        int done = 0, cancelled = 0;
        if (watch->handle != NULL && !rl_mpi_is_threaded) /* or it could be freed meanwhile */
            PMPI_Request_get_status(watch->handle, &done, &status);
        if (!done) {
            watch->group->lost_count = true;
            return false;
        }
        PMPI_Test_cancelled(&status, &cancelled);
        known.op = watch->asked;
        rl_settle(&known, watch->group, cancelled ? MPI_ERR_REQUEST : MPI_SUCCESS, &status);
    }
    return !(known.op.flags & RL_OP_WITHDRAWN) && known.op.peer == taken->peer &&
           known.op.tag == taken->tag;
}

static void find_number(struct rl_watch *watch, uint64_t key)
{
    const struct rl_op *taken = &watch->outcome;
    uint64_t *count = rl_counter(key);
    for (struct rl_watch *other = posted.later, *next; other != watch; other = next) {
        next = other->later;
        if (accepts(&other->asked, taken->channel, taken->peer, taken->tag) &&
            took_the_same(other, taken)) {
            other->number = ++*count;
            unlist(other);
        }
    }
    watch->number = ++*count;
}

/* `overfilled` is the buffer, if the message is too long for it. */
static void compare_ends(const struct rl_end *sender, const struct rl_end *own,
                         const struct rl_buffer *overfilled)
{
    rl_require_same_types(sender, own);
    if (overfilled == NULL)
        return;
    char sent[RL_SIGNATURE_TEXT], room[RL_SIGNATURE_TEXT];
    struct rl_report report = rl_between(
        sender, own, "truncation", "A receive's count must be at least the count that was sent.");
    report.buffer = rl_origin_of(rl_memory_at(overfilled->address));
    rl_reportf(report, "rank %d sends %s, but the receive has room for only %s", sender->rank,
               rl_signature_text(&sender->signature, sent),
               rl_signature_text(&own->signature, room));
}

void rl_watch_conclude(struct rl_watch *watch, const struct rl_op *outcome)
{
    rl_lock_order();
    watch->outcome = *outcome;
    rl_unlock_order();
}

/* The key of the entry about the message that a receive took, or 0 if that is not known. */
static uint64_t identify(struct rl_watch *watch)
{
    const struct rl_op *taken = &watch->outcome;
    const uint64_t key = envelope_key(taken->channel, taken->peer, watch->own.rank, taken->tag);
    const bool took = !(taken->flags & RL_OP_WITHDRAWN) && taken->peer >= 0;
    rl_lock_order();
    if (took && watch->later != NULL && is_in_order(rl_own_block))
        find_number(watch, key);
    unlist(watch);
    const bool known = took && watch->number != 0 && !watch->group->lost_count;
    rl_unlock_order();
    return known ? rl_mix(key, watch->number) : 0;
}

void rl_watch_end(struct rl_watch *watch)
{
    const uint64_t key = identify(watch);
    const struct rl_op outcome = watch->outcome, *taken = &outcome;
    watch->outcome.kind = RL_OP_NONE;
    if (taken->flags & RL_OP_WITHDRAWN)
        rl_watch_drop_buffers(watch);
    const uint32_t site = rl_current_call()->site;
    rl_state_return(&watch->read);
    rl_state_return(&watch->filled);
    rl_return_buffer(&watch->read.held, 0, site);
    rl_return_buffer(&watch->filled.held,
                     taken->kind == RL_OP_COLLECTIVE ? UINT64_MAX : taken->bytes, site);
    struct rl_end sender;
    if (key == 0 || !rl_directory_get(taken->peer, key, &sender, sizeof sender))
        return;
    const bool too_long =
        rl_truncation == RL_TRUNCATION_HELD && sender.signature.bytes > watch->own.signature.bytes;
    if (!too_long && sender.signature.bytes != taken->bytes)
        return; /* some message went round the probe */
    watch->sender = sender;
    compare_ends(&sender, &watch->own, too_long ? &watch->filled.spans.buffer : NULL);
}

void rl_watch_leave(struct rl_watch *watch, const struct rl_op *outcome)
{
    if (!(outcome->flags & RL_OP_WITHDRAWN))
        rl_buffer_use_note_filled(&watch->filled,
                                  outcome->kind == RL_OP_COLLECTIVE ? UINT64_MAX : outcome->bytes);
    rl_watch_free(watch);
}

static struct {
    MPI_Message message;
    struct rl_end sender;
} matched;

void rl_watch_matched(const struct rl_watch *watch, MPI_Message message)
{
    if (!is_in_order(rl_own_block) || rl_mpi_is_threaded)
        return;
    matched.message = watch->sender.site != 0 ? message : MPI_MESSAGE_NULL;
    matched.sender = watch->sender;
}

void rl_check_matched(uint32_t site, MPI_Message message, void *buffer, int count,
                      MPI_Datatype type)
{
    if (message != matched.message || message == MPI_MESSAGE_NULL || count <= 0 ||
        !is_in_order(rl_own_block))
        return;
    matched.message = MPI_MESSAGE_NULL;
    const struct rl_end own = {rl_own_block->setup.rank, site, rl_signature_of(count, type)};
    struct rl_buffer_use use = {.held = {.site = site, .is_filled = true}};
    rl_spans_add(&use.spans, (intptr_t)buffer, count, type);
    rl_buffer_use_check(&use);
    rl_spans_free(&use.spans);
    compare_ends(&matched.sender, &own, NULL);
}
