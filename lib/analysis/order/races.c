/* A race is two accesses to the same bytes, one a write, that nothing orders. */
#include "order/stretches.h"

#include <ranklab/random.h>

static bool is_atomic(const struct rl_access *access)
{
    return access->record.flags & RL_ACCESS_ATOMIC;
}

static bool have_like_types(const struct rl_access *a, const struct rl_access *b)
{
    const uint64_t bytes = a->record.element_bytes;
    if (bytes == 0 || b->record.element_bytes == 0)
        return true;
    return bytes == b->record.element_bytes && a->record.is_real == b->record.is_real &&
           a->ranges->start % bytes == b->ranges->start % bytes;
}

/* One origin's atomics on a word keep their order, so those may differ. */
static bool have_like_operations(const struct rl_access *a, const struct rl_access *b)
{
    const uint8_t first = a->record.operation, second = b->record.operation;
    return first == second || first == 0 || second == 0 || a->path == b->path;
}

/* A network card's atomic and a processor's know nothing of each other. */
static bool are_atomic_together(const struct rl_access *a, const struct rl_access *b)
{
    if (!is_atomic(a) || !is_atomic(b))
        return false;
    if (a->path == NULL || b->path == NULL)
        return a->path == b->path || !rl_writes(a) || !rl_writes(b);
    return have_like_types(a, b) && have_like_operations(a, b);
}

static bool polls_for(const struct rl_access *read, const struct rl_access *write)
{
    const uint32_t flags = write->record.flags;
    return read->is_poll && (flags & (RL_ACCESS_WORDS | RL_ACCESS_ATOMIC)) &&
           !(flags & (RL_ACCESS_IN_EPOCH | RL_ACCESS_BY_CALL));
}

bool rl_may_overlap_in_time(const struct rl_access *a, const struct rl_access *b)
{
    return (!rl_writes(a) && !rl_writes(b)) || are_atomic_together(a, b) || polls_for(a, b) ||
           polls_for(b, a) || rl_excluding_lock(a, b) != NULL;
}

struct rl_race_end rl_end_of(const struct rl_access *access)
{
    return (struct rl_race_end){access->process, access->site, access->record.flags,
                                access->path != NULL};
}

static uint64_t number_of(struct rl_race_end end)
{
    return (uint64_t)end.process << 32 | end.site;
}

void rl_report_race(const struct rl_step *step, struct rl_race race)
{
    const uint64_t ends[] = {number_of(race.first), number_of(race.second)};
    const uint64_t key = rl_mix(rl_mix(MIN(ends[0], ends[1]), MAX(ends[0], ends[1])),
                                race.kind * 2 + race.is_certain);
    GHashTable *reported = step->order->memories->reported;
    if (g_hash_table_contains(reported, &key))
        return;
    g_hash_table_add(reported, g_memdup2(&key, sizeof key));
    step->order->observer.race(step->order->observer.context, &race);
}

static enum rl_api api_of(const struct rl_step *step, const struct rl_access *a,
                          const struct rl_access *b)
{
    const struct rl_access *remote = a->path != NULL ? a : b;
    return remote->path != NULL ? rl_site_in(step->order, remote->process, remote->site).api
                                : RL_API_MPI;
}

static uint64_t base_of(const struct rl_step *step, const struct rl_access *a,
                        const struct rl_access *b, uint64_t address)
{
    if (a->path != NULL || b->path != NULL)
        return (a->path != NULL ? a : b)->record.base;
    const GArray *regions = rl_memory_of(step, a->record.target)->regions;
    for (guint i = 0; i < regions->len; i++) {
        const struct rl_range region = g_array_index(regions, struct rl_range, i);
        if (region.start <= address && address < region.end)
            return region.start;
    }
    return address;
}

static enum rl_race_kind kind_of(const struct rl_access *earlier, const struct rl_access *later)
{
    if (earlier->path != NULL && later->path != NULL && is_atomic(earlier) && is_atomic(later))
        return have_like_types(earlier, later) ? RL_UNLIKE_OPERATIONS : RL_UNLIKE_TYPES;
    return rl_precedes(earlier->start.point, &later->start) ? RL_INCOMPLETE : RL_UNORDERED;
}

/* Which of two came first in this run is luck, so a remote write leads, and then the lower rank. */
static bool leads(const struct rl_access *a, const struct rl_access *b)
{
    if ((a->path != NULL) != (b->path != NULL))
        return a->path != NULL;
    if (rl_writes(a) != rl_writes(b))
        return rl_writes(a);
    return a->process <= b->process;
}

static void report_as(const struct rl_step *step, enum rl_race_kind kind,
                      const struct rl_access *earlier, const struct rl_access *later,
                      struct rl_range range, bool is_certain)
{
    const bool keeps_order = kind == RL_INCOMPLETE || leads(earlier, later);
    const uint64_t base = base_of(step, earlier, later, range.start);
    const bool may_be_ordered =
        earlier->process != later->process && rl_memory_of(step, later->process)->has_polled_unseen;
    rl_report_race(step, (struct rl_race){kind,
                                          api_of(step, earlier, later),
                                          rl_end_of(keeps_order ? earlier : later),
                                          rl_end_of(keeps_order ? later : earlier),
                                          later->record.target,
                                          {range.start - base, range.end - base},
                                          is_certain && !may_be_ordered});
}

static void report(const struct rl_step *step, const struct rl_access *earlier,
                   const struct rl_access *later, struct rl_range range, bool is_certain)
{
    report_as(step, kind_of(earlier, later), earlier, later, range, is_certain);
}

void rl_report_unordered(const struct rl_step *step, const struct rl_access *write,
                         const struct rl_access *use, struct rl_range range)
{
    report_as(step, RL_UNORDERED, write, use, range, true);
}

struct check {
    const struct rl_step *step;
    struct rl_access *access;
    struct rl_range range;
};

/* All that the two share, of which this stretch may be only a part. */
static struct rl_range common_range(const struct check *check, const struct rl_access *earlier,
                                    const struct rl_stretch *stretch)
{
    if (earlier->range_count != 1)
        return stretch->range;
    return (struct rl_range){MAX(earlier->ranges->start, check->range.start),
                             MIN(earlier->ranges->end, check->range.end)};
}

/* A test of bandwidth writes the same bytes again and again. MPI's standard forbids any more. */
static bool matters_only_if_read(const struct rl_step *step, const struct rl_access *a,
                                 const struct rl_access *b)
{
    if (rl_reads(a) || rl_reads(b))
        return false;
    return api_of(step, a, b) != RL_API_MPI || (a->process == b->process && a->site == b->site);
}

/* One call that puts the same data in the same place again leaves no doubt of what is there. */
static bool repeats(const struct rl_access *a, const struct rl_access *b)
{
    return a->record.content != 0 && a->record.content == b->record.content &&
           a->process == b->process && a->site == b->site && a->ranges->start == b->ranges->start;
}

static void note_conflict(const struct check *check, struct rl_stretch *stretch,
                          struct rl_access *earlier)
{
    const struct rl_step *step = check->step;
    struct rl_access *later = check->access;
    const struct rl_range range = common_range(check, earlier, stretch);
    if (!matters_only_if_read(step, earlier, later)) {
        report(step, earlier, later, range, true);
        return;
    }
    rl_set_overwritten(step->order, stretch, earlier, later);
    if (rl_memory_of(step, later->record.target)->is_unwatched &&
        earlier->process != later->process)
        report(step, earlier, later, range, false);
}

/* Races among a process's threads, with no other rank in them, are the thread check's. */
static bool conflict(const struct rl_access *a, const struct rl_access *b)
{
    const bool are_own = a->path == NULL && b->path == NULL && a->process == b->process;
    return !are_own && !repeats(a, b) && !rl_may_overlap_in_time(a, b);
}

static bool is_same_kind(const struct rl_access *a, const struct rl_access *b)
{
    const uint32_t kind = RL_ACCESS_WRITES | RL_ACCESS_ATOMIC;
    return (a->record.flags & kind) == (b->record.flags & kind) && a->is_poll == b->is_poll &&
           a->record.operation == b->record.operation &&
           a->record.element_bytes == b->record.element_bytes;
}

/* Whether whatever races with `earlier` from now on also does with `later`. */
static bool stands_for(const struct rl_access *later, const struct rl_access *earlier,
                       bool is_ordered)
{
    if (!is_ordered)
        return later->path != NULL && later->path == earlier->path && is_same_kind(later, earlier);
    /* A reader that is behind may have seen another rank's atomic, and not yet this one. */
    if (is_atomic(later) && earlier->record.publication != 0 && later->process != earlier->process)
        return false;
    return (rl_writes(later) && !is_atomic(later)) || is_same_kind(later, earlier);
}

/* Once its owner has heard of a publication, no reader that matters can see an older one. */
static void keep_version(const struct rl_step *step, struct rl_access *later,
                         struct rl_access *earlier)
{
    if (later->record.publication == 0 || earlier->record.publication == 0 ||
        later->process != earlier->process || later->path == NULL || later->replaced != NULL)
        return;
    const struct rl_actor *owner = step->order->actors->pdata[later->record.target];
    if (rl_precedes(earlier->start.point, &owner->now))
        rl_access_release(step->order, g_steal_pointer(&earlier->replaced));
    later->replaced = rl_access_keep(earlier);
}

static bool overwrites(const struct rl_access *later, const struct rl_access *earlier)
{
    return later != earlier && later->path != NULL && later->path == earlier->path &&
           rl_writes(earlier) && rl_writes(later) && !is_atomic(later);
}

static void check_stretch(struct rl_stretch *stretch, void *context)
{
    const struct check *check = context;
    const struct rl_step *step = check->step;
    struct rl_access *access = check->access, *const *overwritten = stretch->overwritten;
    if (overwritten[0] != NULL && rl_reads(access) && !access->is_poll)
        report(step, overwritten[0], overwritten[1], stretch->range, true);
    if (stretch->count == 1 && overwrites(access, stretch->accesses[0]))
        access->overwrites = stretch->accesses[0]->record.id;
    for (uint32_t i = stretch->count; i-- > 0;) {
        struct rl_access *earlier = stretch->accesses[i];
        const bool is_ordered = earlier == access || rl_access_precedes(earlier, access);
        if (!is_ordered && conflict(earlier, access))
            note_conflict(check, stretch, earlier);
        if (is_ordered && earlier->overwrites != 0)
            rl_note_use(step, access, earlier, stretch->range);
        if (earlier != access && !stands_for(access, earlier, is_ordered))
            continue;
        if (earlier != access)
            keep_version(step, access, earlier);
        rl_remove_from_stretch(step->order, stretch, i);
    }
    rl_add_to_stretch(step->order, stretch, access);
}

void rl_check_access(const struct rl_step *step, struct rl_access *access, struct rl_range range)
{
    struct check check = {step, access, range};
    rl_edit_stretches(step->order, rl_memory_of(step, access->record.target)->stretches, range,
                      check_stretch, &check);
}
