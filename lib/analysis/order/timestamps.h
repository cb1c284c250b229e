/* Vector timestamps. An *actor* is a process, or one of its threads where those are told apart. */
#ifndef RL_ORDER_TIMESTAMPS_H
#define RL_ORDER_TIMESTAMPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RL_NO_ACTOR UINT32_MAX

/* One event. */
struct rl_point {
    uint32_t actor;
    uint32_t tick;
};

/* The latest tick of each actor. Timestamps share one until it changes, which a send never does. */
struct rl_vector_clock {
    size_t *account; /* that its memory is counted in */
    uint32_t references;
    uint32_t size;
    uint32_t ticks[];
};

/* An event, and all that must come before it. With RL_NO_ACTOR it is only a set of events. */
struct rl_timestamp {
    struct rl_point point;
    struct rl_vector_clock *clock; /* may be NULL */
};

/* Whether `earlier` is that event, or must come before it in every run. */
static inline bool rl_precedes(struct rl_point earlier, const struct rl_timestamp *later)
{
    if (earlier.actor == later->point.actor)
        return earlier.tick <= later->point.tick;
    const struct rl_vector_clock *clock = later->clock;
    return clock != NULL && earlier.actor < clock->size &&
           earlier.tick <= clock->ticks[earlier.actor];
}

static inline struct rl_timestamp rl_no_events(void)
{
    return (struct rl_timestamp){{RL_NO_ACTOR, 0}, NULL};
}

struct rl_timestamp rl_timestamp_copy(const struct rl_timestamp *timestamp);
void rl_timestamp_clear(struct rl_timestamp *timestamp);

/* Puts `other`, and all before it, before `into`. That then has a new tick, if anything is news. */
void rl_timestamp_join(struct rl_timestamp *into, const struct rl_timestamp *other,
                       size_t *account);

#endif
