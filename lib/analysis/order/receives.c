/*
 * MPI gives a route's messages to the receives that take one in the order of their posting, though
 * they may be completed in any order. So a receive's number is known once every earlier one that
 * could have taken such a message has finished. That is worked out as the records come, ahead of
 * their turns, since the earlier receive's FINISH may be behind this one's.
 */
#include "order/messages.h"

bool rl_accepts(const struct rl_op *receive, int from, uint64_t channel, uint64_t tag)
{
    return receive->channel == channel && (receive->peer == from || receive->peer == RL_PEER_ANY) &&
           ((receive->flags & RL_OP_ANY_TAG) || ((receive->tag ^ tag) & ~receive->ignore) == 0);
}

static void move_to(struct rl_receive *receive, GQueue *queue)
{
    if (receive->queue != NULL)
        g_queue_unlink(receive->queue, &receive->link);
    receive->queue = queue;
    if (queue == NULL)
        return;
    GList *before = queue->tail;
    while (before != NULL && ((const struct rl_receive *)before->data)->id > receive->id)
        before = before->prev;
    g_queue_insert_after_link(queue, before, &receive->link);
}

static bool is_behind_wildcard(const struct rl_post *post, const struct rl_receive *receive)
{
    const struct rl_route *route = &receive->mailbox->route;
    for (const GList *link = post->wildcards.head; link != NULL; link = link->next) {
        const struct rl_receive *wildcard = link->data;
        if (wildcard->id > receive->id)
            break;
        if (rl_accepts(&wildcard->end.op, route->from, route->channel, route->tag))
            return true;
    }
    return false;
}

static void give_number(struct rl_messages *messages, struct rl_receive *receive)
{
    struct rl_mailbox *mailbox = receive->mailbox;
    const bool takes = receive->end.op.kind == RL_OP_RECV;
    receive->number = mailbox->numbered + 1;
    mailbox->numbered += takes;
    move_to(receive, takes ? &mailbox->receives : NULL);
    rl_wake(messages->order, mailbox->route.to);
    rl_wake(messages->order, mailbox->route.from);
}

static void number_all(struct rl_messages *messages, struct rl_mailbox *mailbox)
{
    struct rl_post *post = &messages->posts[mailbox->route.to];
    for (struct rl_receive *receive;
         (receive = g_queue_peek_head(&mailbox->unnumbered)) != NULL && receive->is_finished;) {
        if (!is_behind_wildcard(post, receive)) {
            give_number(messages, receive);
            continue;
        }
        if (!mailbox->is_held_up)
            g_ptr_array_add(post->held_up, rl_mailbox_open(messages, mailbox->route));
        mailbox->is_held_up = true;
        return;
    }
}

static void retry_held_up(struct rl_messages *messages, struct rl_post *post)
{
    if (post->held_up->len == 0)
        return;
    g_autoptr(GPtrArray) mailboxes = post->held_up;
    post->held_up = g_ptr_array_new();
    for (guint i = 0; i < mailboxes->len; i++) {
        struct rl_mailbox *mailbox = mailboxes->pdata[i];
        mailbox->is_held_up = false;
        number_all(messages, mailbox);
        rl_mailbox_close(messages, mailbox);
    }
}

static void put_in_mailbox(struct rl_messages *messages, struct rl_receive *receive,
                           const struct rl_op *op)
{
    receive->mailbox = rl_mailbox_open(
        messages, (struct rl_route){op->channel, op->tag, op->peer, receive->end.process});
    move_to(receive, &receive->mailbox->unnumbered);
}

static struct rl_receive *post_receive(struct rl_messages *messages,
                                       const struct rl_op_record *record)
{
    const struct rl_op *op = &record->op;
    const int process = (int)record->head.process;
    struct rl_receive *receive = rl_order_alloc(messages->order, sizeof *receive);
    *receive = (struct rl_receive){
        op->id,
        {.data = receive},
        .end = {process, *op, .start = rl_no_events(), .thread = record->head.thread}};
    g_hash_table_add(messages->posts[process].receives, receive);
    if (rl_is_sourceless(op->channel))
        return receive;
    rl_list_unfinished(messages, receive);
    if (op->peer == RL_PEER_ANY || (op->flags & RL_OP_ANY_TAG))
        move_to(receive, &messages->posts[process].wildcards);
    else
        put_in_mailbox(messages, receive, op);
    return receive;
}

void rl_foresee_receive(struct rl_messages *messages, const struct rl_op_record *record)
{
    const struct rl_op *op = &record->op;
    if ((op->kind != RL_OP_RECV && op->kind != RL_OP_PROBE) || messages->has_stopped)
        return;
    struct rl_post *post = &messages->posts[record->head.process];
    struct rl_receive *receive = g_hash_table_lookup(post->receives, &op->id);
    if (receive == NULL && op->peer != RL_PEER_NONE)
        receive = post_receive(messages, record);
    if (receive == NULL || record->head.kind == RL_REC_START || receive->is_finished)
        return;
    receive->is_finished = true;
    rl_unlist_unfinished(messages, receive);
    const bool was_wildcard = receive->queue == &post->wildcards;
    if (receive->number == 0 && ((op->flags & RL_OP_WITHDRAWN) || op->peer < 0))
        move_to(receive, NULL);
    else if (was_wildcard)
        put_in_mailbox(messages, receive, op);
    if (receive->mailbox != NULL)
        number_all(messages, receive->mailbox);
    if (was_wildcard)
        retry_held_up(messages, post);
}

/* A receive that is freed, or never waited for, has no FINISH. */
void rl_number_regardless(struct rl_messages *messages, struct rl_receive *receive)
{
    struct rl_mailbox *mailbox = receive->mailbox;
    while (receive->queue == &mailbox->unnumbered) {
        struct rl_receive *next = g_queue_peek_head(&mailbox->unnumbered);
        if ((next->is_cancelled && !next->is_finished) ||
            is_behind_wildcard(&messages->posts[mailbox->route.to], next))
            rl_doubt_all(messages, mailbox->route.to, mailbox->route.channel);
        give_number(messages, next);
    }
    number_all(messages, mailbox);
}

bool rl_order_is_awaited(const rl_order *order, const struct rl_message_end *send)
{
    GHashTableIter receives;
    g_hash_table_iter_init(&receives, order->messages->posts[send->op.peer].receives);
    for (void *each; g_hash_table_iter_next(&receives, &each, NULL);) {
        const struct rl_message_end *receive = &((const struct rl_receive *)each)->end;
        if (receive->op.kind == RL_OP_RECV && rl_precedes(receive->start.point, &send->start) &&
            rl_accepts(&receive->op, send->process, send->op.channel, send->op.tag))
            return true;
    }
    return false;
}
