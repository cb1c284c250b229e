/* The receiver's half of unset.c: whether the program reads unset data that it has been sent. */
#include "probe/core/findings.h"
#include "probe/core/handles.h"
#include "probe/core/undefined.h"
#include "probe/core/variables.h"
#include "probe/mpi/buffer_use.h"
#include "trace/allocations.h"

#include <stdlib.h>

enum {
    VALUE_BYTES = sizeof(uint32_t) /* a shorter one could look unset by chance */
};

struct arrival {
    struct rl_watchpoint point;
    uint32_t site; /* of the call that brought it */
};

/* A call that passes the data on has not looked at it. */
static void on_touch(struct rl_watchpoint *point, const struct rl_touch *touch)
{
    const bool reads = !(touch->flags & RL_ACCESS_WRITES);
    if (reads && (touch->flags & RL_ACCESS_BY_CALL))
        return;
    const struct rl_range whole = point->interval.range;
    const uint64_t first = touch->range.start > whole.start ? touch->range.start : whole.start;
    if (reads && rl_looks_unset((struct rl_range){first, first + 1}))
        rl_reportf((struct rl_report){.kind = "unset-read",
                                      .severity = RL_WARNING,
                                      .advice = "",
                                      .site = rl_site_of_touch(touch),
                                      .other_site = ((const struct arrival *)point)->site},
                   "reads what arrives unset");
    rl_remove_watchpoint(point);
    free(point);
}

static bool is_unset(uint64_t value)
{
    return rl_looks_unset((struct rl_range){value, value + VALUE_BYTES});
}

/* Of the values from `start` on that are unset, or with `are_unset` false of those that are set. */
static uint64_t end_of_run(uint64_t start, uint64_t end, bool are_unset)
{
    while (start + VALUE_BYTES <= end && is_unset(start) == are_unset)
        start += VALUE_BYTES;
    return start;
}

static void watch(const struct rl_buffer_use *use, struct rl_range range)
{
    struct arrival *arrival = rl_probe_memory(sizeof *arrival);
    *arrival = (struct arrival){{{.range = range}, RL_WATCHES_ALL, on_touch}, use->held.site};
    rl_add_watchpoint(&arrival->point);
}

/* A message is unset from its start or not at all. In a collective's result, any share may be. */
void rl_watch_unset_arrival(const struct rl_buffer_use *use, uint64_t bytes, bool is_message)
{
    if (use->spans.count == 0 || use->is_for_file || rl_treatment_of(use->op) != RL_MOVES ||
        !rl_is_checked_build())
        return;
    const struct rl_range *ranges = rl_ranges_of(&use->spans);
    if (is_message) {
        const uint64_t start = ranges->start;
        const uint64_t end = ranges->end - start > bytes ? start + bytes : ranges->end;
        if (end - start >= VALUE_BYTES && is_unset(start))
            watch(use, (struct rl_range){start, end});
        return;
    }
    for (size_t i = 0; i < use->spans.count; i++) {
        const uint64_t start = end_of_run(ranges[i].start, ranges[i].end, false);
        const uint64_t end = end_of_run(start, ranges[i].end, true);
        if (start < end)
            return watch(use, (struct rl_range){start, end});
    }
}
