/* The memory of messages.h. A mailbox lasts only while something is outstanding on its route. */
#include "order/accesses.h"
#include "order/messages.h"

#include <ranklab/random.h>

static guint hash_route(const void *key)
{
    const struct rl_route *route = key;
    return (guint)rl_mix(route->channel + (uint64_t)route->from * RL_MAX_RANKS * 2,
                         route->tag * RL_MAX_RANKS * 2 + (uint64_t)route->to);
}

static gboolean is_same_route(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct rl_route)) == 0;
}

struct rl_messages *rl_messages_new(rl_order *order)
{
    struct rl_messages *messages =
        g_malloc0(sizeof *messages + (size_t)order->processes * sizeof *messages->posts);
    messages->order = order;
    messages->mailboxes = g_hash_table_new(hash_route, is_same_route);
    for (int process = 0; process < order->processes; process++)
        messages->posts[process] = (struct rl_post){g_hash_table_new(g_int64_hash, g_int64_equal),
                                                    g_hash_table_new(g_int64_hash, g_int64_equal),
                                                    .held_up = g_ptr_array_new()};
    return messages;
}

struct rl_mailbox *rl_mailbox_open(struct rl_messages *messages, struct rl_route route)
{
    struct rl_mailbox *mailbox = g_hash_table_lookup(messages->mailboxes, &route);
    if (mailbox == NULL) {
        mailbox = rl_order_alloc(messages->order, sizeof *mailbox);
        mailbox->route = route;
        g_hash_table_add(messages->mailboxes, mailbox);
    }
    mailbox->references++;
    return mailbox;
}

void rl_mailbox_close(struct rl_messages *messages, struct rl_mailbox *mailbox)
{
    /* A wait for a window's signal counts them from the first. */
    const bool counts_signals = mailbox->route.from >= 0 && (int64_t)mailbox->route.tag < 0;
    const bool is_even = mailbox->route.from < 0 || mailbox->sent == mailbox->numbered ||
                         mailbox->route.channel == RL_CHANNEL_UCP_STREAM;
    if (--mailbox->references > 0 || !is_even || counts_signals)
        return;
    g_hash_table_remove(messages->mailboxes, mailbox);
    rl_order_release(messages->order, mailbox, sizeof *mailbox);
}

struct rl_message *rl_message_new(struct rl_messages *messages, struct rl_route route)
{
    struct rl_message *message = rl_order_alloc(messages->order, sizeof *message);
    struct rl_mailbox *mailbox = rl_mailbox_open(messages, route);
    *message = (struct rl_message){
        {.data = message}, mailbox, 1, ++mailbox->sent, .posted = rl_no_events()};
    g_queue_push_tail_link(&mailbox->messages, &message->link);
    return message;
}

static void forget_landings(rl_order *order, struct rl_message *message)
{
    g_clear_pointer(&message->landings, g_array_unref);
    rl_access_release(order, g_steal_pointer(&message->notice));
}

void rl_message_release(struct rl_messages *messages, struct rl_message *message)
{
    if (--message->references > 0)
        return;
    rl_timestamp_clear(&message->send.start);
    rl_timestamp_clear(&message->posted);
    rl_mailbox_close(messages, message->mailbox);
    rl_order_release(messages->order, message, sizeof *message);
}

void rl_message_take(struct rl_messages *messages, struct rl_message *message)
{
    message->is_taken = true;
    forget_landings(messages->order, message);
    g_queue_unlink(&message->mailbox->messages, &message->link);
    rl_message_release(messages, message);
}

void rl_receive_free(struct rl_messages *messages, struct rl_receive *receive)
{
    g_hash_table_remove(messages->posts[receive->end.process].receives, receive);
    rl_unlist_unfinished(messages, receive);
    if (receive->queue != NULL)
        g_queue_unlink(receive->queue, &receive->link);
    if (receive->mailbox != NULL)
        rl_mailbox_close(messages, receive->mailbox);
    rl_timestamp_clear(&receive->end.start);
    rl_order_release(messages->order, receive, sizeof *receive);
}

void rl_forget_landings(struct rl_messages *messages)
{
    g_autoptr(GList) mailboxes = g_hash_table_get_keys(messages->mailboxes);
    for (const GList *each = mailboxes; each != NULL; each = each->next)
        for (const GList *link = ((struct rl_mailbox *)each->data)->messages.head; link != NULL;
             link = link->next)
            forget_landings(messages->order, link->data);
}

static void empty_post(struct rl_messages *messages, struct rl_post *post)
{
    g_autoptr(GList) receives = g_hash_table_get_keys(post->receives);
    g_autoptr(GList) sends = g_hash_table_get_values(post->synchronous);
    g_hash_table_remove_all(post->synchronous);
    for (const GList *each = receives; each != NULL; each = each->next)
        rl_receive_free(messages, each->data);
    for (const GList *each = sends; each != NULL; each = each->next)
        rl_message_release(messages, each->data);
    g_ptr_array_set_size(post->held_up, 0);
}

void rl_stop_pairing(struct rl_messages *messages)
{
    if (messages->has_stopped)
        return;
    messages->has_stopped = true;
    g_autoptr(GList) mailboxes = g_hash_table_get_keys(messages->mailboxes);
    for (const GList *each = mailboxes; each != NULL; each = each->next)
        ((struct rl_mailbox *)each->data)->references++;
    for (int process = 0; process < messages->order->processes; process++) {
        empty_post(messages, &messages->posts[process]);
        rl_wake(messages->order, process);
    }
    for (const GList *each = mailboxes; each != NULL; each = each->next) {
        struct rl_mailbox *mailbox = each->data;
        while (mailbox->messages.head != NULL)
            rl_message_take(messages, mailbox->messages.head->data);
        g_hash_table_remove(messages->mailboxes, mailbox);
        rl_order_release(messages->order, mailbox, sizeof *mailbox);
    }
}

void rl_messages_free(struct rl_messages *messages)
{
    rl_stop_pairing(messages);
    for (int process = 0; process < messages->order->processes; process++) {
        g_hash_table_unref(messages->posts[process].receives);
        g_hash_table_unref(messages->posts[process].synchronous);
        g_ptr_array_unref(messages->posts[process].held_up);
        g_clear_pointer(&messages->posts[process].doubted, g_hash_table_unref);
    }
    g_hash_table_unref(messages->mailboxes);
    g_free(messages);
}
