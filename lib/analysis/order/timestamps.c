#include "order/timestamps.h"

#include <glib.h>

static size_t bytes_for(uint32_t size)
{
    return sizeof(struct rl_vector_clock) + size * sizeof(uint32_t);
}

static uint32_t size_of(const struct rl_vector_clock *clock)
{
    return clock != NULL ? clock->size : 0;
}

struct rl_timestamp rl_timestamp_copy(const struct rl_timestamp *timestamp)
{
    if (timestamp->clock != NULL)
        timestamp->clock->references++;
    return *timestamp;
}

void rl_timestamp_clear(struct rl_timestamp *timestamp)
{
    struct rl_vector_clock *clock = g_steal_pointer(&timestamp->clock);
    if (clock != NULL && --clock->references == 0) {
        *clock->account -= bytes_for(clock->size);
        g_free(clock);
    }
}

static bool covers(const struct rl_vector_clock *whole, const struct rl_vector_clock *part)
{
    if (whole == part)
        return true;
    if (size_of(whole) < size_of(part))
        return false;
    bool has_more = false;
    for (uint32_t actor = 0; actor < size_of(part); actor++)
        has_more |= part->ticks[actor] > whole->ticks[actor];
    return !has_more;
}

/* Gives the timestamp a clock that is its alone, with at least so many actors. */
static uint32_t *own_ticks(struct rl_timestamp *timestamp, uint32_t size, size_t *account)
{
    const struct rl_vector_clock *old = timestamp->clock;
    if (old != NULL && old->references == 1 && old->size >= size)
        return timestamp->clock->ticks;
    size = MAX(size, size_of(old));
    struct rl_vector_clock *clock = g_malloc0(bytes_for(size));
    *clock = (struct rl_vector_clock){account, 1, size};
    *account += bytes_for(size);
    if (old != NULL)
        memcpy(clock->ticks, old->ticks, old->size * sizeof *old->ticks);
    rl_timestamp_clear(timestamp);
    timestamp->clock = clock;
    return clock->ticks;
}

void rl_timestamp_join(struct rl_timestamp *into, const struct rl_timestamp *other, size_t *account)
{
    const struct rl_point point = other->point;
    const bool is_event = point.actor != RL_NO_ACTOR;
    if (is_event && rl_precedes(point, into))
        return;
    into->point.tick++;
    /* So after a barrier all its ranks have one clock. */
    if (!is_event && covers(other->clock, into->clock)) {
        struct rl_timestamp shared = rl_timestamp_copy(other);
        rl_timestamp_clear(into);
        into->clock = shared.clock;
        return;
    }
    const uint32_t size = size_of(other->clock);
    uint32_t *ticks = own_ticks(into, MAX(size, is_event ? point.actor + 1 : 0), account);
#pragma omp simd
    for (uint32_t actor = 0; actor < size; actor++)
        ticks[actor] = MAX(ticks[actor], other->clock->ticks[actor]);
    if (is_event)
        ticks[point.actor] = MAX(ticks[point.actor], point.tick);
}
