/*
 * When an access is over, and who knows. A flush is a witness for a whole path at once. A fence
 * is none: it only makes the witnesses of what follows it speak for what went before.
 */
#include "order/accesses.h"

struct landed {
    uint64_t through;
    uint32_t tick;
};

struct rl_path_witness {
    uint32_t actor;
    GArray *landings; /* struct landed, rising in both fields */
};

/* An origin's paths with one id. */
struct bundle {
    uint64_t id;
    GHashTable *paths; /* by target */
    GPtrArray *unflushed;
};

GHashTable *rl_paths_new(void)
{
    return g_hash_table_new(g_int64_hash, g_int64_equal);
}

static void empty_queue(rl_order *order, GQueue *queue)
{
    while (queue->length > 0)
        rl_access_release(order, g_queue_pop_head(queue));
}

static void free_path(rl_order *order, struct rl_path *path)
{
    for (GList *link; (link = g_queue_pop_head_link(&path->open)) != NULL;)
        rl_access_release(order, link->data);
    empty_queue(order, &path->flags);
    empty_queue(order, &path->writes);
    for (guint i = 0; i < path->witnesses->len; i++) {
        GArray *landings = g_array_index(path->witnesses, struct rl_path_witness, i).landings;
        order->bytes -= landings->len * sizeof(struct landed);
        g_array_unref(landings);
    }
    g_array_unref(path->witnesses);
    rl_order_release(order, path, sizeof *path);
}

void rl_paths_free(rl_order *order, GHashTable *paths)
{
    g_autoptr(GList) bundles = g_hash_table_get_keys(paths);
    g_hash_table_unref(paths);
    for (const GList *each = bundles; each != NULL; each = each->next) {
        struct bundle *bundle = each->data;
        g_autoptr(GList) members = g_hash_table_get_values(bundle->paths);
        for (const GList *member = members; member != NULL; member = member->next)
            free_path(order, member->data);
        g_hash_table_unref(bundle->paths);
        g_ptr_array_unref(bundle->unflushed);
        rl_order_release(order, bundle, sizeof *bundle);
    }
}

void rl_put_on_path(const struct rl_step *step, struct rl_access *access)
{
    struct rl_memory *origin = rl_memory_of(step, step->process);
    const struct rl_remote_access *record = &access->record;
    struct bundle *bundle = g_hash_table_lookup(origin->paths, &record->path);
    if (bundle == NULL) {
        bundle = rl_order_alloc(step->order, sizeof *bundle);
        *bundle = (struct bundle){record->path, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
        g_hash_table_add(origin->paths, bundle);
    }
    struct rl_path *path = g_hash_table_lookup(bundle->paths, GINT_TO_POINTER(record->target));
    if (path == NULL) {
        path = rl_order_alloc(step->order, sizeof *path);
        path->target = record->target;
        path->witnesses = g_array_new(false, false, sizeof(struct rl_path_witness));
        g_hash_table_insert(bundle->paths, GINT_TO_POINTER(record->target), path);
    }
    if (!path->is_listed)
        g_ptr_array_add(bundle->unflushed, path);
    path->is_listed = true;
    path->latest = MAX(path->latest, record->id);
    access->path = path;
    if (rl_reads(access) || (record->flags & RL_ACCESS_ALONE)) {
        access->link.data = rl_access_keep(access);
        g_queue_push_tail_link(&path->open, &access->link);
        g_hash_table_replace(origin->alone, &access->record.id, access);
    }
}

static bool has_landed_by(struct rl_landing landing, const struct rl_timestamp *event)
{
    for (guint i = 0; i < landing.path->witnesses->len; i++) {
        const struct rl_path_witness *witness =
            &g_array_index(landing.path->witnesses, struct rl_path_witness, i);
        const struct landed *all = (const struct landed *)(void *)witness->landings->data;
        size_t low = 0, high = witness->landings->len;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (all[middle].through < landing.through)
                low = middle + 1;
            else
                high = middle;
        }
        if (low < witness->landings->len &&
            rl_precedes((struct rl_point){witness->actor, all[low].tick}, event))
            return true;
    }
    return false;
}

bool rl_is_over_by(const struct rl_access *access, const struct rl_timestamp *event)
{
    if (!rl_precedes(access->start.point, event))
        return false;
    if (access->path == NULL)
        return true;
    for (uint32_t i = 0; i < access->witness_count; i++)
        if (rl_precedes(access->witnesses[i], event))
            return true;
    return has_landed_by((struct rl_landing){access->path, access->record.id}, event);
}

bool rl_access_precedes(const struct rl_access *earlier, const struct rl_access *later)
{
    const uint64_t fenced =
        rl_writes(earlier) ? later->record.after_writes : later->record.after_reads;
    return (earlier->path != NULL && earlier->path == later->path &&
            earlier->record.id <= fenced) ||
           rl_is_over_by(earlier, &later->start);
}

static GArray *landings_seen_by(struct rl_path *path, uint32_t actor)
{
    for (guint i = 0; i < path->witnesses->len; i++)
        if (g_array_index(path->witnesses, struct rl_path_witness, i).actor == actor)
            return g_array_index(path->witnesses, struct rl_path_witness, i).landings;
    const struct rl_path_witness witness = {actor,
                                            g_array_new(false, false, sizeof(struct landed))};
    g_array_append_val(path->witnesses, witness);
    return witness.landings;
}

/* A witness must be an event of its own: one that shared an earlier tick could be known too soon.
 */
static struct rl_point next_point(const struct rl_step *step)
{
    step->actor->now.point.tick++;
    return step->actor->now.point;
}

void rl_witness_landing(const struct rl_step *step, struct rl_landing landing)
{
    landing.through = MIN(landing.through, landing.path->latest);
    if (landing.through == 0 || has_landed_by(landing, &step->actor->now))
        return;
    const struct rl_point point = next_point(step);
    const struct landed landed = {landing.through, point.tick};
    g_array_append_val(landings_seen_by(landing.path, point.actor), landed);
    step->order->bytes += sizeof landed;
}

void rl_witness(const struct rl_step *step, struct rl_access *access)
{
    rl_acquire(step, &access->start);
    if (rl_is_over_by(access, &step->actor->now))
        return;
    access->witnesses = g_renew(struct rl_point, access->witnesses, access->witness_count + 1);
    access->witnesses[access->witness_count++] = next_point(step);
    step->order->bytes += sizeof *access->witnesses;
    rl_witness_landing(step, (struct rl_landing){access->path, access->record.after_writes});
}

static void close_access(const struct rl_step *step, struct rl_access *access)
{
    rl_witness(step, access);
    g_queue_unlink(&access->path->open, &access->link);
    g_hash_table_remove(rl_memory_of(step, step->process)->alone, &access->record.id);
    if (rl_reads(access) && !(access->record.flags & RL_ACCESS_IN_EPOCH))
        g_ptr_array_add(rl_view_of(step, access->record.target)->reads, access);
    else
        rl_access_release(step->order, access);
}

static void complete_on(const struct rl_step *step, struct rl_path *path)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    const struct rl_landing landing = {path, ordering->value};
    struct rl_actor *actor = step->actor;
    if (ordering->kind == RL_ANNOUNCES) {
        if (actor->announcements == NULL)
            actor->announcements = g_array_new(false, false, sizeof landing);
        g_array_append_val(actor->announcements, landing);
        return;
    }
    if (ordering->kind == RL_COMPLETES_ALL)
        rl_witness_landing(step, landing);
    for (GList *link = path->open.head, *next; link != NULL; link = next) {
        struct rl_access *access = link->data;
        next = link->next;
        if (access->record.id <= landing.through &&
            (ordering->kind == RL_COMPLETES_ALL || rl_reads(access)))
            close_access(step, access);
    }
}

void rl_complete(const struct rl_step *step)
{
    const struct rl_ordering *ordering = &step->record->ordering.ordering;
    const struct rl_memory *origin = rl_memory_of(step, step->process);
    if (ordering->kind == RL_COMPLETES_ONE) {
        struct rl_access *access = g_hash_table_lookup(origin->alone, &ordering->value);
        if (access != NULL)
            close_access(step, access);
        return;
    }
    const struct bundle *bundle = g_hash_table_lookup(origin->paths, &ordering->path);
    if (bundle == NULL)
        return;
    if (ordering->peer != RL_PEER_ANY) {
        struct rl_path *path = g_hash_table_lookup(bundle->paths, GINT_TO_POINTER(ordering->peer));
        if (path != NULL)
            complete_on(step, path);
        return;
    }
    /* One thread's flush leaves another none the wiser, and that one's own must still count. */
    const bool ends =
        ordering->kind == RL_COMPLETES_ALL && step->order->histories[step->process].threads == NULL;
    for (guint i = bundle->unflushed->len; i-- > 0;) {
        struct rl_path *path = bundle->unflushed->pdata[i];
        complete_on(step, path);
        path->is_listed = !ends || path->latest > ordering->value;
        if (!path->is_listed)
            g_ptr_array_remove_index_fast(bundle->unflushed, i);
    }
}
