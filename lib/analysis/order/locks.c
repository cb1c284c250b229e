/*
 * MPI's locks. Two ranks may get one in either order, so it orders nothing by itself. It keeps
 * their accesses apart, and a reader learns from a writer whose bytes it reads (flags.c).
 */
#include "order/accesses.h"

static void clear_lock(void *lock)
{
    rl_timestamp_clear(&((struct rl_lock *)lock)->released);
}

static void release_lock(void *lock)
{
    g_rc_box_release_full(lock, clear_lock);
}

static bool covers(const struct rl_lock *lock, uint64_t window, int target)
{
    return lock->window == window &&
           (lock->target == target || lock->target == RL_PEER_ANY || target == RL_PEER_ANY);
}

void rl_take_lock_step(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    struct rl_memory *memory = rl_memory_of(step, step->process);
    g_autoptr(GPtrArray) before = g_steal_pointer(&memory->locks);
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(release_lock);
    for (guint i = 0; before != NULL && i < before->len; i++) {
        struct rl_lock *lock = before->pdata[i];
        if (covers(lock, ordering->path, ordering->peer))
            lock->released = rl_timestamp_copy(&step->actor->now);
        else
            g_ptr_array_add(after, g_rc_box_acquire(lock));
    }
    struct rl_lock lock = {ordering->path, ordering->peer, ordering->kind == RL_LOCKS_EXCLUSIVE,
                           rl_no_events()};
    if (ordering->kind != RL_UNLOCKS)
        g_ptr_array_add(after, g_rc_box_dup(sizeof lock, &lock));
    else if (ordering->peer >= 0)
        rl_count_publication(step, ordering->peer, ordering->publication);
    if (after->len > 0)
        memory->locks = g_steal_pointer(&after);
}

const struct rl_lock *rl_excluding_lock(const struct rl_access *a, const struct rl_access *b)
{
    if (a->locks == NULL || b->locks == NULL || a->process == b->process)
        return NULL;
    for (guint i = 0; i < a->locks->len; i++) {
        const struct rl_lock *own = a->locks->pdata[i];
        for (guint k = 0; k < b->locks->len; k++) {
            const struct rl_lock *other = b->locks->pdata[k];
            if ((own->is_exclusive || other->is_exclusive) &&
                covers(own, other->window, other->target))
                return own;
        }
    }
    return NULL;
}
