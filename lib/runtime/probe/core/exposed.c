#include "probe/core/exposed.h"

#include "hooks/hooks.h"
#include "probe/core/batches.h"
#include "probe/core/handles.h"
#include "probe/core/ordering.h"
#include "trace/allocations.h"

#include <sys/mman.h>

enum {
    LINE_BYTES = 64
};

/* The bytes that are in one batch already. Threads may spoil each other's, and so record more. */
struct line {
    uint64_t batch;
    uint64_t bytes[2]; /* a bit for each that is read, and written */
};

/* One is used again but never freed, since another thread may be just about to touch it. */
struct rl_exposure {
    struct rl_watchpoint point;
    struct rl_place_in_memory place;
    struct line *lines;
    size_t line_room;
    struct rl_exposure *next_spare;
};

static struct rl_exposure *spare;

/* So a product of matrices is recorded by its size, and not by its work. */
static bool is_news(const struct rl_exposure *exposure, struct rl_range range, bool writes,
                    uint64_t batch)
{
    const uint64_t index = range.start / LINE_BYTES;
    const uint64_t offset = range.start % LINE_BYTES, bytes = range.end - range.start;
    const uint64_t at = index - exposure->point.interval.range.start / LINE_BYTES;
    if (offset + bytes > LINE_BYTES || bytes == LINE_BYTES || at >= exposure->line_room)
        return true;
    struct line *line = &exposure->lines[at];
    if (line->batch != batch)
        *line = (struct line){.batch = batch};
    const uint64_t mask = ((UINT64_C(1) << bytes) - 1) << offset;
    const bool is_known = (line->bytes[writes] & mask) == mask;
    line->bytes[writes] |= mask;
    return !is_known;
}

static void on_touch(struct rl_watchpoint *point, const struct rl_touch *touch)
{
    const struct rl_exposure *exposure = (const struct rl_exposure *)point;
    const struct rl_range whole = point->interval.range;
    struct rl_touch part = *touch;
    if (part.range.start < whole.start)
        part.range.start = whole.start;
    if (part.range.end > whole.end)
        part.range.end = whole.end;
    if (touch->is_only_claim || part.range.start >= part.range.end)
        return;
    struct rl_batch *batch = rl_open_batch();
    const bool news =
        is_news(exposure, part.range, touch->flags & RL_ACCESS_WRITES, rl_batch_number(batch));
    rl_add_to_batch(batch, &part, &exposure->place, news);
    rl_close_batch(batch);
}

static struct rl_exposure *watch(struct rl_range range, struct rl_place_in_memory place)
{
    rl_lock_ordering();
    struct rl_exposure *exposure = spare != NULL ? spare : rl_probe_memory(sizeof *exposure);
    spare = exposure->next_spare;
    rl_follow_publications(place.owner);
    rl_unlock_ordering();
    const size_t lines = (range.end - range.start) / LINE_BYTES + 2;
    if (lines > exposure->line_room) {
        void *memory = mmap(NULL, lines * sizeof(struct line), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory != MAP_FAILED) {
            munmap(exposure->lines, exposure->line_room * sizeof(struct line));
            exposure->lines = memory;
            exposure->line_room = lines;
        }
    }
    exposure->point = (struct rl_watchpoint){{.range = range}, RL_RECORDS_ALL, on_touch};
    exposure->place = place;
    rl_add_watchpoint(&exposure->point);
    return exposure;
}

static void note(enum rl_ordering_kind kind, struct rl_range range)
{
    rl_note_ordering(0, (struct rl_ordering){.kind = kind,
                                             .peer = RL_PEER_NONE,
                                             .value = range.start,
                                             .bytes = range.end - range.start});
}

static struct rl_exposure *expose(struct rl_range range, struct rl_place_in_memory place,
                                  bool is_watched)
{
    if (!rl_strict() || range.start >= range.end)
        return NULL;
    rl_is_one_sided = true;
    const bool has_hooks = is_watched && RL_COMPILER_HAS_HOOKS && rl_is_checked_build();
    if (place.owner == rl_own_block->setup.rank)
        note(has_hooks ? RL_EXPOSES : RL_EXPOSES_UNWATCHED, range);
    return watch(range, place);
}

struct rl_exposure *rl_expose(struct rl_range range, bool is_watched)
{
    return expose(range, (struct rl_place_in_memory){.owner = rl_own_block->setup.rank},
                  is_watched);
}

struct rl_exposure *rl_expose_shared(struct rl_range range, int owner, uint64_t address)
{
    return expose(range, (struct rl_place_in_memory){owner, address - range.start, true}, true);
}

void rl_end_exposure(struct rl_exposure *exposure)
{
    if (exposure == NULL)
        return;
    rl_remove_watchpoint(&exposure->point);
    if (exposure->place.owner == rl_own_block->setup.rank)
        note(RL_WITHDRAWS, exposure->point.interval.range);
    rl_lock_ordering();
    exposure->next_spare = spare;
    spare = exposure;
    rl_unlock_ordering();
}
