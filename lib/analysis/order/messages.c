/*
 * A receive's FINISH comes after its send's START. Where a receive names no source, as in UCP, it
 * takes the first message with its tag and content. The program could not have told any two of
 * those apart, so whichever it really was, this is a run that could have happened.
 */
#include "order/messages.h"

#include "order/accesses.h"

/* No API's messages have this channel. */
#define NOTICES UINT64_MAX

static struct rl_route route_of(const struct rl_op *op, int from, int to)
{
    const bool is_anonymous = rl_is_sourceless(op->channel) && op->channel != RL_CHANNEL_UCP_STREAM;
    return (struct rl_route){op->channel, op->tag, is_anonymous ? RL_PEER_ANY : from, to};
}

static struct rl_message *send_on(const struct rl_step *step, struct rl_route route)
{
    struct rl_message *message = rl_message_new(step->order->messages, route);
    message->send = (struct rl_message_end){step->process, .time = step->record->head.time,
                                            .start = rl_timestamp_copy(&step->actor->now),
                                            .thread = step->record->head.thread};
    const struct rl_order_observer *observer = &step->order->observer;
    if (observer->time_of != NULL)
        message->send.time = observer->time_of(observer->context, &step->record->head);
    step->actor->releases++;
    for (int process = 0; route.to < 0 && process < step->order->processes; process++)
        rl_wake(step->order, process);
    if (route.to >= 0)
        rl_wake(step->order, route.to);
    return message;
}

/*
 * With no content to tell senders' messages apart, the earliest is the likeliest to be taken first.
 * No finding may rest on that.
 */
static void place_among_rivals(const rl_order *order, struct rl_message *message)
{
    struct rl_mailbox *mailbox = message->mailbox;
    GList *before = message->link.prev;
    for (; before != NULL; before = before->prev) {
        const struct rl_message_end *other = &((const struct rl_message *)before->data)->send;
        if (other->process == message->send.process)
            break;
        mailbox->has_rivals = true;
        if (message->content != 0 || order->observer.race != NULL ||
            other->time <= message->send.time)
            break;
    }
    g_queue_unlink(&mailbox->messages, &message->link);
    g_queue_insert_after_link(&mailbox->messages, before, &message->link);
}

static void start_send(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    struct rl_actor *actor = step->actor;
    const struct rl_route route = route_of(op, step->process, op->peer);
    if (op->peer < 0 && route.from >= 0)
        return;
    struct rl_message *message = send_on(step, route);
    message->send.op = *op;
    message->bytes_left = op->bytes;
    message->content = actor->content;
    if (route.from < 0)
        place_among_rivals(step->order, message);
    message->landings = g_steal_pointer(&actor->announcements);
    GHashTable *synchronous = step->order->messages->posts[step->process].synchronous;
    if ((op->flags & RL_OP_SYNCHRONOUS) && !g_hash_table_contains(synchronous, &op->id)) {
        message->references++;
        g_hash_table_insert(synchronous, &message->send.op.id, message);
    }
}

static void withdraw(const struct rl_step *step)
{
    struct rl_messages *messages = step->order->messages;
    const struct rl_op *op = &step->record->op.op;
    struct rl_mailbox *mailbox = rl_mailbox_open(messages, route_of(op, step->process, op->peer));
    GList *link = mailbox->messages.tail;
    for (; link != NULL; link = link->prev) {
        const struct rl_message_end *send = &((const struct rl_message *)link->data)->send;
        if (send->op.id == op->id && send->process == step->process)
            break;
    }
    if (link != NULL) {
        for (const GList *later = link->next; later != NULL; later = later->next)
            ((struct rl_message *)later->data)->number--;
        mailbox->sent--;
        rl_message_take(messages, link->data);
    }
    rl_mailbox_close(messages, mailbox);
}

/* The START of the receive that takes a message, or NULL while that has not had its turn. */
static const struct rl_timestamp *posting_for(const struct rl_message *message)
{
    if (message->is_taken)
        return &message->posted;
    for (const GList *link = message->mailbox->receives.head; link != NULL; link = link->next) {
        const struct rl_receive *receive = link->data;
        if (receive->number == message->number && receive->end.start.point.actor != RL_NO_ACTOR)
            return &receive->end.start;
    }
    return NULL;
}

static enum rl_progress finish_send(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    struct rl_messages *messages = step->order->messages;
    GHashTable *synchronous = messages->posts[step->process].synchronous;
    struct rl_message *message =
        op->flags & RL_OP_SYNCHRONOUS ? g_hash_table_lookup(synchronous, &op->id) : NULL;
    if (op->flags & RL_OP_WITHDRAWN) {
        withdraw(step);
    } else if (message != NULL && !(op->flags & RL_OP_CANCELLED)) {
        const struct rl_timestamp *posting = posting_for(message);
        if (posting == NULL && !step->is_forced)
            return RL_MAY_WAIT;
        if (posting != NULL)
            rl_acquire(step, posting);
        else
            rl_acquire_all(step);
    }
    if (message != NULL) {
        g_hash_table_remove(synchronous, &op->id);
        rl_message_release(messages, message);
    }
    return RL_DONE;
}

static void arrive(const struct rl_step *step, const struct rl_message *message)
{
    rl_acquire(step, &message->send.start);
    for (guint i = 0; message->landings != NULL && i < message->landings->len; i++)
        rl_witness_landing(step, g_array_index(message->landings, struct rl_landing, i));
    if (message->notice != NULL)
        rl_witness(step, message->notice);
    rl_note_told(step);
}

static struct rl_message *with_number(const struct rl_mailbox *mailbox, uint64_t number)
{
    const GQueue *queue = &mailbox->messages;
    if (queue->head == NULL || number > mailbox->sent)
        return NULL;
    const uint64_t first = ((const struct rl_message *)queue->head->data)->number;
    const bool from_head = number < first || number - first <= mailbox->sent - number;
    for (const GList *link = from_head ? queue->head : queue->tail; link != NULL;
         link = from_head ? link->next : link->prev)
        if (((struct rl_message *)link->data)->number == number)
            return link->data;
    return NULL;
}

static struct rl_message *first_like(const struct rl_step *step, struct rl_route route, int from,
                                     uint64_t content)
{
    const struct rl_mailbox *mailbox =
        g_hash_table_lookup(step->order->messages->mailboxes, &route);
    for (const GList *link = mailbox != NULL ? mailbox->messages.head : NULL; link != NULL;
         link = link->next) {
        struct rl_message *message = link->data;
        if ((from < 0 || message->send.process == from) &&
            (content == 0 || message->content == 0 || message->content == content))
            return message;
    }
    return NULL;
}

static struct rl_message *by_content(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    const uint64_t content = step->is_forced ? 0 : step->actor->content;
    struct rl_message *message =
        first_like(step, route_of(op, op->peer, step->process), op->peer, content);
    if (message == NULL) /* a reply's sender may not know to whom it goes */
        message = first_like(step, route_of(op, op->peer, RL_PEER_NONE), op->peer, content);
    return message;
}

/* The message that holds the last byte read. Those before it are taken. */
static struct rl_message *from_stream(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    struct rl_message *first = first_like(step, route_of(op, op->peer, step->process), op->peer, 0);
    uint64_t wanted = op->bytes;
    const GList *link = first != NULL ? &first->link : NULL;
    for (; link != NULL && ((const struct rl_message *)link->data)->bytes_left < wanted;
         link = link->next)
        wanted -= ((const struct rl_message *)link->data)->bytes_left;
    if (link == NULL)
        return NULL;
    struct rl_message *last = link->data;
    while (last->link.prev != NULL) {
        arrive(step, last->link.prev->data);
        rl_message_take(step->order->messages, last->link.prev->data);
    }
    last->bytes_left -= wanted;
    return last;
}

static struct rl_message *message_for(const struct rl_step *step, struct rl_receive *receive)
{
    const uint64_t channel = step->record->op.op.channel;
    if (channel == RL_CHANNEL_UCP_STREAM)
        return from_stream(step);
    if (rl_is_sourceless(channel))
        return by_content(step);
    if (receive->mailbox == NULL)
        return NULL;
    if (receive->number == 0 && step->is_forced)
        rl_number_regardless(step->order->messages, receive);
    return receive->number != 0 ? with_number(receive->mailbox, receive->number) : NULL;
}

static void deliver(const struct rl_step *step, struct rl_message *message,
                    struct rl_receive *receive)
{
    const struct rl_op *op = &step->record->op.op;
    const struct rl_order_observer *observer = &step->order->observer;
    arrive(step, message);
    receive->end.time = step->record->head.time;
    receive->end.thread = step->record->head.thread;
    receive->end.is_guess |= message->mailbox->has_rivals && op->peer < 0 &&
                             (message->content == 0 || step->actor->content == 0);
    if (observer->message != NULL)
        observer->message(observer->context, &message->send, &receive->end);
    if (op->kind == RL_OP_PROBE ||
        (op->channel == RL_CHANNEL_UCP_STREAM && message->bytes_left > 0))
        return;
    message->posted = rl_timestamp_copy(&receive->end.start);
    rl_wake(step->order, message->send.process);
    rl_message_take(step->order->messages, message);
}

static enum rl_progress take_receive(const struct rl_step *step)
{
    struct rl_messages *messages = step->order->messages;
    const struct rl_op *op = &step->record->op.op;
    struct rl_receive *receive =
        g_hash_table_lookup(messages->posts[step->process].receives, &op->id);
    if (receive == NULL)
        return RL_DONE;
    if (step->record->head.kind == RL_REC_START) {
        rl_timestamp_clear(&receive->end.start);
        receive->end.start = rl_timestamp_copy(&step->actor->now);
        if (receive->number != 0)
            rl_wake(step->order, receive->mailbox->route.from);
        return RL_DONE;
    }
    const bool is_empty_read = op->channel == RL_CHANNEL_UCP_STREAM && op->bytes == 0;
    if (!(op->flags & RL_OP_WITHDRAWN) && op->peer != RL_PEER_NONE && !is_empty_read) {
        struct rl_message *message = message_for(step, receive);
        if (message == NULL && !step->is_forced)
            return RL_WAITS;
        if (message != NULL)
            deliver(step, message, receive);
        else
            rl_acquire_all(step);
    }
    step->actor->content = 0;
    rl_receive_free(messages, receive);
    return RL_DONE;
}

/* MPI_Win_start need not wait for the post, so it and MPI_Win_complete both await the same one. */
static enum rl_progress finish_await(const struct rl_step *step)
{
    struct rl_messages *messages = step->order->messages;
    const struct rl_op *op = &step->record->op.op;
    struct rl_mailbox *mailbox = rl_mailbox_open(messages, route_of(op, op->peer, step->process));
    const bool has_come = mailbox->sent >= op->sequence;
    for (struct rl_message *signal; (signal = g_queue_peek_head(&mailbox->messages)) != NULL &&
                                    signal->number <= op->sequence;) {
        arrive(step, signal);
        rl_message_take(messages, signal);
    }
    rl_mailbox_close(messages, mailbox);
    if (has_come || step->is_forced)
        return RL_DONE;
    return op->flags & RL_OP_MAY_BUFFER ? RL_MAY_WAIT : RL_WAITS;
}

enum rl_progress rl_take_message_step(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    const bool starts = step->record->head.kind == RL_REC_START;
    if (step->order->messages->has_stopped)
        return RL_DONE;
    if (op->kind == RL_OP_RECV || op->kind == RL_OP_PROBE)
        return take_receive(step);
    if (op->kind == RL_OP_AWAIT && !starts && op->peer >= 0)
        return finish_await(step);
    if (op->kind != RL_OP_SEND && op->kind != RL_OP_SIGNAL)
        return RL_DONE;
    if (!starts)
        return finish_send(step);
    start_send(step);
    step->actor->content = 0;
    return RL_DONE;
}

enum rl_progress rl_take_notice(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    struct rl_route route = {NOTICES, ordering->value, RL_PEER_ANY, ordering->peer};
    if (ordering->kind == RL_NOTIFIES) {
        send_on(step, route)->notice = rl_access_keep(step->actor->latest);
        return RL_DONE;
    }
    route.to = step->process;
    struct rl_message *notice = first_like(step, route, ordering->peer, 0);
    if (notice == NULL && !step->is_forced)
        return RL_WAITS;
    if (notice == NULL) {
        rl_stop_looking(step->order, RL_ORDER_UNSEEN);
        return RL_DONE;
    }
    arrive(step, notice);
    rl_message_take(step->order->messages, notice);
    return RL_DONE;
}
