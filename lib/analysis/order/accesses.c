/* From the records of accesses and regions to accesses.h. */
#include "order/accesses.h"

#include "order/stretches.h"

static size_t bytes_for(size_t range_count)
{
    return sizeof(struct rl_access) + range_count * sizeof(struct rl_range);
}

static struct rl_access *new_access(const struct rl_step *step, struct rl_remote_access record,
                                    uint32_t site, size_t range_count)
{
    struct rl_access *access = rl_order_alloc(step->order, bytes_for(range_count));
    GPtrArray *locks = rl_memory_of(step, step->process)->locks;
    *access = (struct rl_access){
        .record = record,
        .references = 1,
        .process = step->process,
        .site = site,
        .is_poll = rl_is_poll(rl_site_in(step->order, step->process, site), record.flags),
        .releases = step->actor->releases,
        .start = rl_timestamp_copy(&step->actor->now),
        .locks = locks != NULL ? g_ptr_array_ref(locks) : NULL,
        .range_count = range_count};
    return access;
}

struct rl_access *rl_access_keep(struct rl_access *access)
{
    if (access != NULL)
        access->references++;
    return access;
}

void rl_access_release(rl_order *order, struct rl_access *access)
{
    while (access != NULL && --access->references == 0) {
        struct rl_access *replaced = access->replaced;
        rl_timestamp_clear(&access->start);
        g_clear_pointer(&access->locks, g_ptr_array_unref);
        rl_order_release(order, access->witnesses, access->witness_count * sizeof(struct rl_point));
        rl_order_release(order, access, bytes_for(access->range_count));
        access = replaced;
    }
}

struct rl_memories *rl_memories_new(rl_order *order)
{
    struct rl_memories *memories =
        g_malloc(sizeof *memories + (size_t)order->processes * sizeof *memories->of);
    memories->order = order;
    memories->reported = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (int process = 0; process < order->processes; process++)
        memories->of[process] =
            (struct rl_memory){.stretches = rl_stretches_new(),
                               .regions = g_array_new(false, false, sizeof(struct rl_range)),
                               .unseen = g_ptr_array_new(),
                               .paths = rl_paths_new(),
                               .alone = g_hash_table_new(g_int64_hash, g_int64_equal),
                               .published = g_new0(uint32_t, order->processes),
                               .views = g_new0(struct rl_view *, order->processes)};
    return memories;
}

static void free_view(rl_order *order, struct rl_view *view)
{
    if (view == NULL)
        return;
    for (guint i = 0; i < view->reads->len; i++)
        rl_access_release(order, view->reads->pdata[i]);
    g_ptr_array_unref(view->reads);
    rl_order_release(order, view, sizeof *view + (size_t)order->processes * sizeof *view->seen);
}

void rl_memories_free(struct rl_memories *memories)
{
    rl_order *order = memories->order;
    for (struct rl_memory *memory = memories->of; memory < memories->of + order->processes;
         memory++) {
        rl_forget_stretches(order, memory->stretches, (struct rl_range){0, UINT64_MAX});
        rl_end_lap(order, &memory->lap);
        g_tree_unref(memory->stretches);
        g_array_unref(memory->regions);
        g_ptr_array_unref(memory->unseen);
        g_hash_table_unref(memory->alone);
        rl_paths_free(order, memory->paths);
        g_clear_pointer(&memory->locks, g_ptr_array_unref);
        for (int target = 0; target < order->processes; target++)
            free_view(order, memory->views[target]);
        g_free(memory->views);
        g_free(memory->published);
    }
    g_hash_table_unref(memories->reported);
    g_free(memories);
}

void rl_take_remote_access(const struct rl_step *step)
{
    const struct rl_remote_access *record = &step->record->remote.access;
    rl_count_publication(step, record->target, record->publication);
    if (step->item_count == 0)
        return;
    struct rl_access *access = new_access(step, *record, step->record->head.site, step->item_count);
    memcpy(access->ranges, step->items, step->item_count * sizeof *access->ranges);
    rl_put_on_path(step, access);
    for (size_t i = 0; i < access->range_count; i++)
        rl_check_access(step, access, access->ranges[i]);
    if (rl_writes(access))
        rl_expect_unseen_read(step, access);
    else if (access->is_poll && rl_memory_of(step, record->target)->is_unwatched)
        rl_memory_of(step, step->process)->has_polled_unseen = true;
    rl_access_release(step->order, step->actor->latest);
    step->actor->latest = access;
}

static bool polls(const struct rl_step *step, const struct rl_local_access *local)
{
    const bool is_atomic_read =
        (local->flags & RL_ACCESS_ATOMIC) &&
        (local->flags & (RL_ACCESS_WRITES | RL_ACCESS_FETCHES)) != RL_ACCESS_WRITES;
    return is_atomic_read ||
           rl_is_poll(rl_site_in(step->order, step->process, local->site), local->flags);
}

/* A range stands for several accesses, so each goes where it gives or gets the most order. */
static int by_turn(const void *first, const void *second, void *step)
{
    const struct rl_local_access *a = first, *b = second;
    const uint32_t keys[] = {polls(step, a) ? a->first : a->last,
                             polls(step, b) ? b->first : b->last};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static bool is_like(const struct rl_step *step, const struct rl_access *access,
                    const struct rl_local_access *local)
{
    return access != NULL && access->site == local->site && access->record.flags == local->flags &&
           access->record.target == local->owner &&
           access->start.point.tick == step->actor->now.point.tick;
}

void rl_take_local_accesses(const struct rl_step *step)
{
    struct rl_local_access *locals = (struct rl_local_access *)step->items;
    struct rl_access *access = NULL;
    g_qsort_with_data(locals, (int)step->item_count, sizeof *locals, by_turn, (void *)step);
    for (const struct rl_local_access *local = locals; local < locals + step->item_count; local++) {
        if (local->owner < 0 || local->owner >= step->order->processes)
            continue;
        if (!is_like(step, access, local)) {
            rl_access_release(step->order, access);
            access = new_access(step,
                                (struct rl_remote_access){.target = local->owner,
                                                          .flags = local->flags,
                                                          .publication = local->publication},
                                local->site, 0);
            access->is_poll = polls(step, local) && !rl_writes(access);
        }
        if (rl_reads(access) && (polls(step, local) || access->locks != NULL))
            rl_learn_from(step, access, local->range);
        if (!(local->flags & RL_ACCESS_REPEATED))
            rl_check_access(step, access, local->range);
        rl_count_publication(step, local->owner, local->publication);
    }
    rl_access_release(step->order, access);
    rl_follow_lap(step);
}

/* The memory may be used for something else now, but for what another region still covers. */
static void forget(const struct rl_step *step, struct rl_range range)
{
    struct rl_memory *memory = rl_memory_of(step, step->process);
    while (range.start < range.end) {
        uint64_t gap_end = range.end, covered_to = range.start;
        for (guint i = 0; i < memory->regions->len; i++) {
            const struct rl_range region = g_array_index(memory->regions, struct rl_range, i);
            if (region.start > range.start)
                gap_end = MIN(gap_end, region.start);
            else
                covered_to = MAX(covered_to, region.end);
        }
        if (covered_to == range.start)
            rl_forget_stretches(step->order, memory->stretches,
                                (struct rl_range){range.start, gap_end});
        range.start = covered_to > range.start ? covered_to : gap_end;
    }
}

static void change_regions(const struct rl_step *step, const struct rl_ordering *ordering)
{
    struct rl_memory *memory = rl_memory_of(step, step->process);
    const struct rl_range range = {ordering->value, ordering->value + ordering->bytes};
    if (ordering->kind != RL_WITHDRAWS) {
        g_array_append_val(memory->regions, range);
        memory->is_unwatched |= ordering->kind == RL_EXPOSES_UNWATCHED;
        return;
    }
    for (guint i = memory->regions->len; i-- > 0;) {
        if (memcmp(&g_array_index(memory->regions, struct rl_range, i), &range, sizeof range) ==
            0) {
            g_array_remove_index_fast(memory->regions, i);
            break;
        }
    }
    forget(step, range);
}

void rl_order_accesses(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    switch (ordering->kind) {
    case RL_COMPLETES_ALL:
    case RL_COMPLETES_READS:
    case RL_COMPLETES_ONE:
    case RL_ANNOUNCES:
        return rl_complete(step);
    case RL_LOCKS_SHARED:
    case RL_LOCKS_EXCLUSIVE:
    case RL_UNLOCKS:
        return rl_take_lock_step(step);
    case RL_EXPOSES:
    case RL_EXPOSES_UNWATCHED:
    case RL_WITHDRAWS:
        return change_regions(step, ordering);
    default:
        return;
    }
}
