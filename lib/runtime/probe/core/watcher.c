#include "probe/core/watcher.h"

#include "hooks/hooks.h"
#include "probe/core/detector.h"

#include <pthread.h>

enum {
    CACHED_PLACES = 128
};

/* Those that a load concerns are kept apart, since a thousand sends may share one buffer. */
static struct rl_interval *all_accesses, *only_writes;
static _Atomic uint64_t version = 1;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* What one instruction meets in a stretch of memory, so that a loop needs no search or lock. */
struct outlook {
    const void *code;
    uint64_t version;
    struct rl_range around;
    struct rl_watchpoint *recorder; /* may be NULL */
    uint32_t flags;
};

static __thread struct {
    bool is_busy; /* a signal's handler may have hooks too */
    struct outlook outlooks[CACHED_PLACES];
} self __attribute__((tls_model("initial-exec")));

uint32_t rl_site_of_touch(const struct rl_touch *touch)
{
    return touch->code != NULL ? rl_site(RL_API_RANKLAB, "", touch->code) : touch->site;
}

static bool holds(struct rl_range whole, struct rl_range part)
{
    return whole.start <= part.start && part.end <= whole.end;
}

/* False if one of them must hear of the next such access too. */
static bool tell_each(struct rl_interval *const *set, const struct rl_touch *touch,
                      struct rl_watchpoint **recorder)
{
    bool is_routine = true;
    struct rl_interval_cursor cursor = {0};
    for (struct rl_interval *found; (found = rl_interval_next(*set, touch->range, &cursor));) {
        struct rl_watchpoint *point = (struct rl_watchpoint *)found;
        if (point->interest != RL_RECORDS_ALL)
            is_routine = false;
        else if (*recorder != NULL && holds((*recorder)->interval.range, touch->range))
            continue;
        else
            *recorder = point;
        point->touched(point, touch);
    }
    return is_routine;
}

static struct outlook search(const struct rl_touch *touch)
{
    const bool writes = touch->flags & RL_ACCESS_WRITES;
    pthread_mutex_lock(&lock);
    struct outlook outlook = {touch->code, version, {0, UINT64_MAX}, NULL, touch->flags};
    bool is_routine = !writes || tell_each(&only_writes, touch, &outlook.recorder);
    is_routine &= tell_each(&all_accesses, touch, &outlook.recorder);
    if (is_routine && touch->code != NULL) {
        rl_interval_narrow(all_accesses, touch->range.start, &outlook.around);
        rl_interval_narrow(writes ? only_writes : NULL, touch->range.start, &outlook.around);
    }
    if (!is_routine || !holds(outlook.around, touch->range))
        outlook.version = 0;
    pthread_mutex_unlock(&lock);
    return outlook;
}

void rl_touch(const struct rl_touch *touch)
{
    if (touch->range.start < touch->range.end)
        search(touch);
}

static void on_access(uintptr_t address, size_t bytes, uint32_t flags, const void *code)
{
    if (self.is_busy || address + bytes < address)
        return;
    self.is_busy = true;
    const struct rl_touch touch = {
        .range = {address, address + bytes}, .flags = flags, .code = code};
    struct outlook *outlook = &self.outlooks[((uintptr_t)code / 4 + flags) % CACHED_PLACES];
    if (outlook->code != code || outlook->flags != flags || outlook->version != version ||
        !holds(outlook->around, touch.range))
        *outlook = search(&touch);
    else if (outlook->recorder != NULL)
        outlook->recorder->touched(outlook->recorder, &touch);
    self.is_busy = false;
}

static void count_pages(struct rl_range range, int change)
{
    const uint64_t first = (range.start - (RL_WIDEST_ACCESS - 1)) >> RL_PAGE_SHIFT;
    const uint64_t last = (range.end - 1) >> RL_PAGE_SHIFT;
    for (uint64_t page = first; page <= last && page - first < RL_PAGE_SLOTS; page++)
        rl_watched_pages[page % RL_PAGE_SLOTS] += (uint32_t)change;
}

static struct rl_interval **set_of(const struct rl_watchpoint *point)
{
    return point->interest == RL_WATCHES_WRITES ? &only_writes : &all_accesses;
}

static void note_change(const struct rl_watchpoint *point, int change)
{
    version++;
    count_pages(point->interval.range, change);
    if (!rl_detects_races()) /* or the hooks are the detector's */
        rl_on_access = all_accesses != NULL || only_writes != NULL ? on_access : NULL;
}

void rl_add_watchpoint(struct rl_watchpoint *point)
{
    pthread_mutex_lock(&lock);
    rl_interval_insert(set_of(point), &point->interval);
    note_change(point, 1);
    pthread_mutex_unlock(&lock);
}

void rl_remove_watchpoint(struct rl_watchpoint *point)
{
    pthread_mutex_lock(&lock);
    rl_interval_remove(set_of(point), &point->interval);
    note_change(point, -1);
    pthread_mutex_unlock(&lock);
}

struct rl_watchpoint *rl_find_watchpoint(struct rl_range range,
                                         void (*touched)(struct rl_watchpoint *,
                                                         const struct rl_touch *))
{
    struct rl_interval_cursor cursor = {0};
    struct rl_watchpoint *point;
    pthread_mutex_lock(&lock);
    do
        point = (struct rl_watchpoint *)rl_interval_next(all_accesses, range, &cursor);
    while (point != NULL && point->touched != touched);
    pthread_mutex_unlock(&lock);
    return point;
}
