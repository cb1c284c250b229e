/* A set of ranges of addresses, which may overlap. Each step takes logarithmic time. */
#ifndef RL_PROBE_CORE_INTERVALS_H
#define RL_PROBE_CORE_INTERVALS_H

#include "trace/order_records.h"

/* The caller sets `range`. A set is the pointer to its root, and NULL when empty. */
struct rl_interval {
    struct rl_range range;
    uint64_t furthest; /* the last end in its subtree */
    struct rl_interval *left, *right;
};

void rl_interval_insert(struct rl_interval **set, struct rl_interval *interval);
void rl_interval_remove(struct rl_interval **set, struct rl_interval *interval);

/* Where a walk has got to. It starts as zeros, and stays good however the set changes. */
struct rl_interval_cursor {
    uint64_t start;
    uintptr_t identity;
};

/* The next interval that overlaps `range`, in the order of their starts; or NULL. */
struct rl_interval *rl_interval_next(struct rl_interval *set, struct rl_range range,
                                     struct rl_interval_cursor *cursor);

/* Narrows `around` to where the same intervals are as at `address`. */
void rl_interval_narrow(const struct rl_interval *set, uint64_t address, struct rl_range *around);

#endif
