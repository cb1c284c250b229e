/*
 * A short message is eager: it goes at once, and waits at its target if need be. A long one is a
 * rendezvous: word of it goes first, the receive clears it, and only then does the data flow.
 */
#include "sim/steps.h"

/* An eager message that no buffer could hold keeps its sender until it has left. */
enum {
    SEND_BUFFER_BYTES = 64 * 1024
};

struct rl_sim_mailbox {
    struct rl_sim_queue posted;
    struct rl_sim_queue unexpected;
};

void rl_messages_begin(struct rl_sim *sim)
{
    sim->mailboxes =
        rl_arena_take(&sim->arena, 2 * (size_t)sim->plan.processes * sizeof *sim->mailboxes);
}

static struct rl_sim_mailbox *mailbox_of(struct rl_sim *sim, int process, bool for_parts)
{
    return &sim->mailboxes[2 * process + for_parts];
}

static bool fits(const struct rl_sim_message *message, const struct rl_sim_pattern *pattern)
{
    return message->channel == pattern->channel &&
           (pattern->source == RL_SIM_ANY_SOURCE || pattern->source == message->source) &&
           ((message->tag ^ pattern->tag) & ~pattern->ignore) == 0;
}

bool rl_sim_send(struct rl_sim *sim, struct rl_sim_op *op, rl_time time,
                 struct rl_sim_message message)
{
    const bool is_eager =
        !message.is_synchronous && message.bytes <= sim->plan.machine.network.eager_limit;
    struct rl_sim_op *send = op;
    if (is_eager && message.bytes > SEND_BUFFER_BYTES) {
        send = rl_sim_op_new(sim, op->process, NULL);
        send->is_part = op->is_part;
        send->sender = op;
    }
    send->message = message;
    send->message.source = op->process;
    send->is_eager = is_eager;
    rl_go_on(sim, send, RL_MESSAGE_LEAVES, time);
    return is_eager && send == op;
}

void rl_sim_receive(struct rl_sim *sim, struct rl_sim_op *op, rl_time time,
                    struct rl_sim_pattern pattern)
{
    op->pattern = pattern;
    rl_go_on(sim, op, RL_RECEIVE_IS_POSTED, time);
}

/* A short synchronous message brings its data along, and waits only for word of its receive. */
static bool carries_data(const struct rl_sim *sim, const struct rl_sim_op *send)
{
    return send->message.bytes <= sim->plan.machine.network.eager_limit;
}

void rl_message_leaves(struct rl_sim *sim, struct rl_sim_op *send)
{
    const struct rl_sim_message *message = &send->message;
    rl_carry_request(sim, send, message->source, message->target,
                     carries_data(sim, send) ? message->bytes : 0, RL_MESSAGE_ARRIVES);
}

static void match(struct rl_sim *sim, struct rl_sim_op *send, struct rl_sim_op *receive,
                  rl_time time)
{
    receive->message = send->message;
    const rl_time back = time + send->transfer.latency;
    if (!carries_data(sim, send)) {
        send->receive = receive;
        rl_go_on(sim, send, RL_SENDER_IS_CLEARED, back);
        return;
    }
    rl_go_on(sim, receive, RL_OP_COMPLETES, time);
    if (send->is_eager)
        rl_sim_op_free(sim, send);
    else
        rl_go_on(sim, send, RL_OP_COMPLETES, back);
}

bool rl_message_arrives(struct rl_sim *sim, struct rl_sim_op *send)
{
    struct rl_sim_mailbox *mailbox = mailbox_of(sim, send->message.target, send->is_part);
    struct rl_sim_op *before = NULL;
    for (struct rl_sim_op *op = mailbox->posted.first; op != NULL; before = op, op = op->next)
        if (fits(&send->message, &op->pattern)) {
            match(sim, send, rl_dequeue(&mailbox->posted, before), rl_sim_now(sim));
            return true;
        }
    rl_enqueue(&mailbox->unexpected, send);
    return false;
}

void rl_receive_is_posted(struct rl_sim *sim, struct rl_sim_op *receive)
{
    struct rl_sim_mailbox *mailbox = mailbox_of(sim, receive->process, receive->is_part);
    struct rl_sim_op *before = NULL;
    for (struct rl_sim_op *op = mailbox->unexpected.first; op != NULL; before = op, op = op->next)
        if (fits(&op->message, &receive->pattern)) {
            match(sim, rl_dequeue(&mailbox->unexpected, before), receive, rl_sim_now(sim));
            return;
        }
    rl_enqueue(&mailbox->posted, receive);
}

void rl_sender_is_cleared(struct rl_sim *sim, struct rl_sim_op *send)
{
    const struct rl_sim_message *message = &send->message;
    rl_carry_reply(sim, send, message->source, message->target, message->bytes, RL_DATA_ARRIVES);
}

void rl_data_arrives(struct rl_sim *sim, struct rl_sim_op *send)
{
    rl_go_on(sim, send->receive, RL_OP_COMPLETES, rl_sim_now(sim));
    rl_go_on(sim, send, RL_OP_COMPLETES, rl_sim_now(sim));
}

static bool take_out(struct rl_sim_queue *queue, const struct rl_sim_op *wanted)
{
    struct rl_sim_op *before = NULL;
    for (struct rl_sim_op *op = queue->first; op != NULL; before = op, op = op->next)
        if (op == wanted)
            return rl_dequeue(queue, before) != NULL;
    return false;
}

bool rl_sim_cancel(struct rl_sim *sim, struct rl_sim_op *receive)
{
    if (!take_out(&mailbox_of(sim, receive->process, false)->posted, receive))
        return false;
    receive->is_cancelled = true;
    rl_go_on(sim, receive, RL_OP_COMPLETES, rl_sim_now(sim));
    return true;
}

const struct rl_sim_message *rl_sim_find(struct rl_sim *sim, int process,
                                         struct rl_sim_pattern pattern)
{
    const struct rl_sim_op *op = mailbox_of(sim, process, false)->unexpected.first;
    while (op != NULL && !fits(&op->message, &pattern))
        op = op->next;
    return op != NULL ? &op->message : NULL;
}

void rl_sim_claim(struct rl_sim *sim, const struct rl_sim_message *message)
{
    take_out(&mailbox_of(sim, message->target, false)->unexpected,
             RL_CONTAINER(message, struct rl_sim_op, message));
}

void rl_sim_receive_claimed(struct rl_sim *sim, struct rl_sim_op *op, rl_time time,
                            const struct rl_sim_message *message)
{
    match(sim, RL_CONTAINER(message, struct rl_sim_op, message), op, time);
}
