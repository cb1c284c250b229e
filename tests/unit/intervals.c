/* The watcher's set of ranges against a plain list. */
#include "probe/core/intervals.h"
#include "suite.h"

#include <ranklab/random.h>
#include <stdbool.h>

enum {
    COUNT = 60,
    SPACE = 400
};

static bool holds(const struct rl_interval *interval, uint64_t address)
{
    return interval->range.start <= address && address < interval->range.end;
}

static struct rl_range some_range(rl_random *random)
{
    const uint64_t start = (uint64_t)rl_random_int(random, 1, SPACE);
    return (struct rl_range){start, start + (uint64_t)rl_random_int(random, 1, 30)};
}

TEST(a_set_of_intervals_agrees_with_a_list)
{
    rl_random random = {7};
    struct rl_interval intervals[COUNT], *set = NULL;
    bool is_in[COUNT] = {false};
    for (int step = 0; step < 3000; step++) {
        const int at = rl_random_int(&random, 0, COUNT - 1);
        if (!is_in[at])
            intervals[at].range = some_range(&random);
        (is_in[at] ? rl_interval_remove : rl_interval_insert)(&set, &intervals[at]);
        is_in[at] = !is_in[at];

        const struct rl_range asked = some_range(&random);
        int found[COUNT] = {0};
        struct rl_interval_cursor cursor = {0};
        for (struct rl_interval *next; (next = rl_interval_next(set, asked, &cursor)) != NULL;)
            found[next - intervals]++;
        struct rl_range around = {0, 2 * (uint64_t)SPACE};
        rl_interval_narrow(set, asked.start, &around);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(found[i], is_in[i] && intervals[i].range.start < asked.end &&
                                           asked.start < intervals[i].range.end);
            for (uint64_t address = around.start; is_in[i] && address < around.end; address++)
                assert_int_equal(holds(&intervals[i], address), holds(&intervals[i], asked.start));
        }
        assert_true(around.start <= asked.start && asked.start < around.end);
    }
}
