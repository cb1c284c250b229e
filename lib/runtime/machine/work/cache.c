#include "machine/work/integer_only.h"

#include "machine/work/cache.h"

enum {
    WAY_BITS = 5,
    L2_STAMP_BITS = 32 - WAY_BITS - 1,
    SWEEP_TICKS = RL_TICKS_PER_CYCLE,        /* for a line that is in L1 */
    PREFETCH_TICKS = 64 * RL_TICKS_PER_CYCLE /* how far a stream may get ahead of its use */
};

/* A line is still in a cache if fewer lines have come in since than that cache holds. */
struct line {
    uint32_t l3_stamp;
    uint32_t l2_stamp : L2_STAMP_BITS;
    uint32_t way : WAY_BITS;
    uint32_t is_dirty : 1;
};

void rl_cache_begin(struct rl_cache *cache)
{
    cache->l2_fills = cache->shape.l2_lines;
    cache->l3_fills = cache->shape.l3_lines;
}

static inline uint64_t *slot_of(const struct rl_cache *cache, enum rl_filter filter, uint64_t line)
{
    const uint32_t hash = (uint32_t)line * RL_FILTER_MULTIPLIER;
    return &cache->tables->filters[filter][hash >> (32 - RL_FILTER_BITS)];
}

static inline struct rl_way *way_of(struct rl_cache *cache, uint64_t number)
{
    const struct line *lines = cache->lines.items;
    return &cache->l1[lines[number].way][number % RL_L1_SETS];
}

static inline bool is_in_l1(struct rl_cache *cache, uint64_t number)
{
    return way_of(cache, number)->number == number;
}

static inline uint64_t number_of(struct rl_cache *cache, struct rl_page *page, uint64_t line)
{
    if (__builtin_expect(page->frame == 0, 0))
        rl_touch_page(page, cache->shape.socket);
    const uint64_t number = rl_line_number(page, line);
    const size_t bytes = (number + RL_LINES_PER_PAGE + 1) * sizeof(struct line);
    if (__builtin_expect(bytes > cache->lines.bytes, 0))
        rl_grow_array(&cache->lines, bytes);
    return number;
}

static inline enum rl_level memory_of(const struct rl_cache *cache, const struct rl_page *page)
{
    return (int)page->socket == cache->shape.socket ? RL_IN_MEMORY : RL_IN_REMOTE_MEMORY;
}

/* Brings a line into L1, and returns where it was. */
static inline enum rl_level fetch(struct rl_cache *cache, const struct rl_page *page,
                                  uint64_t number)
{
    struct line *record = (struct line *)cache->lines.items + number, now = *record;
    const unsigned set = number % RL_L1_SETS, way = cache->oldest[set];
    struct rl_way *victim = &cache->l1[way][set];
    for (unsigned filters = victim->filters; filters != 0; filters &= filters - 1)
        *slot_of(cache, __builtin_ctz(filters), victim->line) = 0;
    *victim = (struct rl_way){.number = number};
    cache->oldest[set] = way + 1 < cache->shape.ways ? way + 1 : 0;
    cache->misses++;
    now.way = way;

    enum rl_level level = RL_IN_L2;
    if ((cache->l2_fills - now.l2_stamp) % (1U << L2_STAMP_BITS) >= cache->shape.l2_lines ||
        now.l3_stamp == 0) {
        now.l2_stamp = ++cache->l2_fills;
        level = RL_IN_L3;
        if (cache->l3_fills - now.l3_stamp >= cache->shape.l3_lines) {
            now.l3_stamp = ++cache->l3_fills;
            now.is_dirty = false;
            level = memory_of(cache, page);
        }
    }
    *record = now;
    return level;
}

/* A changed line goes back to memory once. That is charged at the change, where its cause is. */
static inline int64_t write_back(struct rl_cache *cache, const struct rl_page *page,
                                 uint64_t number)
{
    struct line *record = (struct line *)cache->lines.items + number;
    if (record->is_dirty)
        return 0;
    record->is_dirty = true;
    cache->memory_bytes[page->socket] += RL_LINE_BYTES;
    /* Nothing waits for it, so it takes less from one core than a read does. */
    return cache->shape.costs[memory_of(cache, page)].streamed / 2;
}

/* A prefetcher follows a walk up or down a page. */
static inline bool continues_stream(struct rl_cache *cache, uint64_t number)
{
    const unsigned place = number % RL_LINES_PER_PAGE;
    return (place > 0 && is_in_l1(cache, number - 1)) ||
           (place < RL_LINES_PER_PAGE - 1 && is_in_l1(cache, number + 1)) ||
           (place > 1 && is_in_l1(cache, number - 2));
}

static inline int64_t stream(struct rl_cache *cache, int64_t ticks, int64_t now)
{
    const int64_t earliest = now - PREFETCH_TICKS;
    cache->streams_end = (cache->streams_end > earliest ? cache->streams_end : earliest) + ticks;
    return cache->streams_end > now ? cache->streams_end - now : 0;
}

static inline void admit(struct rl_cache *cache, struct rl_way *way, uint64_t line,
                         enum rl_filter filter)
{
    *slot_of(cache, filter, line) = line;
    if (way != NULL) {
        way->line = line;
        way->filters |= 1U << filter;
    }
}

int64_t rl_cache_access(struct rl_cache *cache, uint64_t line, enum rl_count_event event,
                        int64_t now)
{
    struct rl_page *page = rl_page_of(line);
    const enum rl_filter filter = event == RL_COUNT_WRITE ? RL_WRITE_FILTER : RL_READ_FILTER;
    if (page == NULL) {
        admit(cache, NULL, line, filter);
        return 0;
    }
    const uint64_t number = number_of(cache, page, line);
    int64_t streamed = 0, waited = 0;
    if (!is_in_l1(cache, number)) {
        const bool is_stream = continues_stream(cache, number);
        const enum rl_level level = fetch(cache, page, number);
        const struct rl_miss_cost *cost = &cache->shape.costs[level];
        if (level >= RL_IN_MEMORY)
            cache->memory_bytes[page->socket] += RL_LINE_BYTES;
        if (is_stream)
            streamed = cost->streamed;
        else
            waited = event == RL_COUNT_CHASE ? cost->chased : cost->scattered;
    }
    if (event == RL_COUNT_WRITE)
        streamed += write_back(cache, page, number);
    admit(cache, way_of(cache, number), line, filter);
    return waited + (streamed != 0 ? stream(cache, streamed, now) : 0);
}

void rl_cache_admit(struct rl_cache *cache, uint64_t line, enum rl_filter filter)
{
    const struct rl_page *page = rl_page_of(line);
    admit(cache, page != NULL ? way_of(cache, rl_line_number(page, line)) : NULL, line, filter);
}

int64_t rl_cache_sweep(struct rl_cache *cache, const void *address, size_t bytes,
                       enum rl_sweep sweep)
{
    int64_t ticks = 0;
    const uint64_t last = ((uintptr_t)address + bytes - 1) >> RL_LINE_BITS;
    for (uint64_t line = (uintptr_t)address >> RL_LINE_BITS; bytes > 0 && line <= last; line++) {
        struct rl_page *page = rl_page_of(line);
        if (page == NULL)
            continue;
        const uint64_t number = number_of(cache, page, line);
        if (!is_in_l1(cache, number)) {
            const enum rl_level level = fetch(cache, page, number);
            const bool is_read = level >= RL_IN_MEMORY && sweep != RL_SWEEP_OVERWRITE;
            cache->memory_bytes[page->socket] += is_read ? RL_LINE_BYTES : 0;
            ticks += cache->shape.costs[is_read || level < RL_IN_L3 ? level : RL_IN_L3].streamed -
                     SWEEP_TICKS;
        }
        if (sweep != RL_SWEEP_READ)
            ticks += write_back(cache, page, number);
    }
    /* By the bytes alone, since a library's memory may begin anywhere in a line. */
    return ticks + (int64_t)(bytes / RL_LINE_BYTES) * SWEEP_TICKS;
}
