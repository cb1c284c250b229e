/*
 * A lock is taken in turn, but given back with none: its holder may be far ahead of the others by
 * then, so it leaves the time from which the lock is free.
 */
#include "machine/threads/sync.h"

#include <string.h>

#define OWN_LINE_TIME (8 * RL_SIM_NANOSECOND) /* of an atomic instruction */

struct waiter {
    const void *address; /* NULL once it has been woken */
    struct rl_actor *actor;
    struct waiter *next;
};

static struct waiter *waiters;

/* Those used last, the latest first. An older one is free, and in nobody's cache. */
static struct line {
    const void *address;
    const struct rl_actor *user;
    rl_time written_until;
    rl_time read_until;
} lines[RL_MAX_CORES];

void rl_catch_up_with(rl_time time)
{
    rl_spend(0);
    if (time > rl_clock())
        rl_spend(time - rl_clock());
}

bool rl_await_address(const void *address, rl_time deadline)
{
    /* The caller has settled its clock since its last look, so no turn passes before the sleep. */
    struct waiter self = {address, rl_modelled_self.actor, NULL}, **place = &waiters;
    while (*place != NULL)
        place = &(*place)->next;
    *place = &self;
    rl_suspend(deadline);
    for (place = &waiters; *place != &self; place = &(*place)->next)
        continue;
    *place = self.next;
    return self.address == NULL;
}

int rl_wake_address(const void *address, int count, rl_time delay)
{
    const rl_time time = rl_clock() + delay;
    int woken = 0;
    for (struct waiter *waiter = waiters; waiter != NULL && woken < count; waiter = waiter->next)
        if (waiter->address == address) {
            waiter->address = NULL;
            rl_resume(waiter->actor, time);
            woken++;
        }
    return woken;
}

static struct line *line_of(const void *address)
{
    size_t i = 0;
    while (i < RL_MAX_CORES - 1 && lines[i].address != address && lines[i].address != NULL)
        i++;
    const struct line found =
        lines[i].address == address ? lines[i] : (struct line){.address = address};
    memmove(&lines[1], &lines[0], i * sizeof *lines);
    lines[0] = found;
    return &lines[0];
}

static rl_time free_from(const void *address, bool is_reader)
{
    const struct line *line = line_of(address);
    return is_reader || line->written_until > line->read_until ? line->written_until
                                                               : line->read_until;
}

static void fetch_line(const void *address, bool is_reader)
{
    rl_catch_up_with(free_from(address, is_reader));
    struct line *line = line_of(address);
    const bool is_own = line->user == rl_modelled_self.actor || rl_thread_count() == 1;
    line->user = rl_modelled_self.actor;
    rl_spend(is_own ? OWN_LINE_TIME : rl_line_time());
}

static void take_turn_among_threads(void)
{
    rl_spend(0);
    if (rl_thread_count() > 1)
        rl_take_turn();
}

bool rl_acquire_lock(void *lock, struct rl_locking how, rl_time deadline)
{
    take_turn_among_threads();
    if (deadline == 0 && (free_from(lock, how.is_reader) > rl_clock() || !how.try_lock(lock))) {
        rl_spend(rl_line_time());
        return false;
    }
    while (deadline != 0 && !how.try_lock(lock))
        if (!rl_await_address(lock, deadline))
            return false;
    fetch_line(lock, how.is_reader);
    return true;
}

void rl_release_lock(const void *lock, bool is_reader)
{
    rl_spend(0);
    const rl_time now = rl_clock();
    struct line *line = line_of(lock);
    rl_time *until = is_reader ? &line->read_until : &line->written_until;
    if (*until < now)
        *until = now;
    rl_wake_address(lock, INT_MAX, 0);
}

void rl_use_line(const void *address)
{
    take_turn_among_threads();
    fetch_line(address, false);
    const rl_time now = rl_clock();
    line_of(address)->written_until = now;
}

rl_time rl_barrier_time(int threads)
{
    rl_time levels = 0;
    while (1 << levels < threads)
        levels++;
    return 2 * levels * rl_line_time();
}
