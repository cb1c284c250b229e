#include "suite.h"

#include "machine/work/cache.h"

#include <glib.h>

#define MEBIBYTE (UINT64_C(1) << 20)

enum {
    LINES = 1 << 16
};

static const struct rl_sim_plan plan = {
    .machine = {.nodes = 1,
                .cores = 8,
                .sockets = 2,
                .processor = {1e9, 1e9, 32 << 10, 256 << 10, 4 << 20},
                .memory = {100 * RL_SIM_NANOSECOND, 200 * RL_SIM_NANOSECOND, 0, 40e9, 8e9, 20e9}},
    .ranks = 6,
    .processes = 6,
    .cores_per_rank = 1};

static struct rl_cache *new_cache(int core)
{
    struct rl_cache *cache = g_new0(struct rl_cache, 1);
    cache->shape = rl_cache_shape_of(&plan, core, 1, core);
    cache->tables = g_new0(struct rl_counting_tables, 1);
    rl_cache_begin(cache);
    return cache;
}

static void free_cache(struct rl_cache *cache)
{
    rl_cache_end(cache);
    g_free(cache->tables);
    g_free(cache);
}

/* The model never reads the memory, so any address will do. Returns the first line. */
static uint64_t follow(uint64_t mebibyte)
{
    const uintptr_t start = (UINT64_C(1) << 40) + mebibyte * MEBIBYTE;
    rl_follow_pages((void *)start, LINES * RL_LINE_BYTES, false); // NOLINT(*int-to-ptr)
    return start >> RL_LINE_BITS;
}

/* As counted code does it: only what the filter lacks reaches the model. */
static int64_t touch(struct rl_cache *cache, uint64_t line, enum rl_count_event event, int64_t now)
{
    const uint32_t slot = (uint32_t)line * RL_FILTER_MULTIPLIER >> (32 - RL_FILTER_BITS);
    if (cache->tables->filters[rl_filter_for(event)][slot] == line)
        return 0;
    return rl_cache_access(cache, line, event, now);
}

static int64_t walk(struct rl_cache *cache, uint64_t first, int count, int step,
                    enum rl_count_event event)
{
    int64_t now = cache->streams_end;
    const int64_t start = now;
    for (int i = 0; i < count; i++)
        now += touch(cache, first + (uint64_t)i * step, event, now);
    return (now - start) / RL_TICKS_PER_CYCLE;
}

TEST(a_stream_goes_at_the_cores_bandwidth_and_a_chase_at_the_latency)
{
    struct rl_cache *cache = new_cache(0);
    assert_in_range(walk(cache, follow(0), LINES, 1, RL_COUNT_READ), 8 * LINES, 8.2 * LINES);
    assert_int_equal(cache->memory_bytes[0], LINES * RL_LINE_BYTES);
    assert_in_range(walk(cache, follow(8), 1000, 65, RL_COUNT_CHASE), 100 * 1000, 103 * 1000);
    free_cache(cache);
}

TEST(what_fits_a_cache_is_fetched_once_and_written_back_once)
{
    struct rl_cache *cache = new_cache(0);
    const uint64_t first = follow(16);
    walk(cache, first, 512, 1, RL_COUNT_WRITE);
    assert_int_equal(walk(cache, first, 512, 1, RL_COUNT_WRITE), 0);
    for (int round = 0; round < 3; round++)
        walk(cache, first, 8192, 1, RL_COUNT_WRITE);
    assert_int_equal(cache->memory_bytes[0], 2 * 8192 * RL_LINE_BYTES);
    free_cache(cache);
}

TEST(a_stride_of_a_page_overflows_one_set)
{
    struct rl_cache *cache = new_cache(0);
    const uint64_t first = follow(24);
    for (int round = 0; round < 10; round++)
        walk(cache, first, 8, RL_LINES_PER_PAGE, RL_COUNT_READ);
    assert_int_equal(cache->misses, 8);
    for (int round = 0; round < 10; round++)
        walk(cache, first + 32, 9, RL_LINES_PER_PAGE, RL_COUNT_READ);
    assert_int_equal(cache->misses, 8 + 90);
    free_cache(cache);
}

TEST(a_page_lies_on_the_socket_that_first_touched_it)
{
    struct rl_cache *near = new_cache(0), *far = new_cache(5);
    const uint64_t first = follow(32);
    const int64_t local = walk(near, first, LINES, 1, RL_COUNT_READ);
    assert_in_range(walk(far, first, LINES, 1, RL_COUNT_READ), 1.9 * local, 2.1 * local);
    assert_int_equal(far->memory_bytes[0], LINES * RL_LINE_BYTES);
    assert_int_equal(far->memory_bytes[1], 0);
    /* Four ranks share the first socket's L3, and two the second's. */
    assert_int_equal(far->shape.l3_lines - near->shape.l3_lines, MEBIBYTE / RL_LINE_BYTES);
    free_cache(near);
    free_cache(far);
}

TEST(a_librarys_memory_always_hits)
{
    struct rl_cache *cache = new_cache(0);
    assert_int_equal(walk(cache, UINT64_C(1) << 36, LINES, 3, RL_COUNT_WRITE), 0);
    assert_int_equal(cache->misses, 0);
    free_cache(cache);
}

static int64_t wander(uint64_t first, uint64_t second, bool has_filters)
{
    struct rl_cache *cache = new_cache(0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int64_t now = 0;
    for (int i = 0; i < 20000; i++) {
        const uint64_t line = (i % 2 ? first : second) + g_rand_int_range(random, 0, 32 << i % 11);
        const enum rl_count_event event =
            g_rand_int_range(random, RL_COUNT_READ, RL_COUNT_CHASE + 1);
        for (int step = 0, steps = g_rand_int_range(random, 1, 20); step < steps; step++)
            now += 40 + (has_filters ? touch : rl_cache_access)(cache, line + step, event, now);
    }
    free_cache(cache);
    return now;
}

TEST(neither_the_addresses_nor_the_filters_change_the_time)
{
    const int64_t expected = wander(follow(100), follow(110), false);
    assert_true(expected > 20000 * 10 * 40 * 2);
    assert_int_equal(wander(follow(120), follow(130), true), expected);
    assert_int_equal(wander(follow(9973), follow(141), true), expected);
}
