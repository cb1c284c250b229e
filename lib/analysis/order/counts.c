#include "order/counts.h"

#include "order/order.h"

static struct rl_envelope envelope_of(const struct rl_process *process, int peer, uint64_t channel,
                                      uint64_t tag)
{
    RL_EACH (const struct rl_envelope, envelope, process->envelopes)
        if (envelope->peer == peer && envelope->channel == channel && envelope->tag == tag)
            return *envelope;
    return (struct rl_envelope){0};
}

static int64_t in_flight(const struct rl_model *model, int from, const struct rl_envelope *sent)
{
    const struct rl_process *receiver = &model->processes[sent->peer];
    return (int64_t)(sent->sent - envelope_of(receiver, from, sent->channel, sent->tag).received);
}

/* Receives ahead of `op` that are sure to take a message of this envelope if one comes. */
static int64_t claimed_earlier(const struct rl_process *process, const struct rl_op *op, int from,
                               const struct rl_envelope *sent)
{
    int64_t count = 0;
    /* Threads' receives may have reached MPI in another order than they were recorded in. */
    if (process->state.flags & RL_STATE_THREADED)
        return 0;
    RL_EACH (const struct rl_op, other, process->pending)
        count += other->kind == RL_OP_RECV && other->id < op->id && other->peer == from &&
                 !(other->flags & (RL_OP_ANY_TAG | RL_OP_OPAQUE)) && other->ignore == 0 &&
                 rl_accepts(other, from, sent->channel, sent->tag);
    return count;
}

/* More received than sent means that the sender has a way round the probe. */
static bool counts_are_sound(const struct rl_model *model, int from, int to)
{
    const struct rl_process *sender = &model->processes[from], *receiver = &model->processes[to];
    if ((sender->state.flags | receiver->state.flags) & RL_STATE_ENVELOPES_FULL)
        return false;
    RL_EACH (const struct rl_envelope, got, receiver->envelopes)
        if (got->peer == from &&
            got->received > envelope_of(sender, to, got->channel, got->tag).sent)
            return false;
    return true;
}

bool rl_has_message_for(const struct rl_model *model, int from, int to, const struct rl_op *receive)
{
    if (!counts_are_sound(model, from, to))
        return true;
    RL_EACH (const struct rl_envelope, sent, model->processes[from].envelopes)
        if (sent->peer == to && rl_accepts(receive, from, sent->channel, sent->tag) &&
            in_flight(model, from, sent) >
                claimed_earlier(&model->processes[to], receive, from, sent))
            return true;
    return false;
}

static uint64_t count_posted(const struct rl_process *receiver, int from, uint64_t channel,
                             uint64_t tag)
{
    uint64_t count = 0;
    RL_EACH (const struct rl_op, op, receiver->pending)
        count += op->kind == RL_OP_RECV && rl_accepts(op, from, channel, tag);
    return count;
}

bool rl_has_receive_for(const struct rl_model *model, int from, const struct rl_op *send)
{
    const struct rl_process *receiver = &model->processes[send->peer];
    const uint64_t room = envelope_of(receiver, from, send->channel, send->tag).received +
                          count_posted(receiver, from, send->channel, send->tag);
    return room >= send->sequence || !counts_are_sound(model, from, send->peer);
}

bool rl_has_signal_for(const struct rl_model *model, int to, const struct rl_op *await)
{
    const struct rl_process *partner = &model->processes[await->peer];
    return envelope_of(partner, to, await->channel, await->tag).sent >= await->sequence ||
           !counts_are_sound(model, await->peer, to);
}

bool rl_is_outstanding(const struct rl_model *model, int from, const struct rl_envelope *sent)
{
    return in_flight(model, from, sent) > (int64_t)sent->excused;
}

bool rl_is_unclaimed(const struct rl_model *model, int from, const struct rl_envelope *sent)
{
    const uint64_t posted =
        count_posted(&model->processes[sent->peer], from, sent->channel, sent->tag);
    return in_flight(model, from, sent) > (int64_t)(sent->excused + posted);
}

int64_t rl_count_untaken(const struct rl_model *model, int to, const struct rl_envelope *like,
                         struct rl_rank_set *senders)
{
    int64_t count = 0;
    for (int from = 0; from < model->ranks; from++) {
        RL_EACH (const struct rl_envelope, envelope, model->processes[from].envelopes) {
            if (envelope->channel != like->channel || envelope->tag != like->tag)
                continue;
            if (envelope->peer == to && envelope->sent > 0) {
                count += (int64_t)envelope->sent;
                rl_rank_set_add(senders, from);
            }
            count -= from == to ? (int64_t)envelope->received : 0;
        }
    }
    return count;
}
