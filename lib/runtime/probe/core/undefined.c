#include "probe/core/undefined.h"

#include "base/bundle.h"
#include "probe/core/findings.h"
#include "probe/core/handles.h"
#include "probe/core/variables.h"
#include "probe/core/watcher.h"
#include "trace/allocations.h"

#include <ranklab/random.h>
#include <stdlib.h>

/* Once it is added, the watcher's lock guards it. */
struct undefined {
    struct rl_watchpoint point;
    struct rl_report why;
    uint64_t remaining;
    struct byte {
        unsigned char value; /* as it was left */
        bool is_defined;
    } bytes[];
};

static unsigned char *byte_at(uint64_t address)
{
    return rl_memory_at(address);
}

static struct rl_range common(struct rl_range a, struct rl_range b)
{
    return (struct rl_range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static struct byte *state_of(struct undefined *undefined, uint64_t address)
{
    return &undefined->bytes[address - undefined->point.interval.range.start];
}

static void define(struct undefined *undefined, struct rl_range part)
{
    for (uint64_t at = part.start; at < part.end; at++) {
        undefined->remaining -= !state_of(undefined, at)->is_defined;
        state_of(undefined, at)->is_defined = true;
    }
    if (undefined->remaining == 0) {
        rl_remove_watchpoint(&undefined->point);
        free(undefined);
    }
}

static bool has_changed(struct undefined *undefined, struct rl_range part)
{
    for (uint64_t at = part.start; at < part.end; at++)
        if (!state_of(undefined, at)->is_defined && state_of(undefined, at)->value != *byte_at(at))
            return true;
    return false;
}

static bool is_use(struct undefined *undefined, struct rl_range part, struct rl_range read)
{
    uint64_t count = 0;
    for (uint64_t at = part.start; at < part.end; at++)
        count += !state_of(undefined, at)->is_defined;
    return read.end - read.start <= RL_WORD_BYTES ? count > 0 : count == read.end - read.start;
}

static void on_touch(struct rl_watchpoint *point, const struct rl_touch *touch)
{
    struct undefined *undefined = (struct undefined *)point;
    const struct rl_range whole = point->interval.range, part = common(whole, touch->range);
    if (touch->flags & RL_ACCESS_WRITES)
        return define(undefined, part);
    if (!is_use(undefined, part, touch->range))
        return;
    /* One byte could be the same by chance, so its whole word is compared. */
    const uint64_t odd = RL_WORD_BYTES - 1;
    const struct rl_range words =
        common(whole, (struct rl_range){part.start & ~odd, (part.end + odd) & ~odd});
    if (has_changed(undefined, words))
        return define(undefined, words);
    struct rl_report report = undefined->why;
    report.site = rl_site_of_touch(touch);
    rl_reportf(report, "%s", report.message);
    define(undefined, whole);
}

/* Neither a claim nor a use, so no other kind of watchpoint takes notice. */
void rl_mark_defined(struct rl_range range)
{
    rl_touch(&(struct rl_touch){.range = range,
                                .flags = RL_ACCESS_BY_CALL | RL_ACCESS_WRITES,
                                .is_only_claim = true,
                                .is_only_use = true});
}

void rl_mark_undefined(struct rl_range range, const struct rl_report *why)
{
    if (range.start >= range.end)
        return;
    rl_mark_defined(range);
    const uint64_t count = range.end - range.start;
    struct undefined *undefined = rl_probe_memory(sizeof *undefined + count * sizeof(struct byte));
    *undefined = (struct undefined){{{.range = range}, RL_WATCHES_ALL, on_touch}, *why, count};
    for (uint64_t i = 0; i < count; i++)
        undefined->bytes[i].value = *byte_at(range.start + i);
    rl_add_watchpoint(&undefined->point);
}

/* The bytes depend on their place, so a copy of them does not pass for them. */
void rl_make_undefined(struct rl_range range, const struct rl_report *why)
{
    for (uint64_t at = range.start; at < range.end; at++)
        *byte_at(at) = (unsigned char)(rl_mix(at, 0) | 0x80);
    rl_mark_undefined(range, why);
}

bool rl_looks_unset(struct rl_range range)
{
    for (uint64_t at = range.start; at < range.end; at++)
        if (*byte_at(at) != RL_UNSET_BYTE &&
            *byte_at(at) != (unsigned char)(RL_UNSET_HEAP_WORD >> at % sizeof(uint32_t) * 8))
            return false;
    return rl_is_checked_build();
}
