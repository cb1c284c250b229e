/*
 * A process is one actor, with its threads' records in the order in which they came, until it
 * tells how its threads synchronise. From then on each thread is an actor of its own.
 */
#include "order/state.h"

enum {
    MAX_ACTORS = 4096 /* later threads join their process's first, which only adds order */
};

struct rl_actor *rl_actor_new(rl_order *order, int process)
{
    struct rl_actor *actor = g_new0(struct rl_actor, 1);
    actor->now.point = (struct rl_point){order->actors->len, 1};
    actor->process = process;
    g_ptr_array_add(order->actors, actor);
    return actor;
}

void rl_actor_free(void *actor)
{
    rl_timestamp_clear(&((struct rl_actor *)actor)->now);
    g_free(actor);
}

static bool is_ordering(const union rl_any_record *record, enum rl_ordering_kind kind)
{
    return record->head.kind == RL_REC_ORDERING && record->ordering.ordering.kind == kind;
}

struct released {
    uint64_t object;
    struct rl_timestamp timestamp;
};

static void free_released(void *released)
{
    rl_timestamp_clear(&((struct released *)released)->timestamp);
    g_free(released);
}

/* No lock has this address. It stands for all that went before the threads were told apart. */
static const uint64_t BEGINNING = 0;

static void release(rl_order *order, struct rl_history *history, uint64_t object,
                    const struct rl_timestamp *now)
{
    struct released *released = g_hash_table_lookup(history->released, &object);
    if (released == NULL) {
        released = rl_order_alloc(order, sizeof *released);
        *released = (struct released){object, rl_no_events()};
        g_hash_table_add(history->released, released);
    }
    rl_timestamp_join(&released->timestamp, now, &order->bytes);
}

static bool acquire(rl_order *order, struct rl_actor *actor, uint64_t object)
{
    const struct released *released =
        g_hash_table_lookup(order->histories[actor->process].released, &object);
    if (released != NULL)
        rl_timestamp_join(&actor->now, &released->timestamp, &order->bytes);
    return released != NULL;
}

/* A thread whose start is not on record may come after anything in its process. */
static struct rl_actor *new_thread(rl_order *order, const union rl_any_record *record)
{
    const int process = (int)record->head.process;
    if (order->actors->len == MAX_ACTORS)
        return order->actors->pdata[process];
    struct rl_actor *actor = rl_actor_new(order, process);
    acquire(order, actor, BEGINNING);
    if (is_ordering(record, RL_ACQUIRES) && acquire(order, actor, record->ordering.ordering.value))
        return actor;
    const GPtrArray *threads = order->histories[process].threads;
    for (guint i = 0; i < threads->len; i++) {
        const struct rl_actor *other = threads->pdata[i];
        if (other != NULL)
            rl_timestamp_join(&actor->now, &other->now, &order->bytes);
    }
    return actor;
}

struct rl_actor *rl_actor_of(rl_order *order, const union rl_any_record *record)
{
    struct rl_history *history = &order->histories[record->head.process];
    struct rl_actor *first = order->actors->pdata[record->head.process];
    if (history->threads == NULL) {
        if (!is_ordering(record, RL_RELEASES) && !is_ordering(record, RL_ACQUIRES))
            return first;
        history->threads = g_ptr_array_new();
        g_ptr_array_add(history->threads, first);
        history->released = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_released, NULL);
        release(order, history, BEGINNING, &first->now);
    }
    const uint16_t thread = record->head.thread;
    if (thread >= history->threads->len)
        g_ptr_array_set_size(history->threads, thread + 1);
    if (history->threads->pdata[thread] == NULL)
        history->threads->pdata[thread] = new_thread(order, record);
    return history->threads->pdata[thread];
}

void rl_synchronise_threads(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    if (step->order->memories == NULL)
        return;
    if (ordering->kind == RL_RELEASES)
        release(step->order, &step->order->histories[step->process], ordering->value,
                &step->actor->now);
    else
        acquire(step->order, step->actor, ordering->value);
}

void rl_acquire_all(const struct rl_step *step)
{
    for (guint i = 0; i < step->order->actors->len; i++)
        rl_acquire(step, &((const struct rl_actor *)step->order->actors->pdata[i])->now);
}
