/*
 * Order that passes through memory: a polled flag, an atomic, or data under a lock. A read that
 * may meet a write without racing comes after each such write that it can have seen.
 */
#include "order/accesses.h"
#include "order/stretches.h"

void rl_count_publication(const struct rl_step *step, int target, uint32_t publication)
{
    struct rl_memory *origin = rl_memory_of(step, step->process);
    if (publication <= origin->published[target])
        return;
    origin->published[target] = publication;
    for (size_t word = 0; word < G_N_ELEMENTS(origin->readers.words); word++)
        for (uint64_t *bits = &origin->readers.words[word]; *bits != 0; *bits &= *bits - 1)
            rl_wake(step->order, (int)word * 64 + __builtin_ctzll(*bits));
}

struct rl_view *rl_view_of(const struct rl_step *step, int target)
{
    struct rl_view **view = &rl_memory_of(step, step->process)->views[target];
    if (*view == NULL) {
        *view = rl_order_alloc(step->order, sizeof **view + (size_t)step->order->processes *
                                                                sizeof *(*view)->seen);
        (*view)->reads = g_ptr_array_new();
    }
    return *view;
}

/* The writer's records may have had their turns long before the reader's, and it has gone on. */
static struct rl_access *version_seen(const struct rl_step *step, const struct rl_access *read,
                                      struct rl_access *write)
{
    const uint32_t seen = rl_view_of(step, write->record.target)->seen[write->process];
    while (write->process != step->process && write->record.publication > seen &&
           write->replaced != NULL)
        write = write->replaced;
    rl_note_poll(step, read, write);
    rl_access_release(step->order, g_steal_pointer(&write->replaced));
    return write;
}

void rl_learn_from(const struct rl_step *step, const struct rl_access *read, struct rl_range range)
{
    GTree *stretches = rl_memory_of(step, read->record.target)->stretches;
    RL_EACH_STRETCH(stretch, stretches, range)
    {
        /* The latest first, since it often knows of all the rest. */
        for (uint32_t i = stretch->count; i-- > 0;) {
            struct rl_access *write = stretch->accesses[i];
            if (write == read || !rl_writes(write) || (write->record.flags & RL_ACCESS_IN_EPOCH) ||
                rl_is_over_by(write, &step->actor->now) || !rl_may_overlap_in_time(write, read))
                continue;
            const struct rl_lock *lock = rl_excluding_lock(write, read);
            if (lock != NULL)
                rl_acquire(step, &lock->released);
            rl_witness(step, lock != NULL ? write : version_seen(step, read, write));
        }
    }
}

/* Code with no hooks is taken to poll whatever its own kind writes. */
static void poll_unseen(const struct rl_step *step, const struct rl_view *view)
{
    const GPtrArray *paths = rl_memory_of(step, step->process)->unseen;
    for (guint i = 0; i < paths->len; i++) {
        GQueue *flags = &((struct rl_path *)paths->pdata[i])->flags;
        for (struct rl_access *flag; (flag = g_queue_peek_head(flags)) != NULL &&
                                     (flag->process == step->process ||
                                      flag->record.publication <= view->seen[flag->process]);) {
            rl_witness(step, flag);
            rl_access_release(step->order, flag->replaced);
            flag->replaced = NULL;
            rl_access_release(step->order, g_queue_pop_head(flags));
        }
    }
}

enum rl_progress rl_take_seen(const struct rl_step *step)
{
    const int target = step->record->list.target;
    struct rl_view *view = rl_view_of(step, target);
    const struct rl_seen *items = step->items;
    for (const struct rl_seen *seen = items; seen < items + step->item_count; seen++) {
        if (seen->origin >= (uint32_t)step->order->processes)
            continue;
        struct rl_memory *origin = rl_memory_of(step, (int)seen->origin);
        view->seen[seen->origin] = seen->publications;
        if (origin->published[target] >= seen->publications)
            continue;
        if (step->is_forced) {
            rl_stop_looking(step->order, RL_ORDER_UNSEEN);
            return RL_DONE;
        }
        rl_rank_set_add(&origin->readers, step->process);
        return RL_WAITS;
    }
    if (target == step->process)
        poll_unseen(step, view);
    if (!step->record->list.ends_reads)
        return RL_DONE;
    for (guint i = 0; i < view->reads->len; i++) {
        struct rl_access *read = view->reads->pdata[i];
        for (size_t k = 0; k < read->range_count; k++)
            rl_learn_from(step, read, read->ranges[k]);
        rl_access_release(step->order, read);
    }
    g_ptr_array_set_size(view->reads, 0);
    return RL_DONE;
}

void rl_expect_unseen_read(const struct rl_step *step, struct rl_access *write)
{
    struct rl_memory *target = rl_memory_of(step, write->record.target);
    const struct rl_order_site site = rl_site_in(step->order, step->process, write->site);
    struct rl_path *path = write->path;
    GQueue *queue = NULL;
    if (write->record.publication != 0 && (target->is_unwatched || !(site.flags & RL_SITE_WATCHED)))
        queue = &path->flags;
    else if (target->is_unwatched && site.api != RL_API_MPI && path->target != step->process)
        queue = &path->writes;
    if (queue == NULL)
        return;
    if (!path->is_unseen)
        g_ptr_array_add(target->unseen, path);
    path->is_unseen = true;
    /* Nobody can hear of one write and not of the next, unless a message lies between. */
    const struct rl_access *last = g_queue_peek_tail(queue);
    if (queue == &path->writes && last != NULL && last->releases == write->releases)
        rl_access_release(step->order, g_queue_pop_tail(queue));
    g_queue_push_tail(queue, rl_access_keep(write));
}

void rl_note_told(const struct rl_step *step)
{
    if (step->order->memories == NULL)
        return;
    const struct rl_timestamp *now = &step->actor->now;
    const GPtrArray *paths = rl_memory_of(step, step->process)->unseen;
    for (guint i = 0; i < paths->len; i++) {
        GQueue *writes = &((struct rl_path *)paths->pdata[i])->writes;
        for (struct rl_access *write;
             (write = g_queue_peek_head(writes)) != NULL && rl_precedes(write->start.point, now);) {
            if (!rl_is_over_by(write, now))
                rl_report_race(step,
                               (struct rl_race){
                                   .kind = RL_TOLD_TOO_SOON,
                                   .api = rl_site_in(step->order, write->process, write->site).api,
                                   .first = rl_end_of(write),
                                   .second = {step->process, .site = step->record->head.site},
                                   .owner = step->process});
            rl_access_release(step->order, g_queue_pop_head(writes));
        }
    }
}
