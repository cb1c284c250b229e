/*
 * A collective orders only what its data needs, although strict mode makes most wait for all: a
 * broadcast puts the root before the others, and a reduction the others before the root.
 */
#include "order/accesses.h"

struct instance {
    uint64_t turn;
    struct group *group;
    int entered;
    int left;
    struct rl_timestamp all;
    struct rl_timestamp root;
};

struct group {
    uint64_t channel;
    struct rl_rank_set members;
    int size;
    GHashTable *instances; /* by turn, until all have left */
    uint64_t turns[];      /* by process */
};

struct part {
    uint64_t op;
    struct instance *instance;
};

struct rl_collectives {
    rl_order *order;
    GHashTable *groups;
    GHashTable *parts[]; /* by process: its collectives in progress, by their ids */
};

static void free_instance(void *data)
{
    struct instance *instance = data;
    rl_timestamp_clear(&instance->all);
    rl_timestamp_clear(&instance->root);
    g_free(instance);
}

static void free_group(void *group)
{
    g_hash_table_unref(((struct group *)group)->instances);
    g_free(group);
}

static GHashTable *new_set(GDestroyNotify free_item)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, free_item, NULL);
}

struct rl_collectives *rl_collectives_new(rl_order *order)
{
    struct rl_collectives *collectives =
        g_malloc(sizeof *collectives + (size_t)order->processes * sizeof(GHashTable *));
    collectives->order = order;
    collectives->groups = new_set(free_group);
    for (int process = 0; process < order->processes; process++)
        collectives->parts[process] = new_set(g_free);
    return collectives;
}

void rl_collectives_free(struct rl_collectives *collectives)
{
    for (int process = 0; process < collectives->order->processes; process++)
        g_hash_table_unref(collectives->parts[process]);
    g_hash_table_unref(collectives->groups);
    g_free(collectives);
}

void rl_open_group(const struct rl_step *step)
{
    rl_order *order = step->order;
    const struct rl_channel *channel = &step->record->channel.channel;
    if (order->limit == RL_OUT_OF_ROOM ||
        g_hash_table_contains(order->collectives->groups, &channel->id))
        return;
    struct group *group =
        rl_order_alloc(order, sizeof *group + (size_t)order->processes * sizeof *group->turns);
    *group = (struct group){channel->id, channel->members, .instances = new_set(free_instance)};
    for (int process = 0; process < order->processes; process++)
        group->size += rl_rank_set_has(&group->members, process);
    g_hash_table_add(order->collectives->groups, group);
}

static bool is_root(const struct rl_step *step)
{
    return step->record->op.op.tag == (uint64_t)step->process + 1;
}

static struct instance *next_instance(const struct rl_step *step, struct group *group)
{
    const uint64_t turn = ++group->turns[step->process];
    struct instance *instance = g_hash_table_lookup(group->instances, &turn);
    if (instance == NULL) {
        instance = rl_order_alloc(step->order, sizeof *instance);
        *instance = (struct instance){turn, group, .all = rl_no_events(), .root = rl_no_events()};
        g_hash_table_add(group->instances, instance);
    }
    return instance;
}

void rl_start_collective(const struct rl_step *step)
{
    rl_order *order = step->order;
    const struct rl_op *op = &step->record->op.op;
    struct group *group = g_hash_table_lookup(order->collectives->groups, &op->channel);
    if (group == NULL || ((op->flags & RL_OP_OPAQUE) && op->api != RL_API_UCC) ||
        !rl_rank_set_has(&group->members, step->process)) {
        rl_stop_looking(order, RL_ORDER_UNSEEN);
        return;
    }
    struct instance *instance = next_instance(step, group);
    const struct part part = {op->id, instance};
    g_hash_table_add(order->collectives->parts[step->process], g_memdup2(&part, sizeof part));
    step->actor->releases++;
    rl_timestamp_join(&instance->all, &step->actor->now, &order->bytes);
    const bool is_source = is_root(step) && (op->flags & RL_OP_FROM_ROOT);
    if (is_source) {
        rl_timestamp_clear(&instance->root);
        instance->root = rl_timestamp_copy(&step->actor->now);
    }
    if (++instance->entered == group->size || is_source)
        for (int process = 0; process < order->processes; process++)
            if (rl_rank_set_has(&group->members, process))
                rl_wake(order, process);
}

/* What this member's end comes after, or NULL for nothing. */
static const struct rl_timestamp *cause_of(const struct rl_step *step,
                                           const struct instance *instance, bool *has_come)
{
    const uint32_t flags = step->record->op.op.flags;
    *has_come = true;
    if ((flags & RL_OP_WITHDRAWN) || (flags & (is_root(step) ? RL_OP_FROM_ROOT : RL_OP_TO_ROOT)))
        return NULL;
    if (flags & RL_OP_FROM_ROOT) {
        *has_come = instance->root.point.actor != RL_NO_ACTOR;
        return &instance->root;
    }
    *has_come = instance->entered == instance->group->size;
    return &instance->all;
}

enum rl_progress rl_finish_collective(const struct rl_step *step)
{
    const struct rl_op *op = &step->record->op.op;
    GHashTable *parts = step->order->collectives->parts[step->process];
    const struct part *part = g_hash_table_lookup(parts, &op->id);
    if (part == NULL)
        return RL_DONE;
    struct instance *instance = part->instance;
    bool has_come;
    const struct rl_timestamp *cause = cause_of(step, instance, &has_come);
    if (!has_come && !step->is_forced)
        return op->flags & RL_OP_MAY_BUFFER ? RL_MAY_WAIT : RL_WAITS;
    if (cause != NULL)
        rl_acquire(step, cause);
    if (cause != NULL && op->channel != RL_CHANNEL_LIFETIME)
        rl_note_told(step);
    g_hash_table_remove(parts, &op->id);
    if (++instance->left == instance->group->size) {
        step->order->bytes -= sizeof *instance;
        g_hash_table_remove(instance->group->instances, instance);
    }
    return RL_DONE;
}
