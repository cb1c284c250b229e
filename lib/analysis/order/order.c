/* Each process's records wait in a queue, until the one at its head has had its causes. */
#include "order/accesses.h"
#include "order/messages.h"

#define MEBIBYTE ((size_t)1 << 20)

struct waiting_record {
    GList link;
    uint64_t words[]; /* the record, in as many bytes as it has */
};

rl_order *rl_order_new(int processes, struct rl_order_observer observer)
{
    rl_order *order = g_new0(rl_order, 1);
    order->processes = processes;
    order->observer = observer;
    order->histories = g_new0(struct rl_history, processes);
    order->actors = g_ptr_array_new_with_free_func(rl_actor_free);
    for (int process = 0; process < processes; process++) {
        rl_actor_new(order, process);
        order->histories[process].sites = g_array_new(false, true, sizeof(struct rl_order_site));
        order->histories[process].list = g_byte_array_new();
    }
    order->messages = rl_messages_new(order);
    order->collectives = rl_collectives_new(order);
    order->memories = observer.race != NULL ? rl_memories_new(order) : NULL;
    return order;
}

void rl_order_free(rl_order *order)
{
    rl_stop_looking(order, RL_OUT_OF_ROOM);
    rl_messages_free(order->messages);
    rl_collectives_free(order->collectives);
    for (int process = 0; process < order->processes; process++) {
        struct rl_history *history = &order->histories[process];
        for (GList *link; (link = g_queue_pop_head_link(&history->waiting)) != NULL;)
            g_free(link);
        g_array_unref(history->sites);
        g_byte_array_unref(history->list);
        g_clear_pointer(&history->threads, g_ptr_array_unref);
        g_clear_pointer(&history->released, g_hash_table_unref);
    }
    g_ptr_array_unref(order->actors);
    g_queue_clear(&order->runnable);
    g_free(order->histories);
    g_free(order);
}

void rl_stop_looking(rl_order *order, enum rl_order_limit why)
{
    if (order->limit == RL_WITHIN_LIMITS)
        order->limit = why;
    if (order->memories == NULL)
        return;
    rl_forget_landings(order->messages);
    for (guint i = 0; i < order->actors->len; i++) {
        struct rl_actor *actor = order->actors->pdata[i];
        g_clear_pointer(&actor->announcements, g_array_unref);
        rl_access_release(order, g_steal_pointer(&actor->latest));
    }
    rl_memories_free(g_steal_pointer(&order->memories));
    for (int process = 0; process < order->processes; process++)
        rl_wake(order, process);
}

enum rl_order_limit rl_order_limit_of(const rl_order *order)
{
    return order->limit;
}

bool rl_order_has_stopped_pairing(const rl_order *order)
{
    return order->messages->has_stopped;
}

bool rl_order_is_exact(const rl_order *order)
{
    return order->limit == RL_WITHIN_LIMITS && !order->messages->has_doubts;
}

size_t rl_order_peak_bytes(const rl_order *order)
{
    return order->peak_bytes;
}

void rl_wake(rl_order *order, int process)
{
    struct rl_history *history = &order->histories[process];
    if (history->is_runnable || history->waiting.length == 0)
        return;
    history->is_runnable = true;
    g_queue_push_tail(&order->runnable, GINT_TO_POINTER(process));
}

static bool is_operation(const union rl_any_record *record)
{
    return (record->head.kind == RL_REC_START || record->head.kind == RL_REC_FINISH) &&
           !(record->op.op.flags & RL_OP_NESTED);
}

static bool bears_on_order(const union rl_any_record *record)
{
    return is_operation(record) ||
           (record->head.kind >= RL_REC_GROUP && record->head.kind <= RL_REC_ORDERING);
}

void rl_order_add(rl_order *order, const union rl_any_record *record)
{
    const struct rl_record *head = &record->head;
    if (head->process >= (uint32_t)order->processes || rl_is_snapshot(head) ||
        !rl_record_fits(record, order->processes))
        return;
    struct rl_history *history = &order->histories[head->process];
    if (head->kind == RL_REC_SITE)
        rl_learn_site(history, record);
    if (is_operation(record))
        rl_foresee_receive(order->messages, &record->op);
    if (head->kind == RL_REC_DOUBT)
        rl_foresee_doubt(order->messages, &record->doubt);
    if (order->observer.event == NULL && !bears_on_order(record))
        return;
    struct waiting_record *waiting = g_malloc(sizeof *waiting + head->size);
    waiting->link = (GList){.data = memcpy(waiting->words, record, head->size)};
    g_queue_push_tail_link(&history->waiting, &waiting->link);
    order->waiting_bytes += sizeof *waiting + head->size;
    if (history->waiting.length == 1)
        rl_wake(order, (int)head->process);
}

static enum rl_progress take_operation(const struct rl_step *step)
{
    const bool starts = step->record->head.kind == RL_REC_START;
    if (step->record->op.op.kind != RL_OP_COLLECTIVE)
        return rl_take_message_step(step);
    if (!starts)
        return rl_finish_collective(step);
    rl_start_collective(step);
    return RL_DONE;
}

static enum rl_progress take_ordering(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    if (ordering->kind == RL_CONTENT)
        step->actor->content = ordering->value;
    else if (ordering->kind == RL_RELEASES || ordering->kind == RL_ACQUIRES)
        rl_synchronise_threads(step);
    else if (step->order->memories == NULL)
        return RL_DONE;
    else if (ordering->kind == RL_NOTIFIES || ordering->kind == RL_IS_NOTIFIED)
        return rl_take_notice(step);
    else
        rl_order_accesses(step);
    return RL_DONE;
}

static enum rl_progress take_list(struct rl_step *step)
{
    const union rl_any_record *record = step->record;
    const size_t size = rl_record_item_size(record->head.kind);
    step->items = record->bytes + record->head.text;
    step->item_count = record->list.list.count;
    if (record->head.kind == RL_REC_SEEN)
        return rl_take_seen(step);
    GByteArray *list = step->order->histories[step->process].list;
    g_byte_array_append(list, step->items, (guint)(step->item_count * size));
    step->order->bytes += step->item_count * size;
    if (record->list.list.continues)
        return RL_DONE;
    step->items = list->data;
    step->item_count = list->len / size;
    if (record->head.kind == RL_REC_REMOTE_ACCESS)
        rl_take_remote_access(step);
    else
        rl_take_local_accesses(step);
    step->order->bytes -= list->len;
    g_byte_array_set_size(list, 0);
    return RL_DONE;
}

static enum rl_progress take(struct rl_step *step)
{
    const uint16_t kind = step->record->head.kind;
    step->actor->now.point.tick++;
    if (is_operation(step->record))
        return take_operation(step);
    if (kind == RL_REC_ORDERING)
        return take_ordering(step);
    if (kind == RL_REC_GROUP)
        rl_open_group(step);
    if (rl_record_item_size(kind) != 0 && step->order->memories != NULL)
        return take_list(step);
    return RL_DONE;
}

/* False if its next record has to wait, or it has none. */
static bool take_next(rl_order *order, int process, bool is_forced)
{
    struct rl_history *history = &order->histories[process];
    const union rl_any_record *record = g_queue_peek_head(&history->waiting);
    if (record == NULL)
        return false;
    struct rl_step step = {order, process, rl_actor_of(order, record), record,
                           .is_forced = is_forced};
    const enum rl_progress progress = take(&step);
    history->may_be_mistaken = progress == RL_MAY_WAIT;
    if (progress != RL_DONE)
        return false;
    if (order->observer.event != NULL)
        order->observer.event(order->observer.context, record, &step.actor->now);
    order->peak_bytes = MAX(order->peak_bytes, order->bytes + order->waiting_bytes);
    order->waiting_bytes -= sizeof(struct waiting_record) + record->head.size;
    g_free(g_queue_pop_head_link(&history->waiting));
    history->overdue -= history->overdue > 0;
    if (order->bytes > RL_ORDER_MEBIBYTES * MEBIBYTE) {
        rl_stop_looking(order, RL_OUT_OF_ROOM);
        if (order->bytes > RL_ORDER_MEBIBYTES * MEBIBYTE / 2)
            rl_stop_pairing(order->messages);
    }
    return true;
}

static void run_all(rl_order *order)
{
    while (order->runnable.length > 0) {
        const int process = GPOINTER_TO_INT(g_queue_pop_head(&order->runnable));
        order->histories[process].is_runnable = false;
        while (take_next(order, process, false))
            continue;
    }
}

static bool goes_first(const struct rl_history *a, const struct rl_history *b)
{
    if (a->may_be_mistaken != b->may_be_mistaken)
        return a->may_be_mistaken;
    const struct rl_record *first = a->waiting.head->data, *second = b->waiting.head->data;
    return first->time < second->time;
}

/* The causes that the others wait for may lie behind the one that is forced. */
static bool force_one(rl_order *order, bool only_overdue)
{
    int first = -1;
    for (int process = 0; process < order->processes; process++) {
        const struct rl_history *history = &order->histories[process];
        if ((only_overdue ? history->overdue : history->waiting.length) > 0 &&
            (first < 0 || goes_first(history, &order->histories[first])))
            first = process;
    }
    if (first < 0)
        return false;
    take_next(order, first, true);
    rl_wake(order, first);
    return true;
}

static void drain_to(rl_order *order, size_t bytes)
{
    for (run_all(order); order->waiting_bytes > bytes; run_all(order))
        force_one(order, false);
}

void rl_order_advance(rl_order *order)
{
    drain_to(order, RL_ORDER_WAITING_MEBIBYTES * MEBIBYTE);
}

void rl_order_finish(rl_order *order)
{
    drain_to(order, 0);
}

void rl_order_expire(rl_order *order)
{
    do
        run_all(order);
    while (force_one(order, true));
    for (int process = 0; process < order->processes; process++)
        order->histories[process].overdue = order->histories[process].waiting.length;
}
