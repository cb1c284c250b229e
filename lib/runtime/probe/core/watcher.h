/*
 * The one watcher of memory, for strict mode. It hears of a checked program's loads and stores
 * (lib/runtime/hooks) and of each buffer that a call uses, and tells the watchpoints there.
 */
#ifndef RL_PROBE_CORE_WATCHER_H
#define RL_PROBE_CORE_WATCHER_H

#include "probe/core/intervals.h"
#include "trace/recorder.h"

struct rl_touch {
    struct rl_range range;
    uint32_t flags;   /* enum rl_access_flag */
    const void *code; /* of a load or a store */
    uint32_t site;    /* with RL_ACCESS_BY_CALL, in place of that */
    /* The rest is of a call's buffer. */
    int partner;        /* as in struct rl_held_buffer */
    bool is_only_claim; /* the use itself is told of at another time */
    bool is_only_use;   /* and this is that time */
};

uint32_t rl_site_of_touch(const struct rl_touch *touch);

enum rl_interest {
    RL_WATCHES_WRITES,
    RL_WATCHES_ALL,
    /* Like the last, but of several at one place only one is told, and with no lock held. */
    RL_RECORDS_ALL,
};

struct rl_watchpoint {
    struct rl_interval interval; /* the caller sets its range, which is not empty */
    enum rl_interest interest;
    /* Called just before the access. It may add and remove watchpoints, this one too. */
    void (*touched)(struct rl_watchpoint *point, const struct rl_touch *touch);
};

void rl_add_watchpoint(struct rl_watchpoint *point);
void rl_remove_watchpoint(struct rl_watchpoint *point);

/* Tells the watchpoints of an access that no hook has. */
void rl_touch(const struct rl_touch *touch);

/* The first watchpoint in a range that has RL_WATCHES_ALL and this function; or NULL. */
struct rl_watchpoint *rl_find_watchpoint(struct rl_range range,
                                         void (*touched)(struct rl_watchpoint *,
                                                         const struct rl_touch *));

#endif
