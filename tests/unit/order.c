/* lib/analysis/order against the closure of a random run's graph, however its records interleave.
 */
#include "runs.h"
#include "suite.h"

enum {
    RUNS = 300
};

struct heard {
    struct rl_timestamp timestamps[RUN_NODES];
    bool is_event[RUN_NODES];
    int send_of[RUN_NODES];
    GArray *races;
};

static void on_event(void *context, const union rl_any_record *record,
                     const struct rl_timestamp *now)
{
    struct heard *heard = context;
    heard->timestamps[record->head.time] = rl_timestamp_copy(now);
    heard->is_event[record->head.time] = true;
}

static void on_message(void *context, const struct rl_message_end *send,
                       const struct rl_message_end *receive)
{
    ((struct heard *)context)->send_of[receive->time] = (int)send->time;
}

static void on_race(void *context, const struct rl_race *race)
{
    g_array_append_vals(((struct heard *)context)->races, race, 1);
}

typedef void checker(const struct random_run *run, const struct heard *heard, uint64_t seed);

/* Nothing is forced, so each record must have had its turn by its causes alone. */
static void check_runs(bool touches_memory, checker *check)
{
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        struct random_run *run = random_run_new(seed, touches_memory);
        g_autofree struct heard *heard = g_new0(struct heard, 1);
        g_autoptr(GArray) races = g_array_new(false, false, sizeof(struct rl_race));
        heard->races = races;
        g_autoptr(rl_order) order = rl_order_new(
            RUN_PROCESSES,
            (struct rl_order_observer){
                .event = on_event, .message = on_message, .race = on_race, .context = heard});
        random_run_feed(run, order, seed);
        for (int process = 0; process < RUN_PROCESSES; process++) {
            const GPtrArray *records = run->records[process];
            assert_true(
                heard->is_event[((struct rl_record *)records->pdata[records->len - 1])->time]);
        }
        check(run, heard, seed);
        for (int node = 0; node < RUN_NODES; node++)
            rl_timestamp_clear(&heard->timestamps[node]);
        random_run_free(run);
    }
}

static void check_order(const struct random_run *run, const struct heard *heard, uint64_t seed)
{
    assert_memory_equal(heard->send_of, run->send_of, sizeof run->send_of);
    for (int a = 1; a <= run->node_count; a++)
        for (int b = 1; heard->is_event[a] && b <= run->node_count; b++)
            if (heard->is_event[b] && rl_precedes(heard->timestamps[a].point,
                                                  &heard->timestamps[b]) != run->reaches[a][b])
                fail_msg("seed %d: nodes %d and %d", (int)seed, a, b);
}

TEST(order_pairs_messages_and_orders_events_as_the_closure_does)
{
    check_runs(false, check_order);
}

TEST(order_passes_through_flags_as_the_closure_does)
{
    check_runs(true, check_order);
}

static bool race(const struct random_run *run, const struct run_access *a,
                 const struct run_access *b)
{
    return a->owner == b->owner && (a->writes || b->writes) && a->range.start < b->range.end &&
           b->range.start < a->range.end && !run->reaches[a->node][b->node] &&
           !run->reaches[b->node][a->node];
}

static const struct run_access *access_at(const struct random_run *run, uint32_t site)
{
    for (guint i = 0; i < run->accesses->len; i++)
        if (g_array_index(run->accesses, struct run_access, i).site == site)
            return &g_array_index(run->accesses, struct run_access, i);
    fail_msg("a flag is taken for a race, at site %u", site);
    return NULL;
}

static bool is_reported_at(const struct random_run *run, const struct heard *heard, int owner,
                           uint64_t byte)
{
    for (guint i = 0; i < heard->races->len; i++) {
        const struct rl_race *found = &g_array_index(heard->races, struct rl_race, i);
        const struct rl_range a = access_at(run, found->first.site)->range;
        const struct rl_range b = access_at(run, found->second.site)->range;
        if (found->owner == owner && MAX(a.start, b.start) <= byte && byte < MIN(a.end, b.end))
            return true;
    }
    return false;
}

static int racing_pairs, ordered_pairs;

/* Of several races on one byte it may report only some, since a later access stands for an earlier.
 */
static void check_races(const struct random_run *run, const struct heard *heard, uint64_t seed)
{
    for (guint i = 0; i < heard->races->len; i++) {
        const struct rl_race *found = &g_array_index(heard->races, struct rl_race, i);
        if (!race(run, access_at(run, found->first.site), access_at(run, found->second.site)))
            fail_msg("seed %d: a false alarm at sites %u and %u", (int)seed, found->first.site,
                     found->second.site);
    }
    const struct run_access *all = (const struct run_access *)(void *)run->accesses->data;
    for (const struct run_access *a = all; a < all + run->accesses->len; a++) {
        for (const struct run_access *b = all; b < a; b++) {
            const uint64_t byte = MAX(a->range.start, b->range.start);
            racing_pairs += race(run, a, b);
            ordered_pairs += a->owner == b->owner && (a->writes || b->writes) &&
                             byte < MIN(a->range.end, b->range.end) && !race(run, a, b);
            if (race(run, a, b) && !is_reported_at(run, heard, a->owner, byte))
                fail_msg("seed %d: sites %u and %u race unseen", (int)seed, a->site, b->site);
        }
    }
}

TEST(order_finds_a_race_on_just_those_bytes_that_have_one)
{
    check_runs(true, check_races);
    assert_true(racing_pairs > RUNS / 2 && ordered_pairs > RUNS / 2);
}
