/* The other senders of a wildcard, and the search through them against brute force. */
#include "checked.h"
#include "diagnose/outputs.h"
#include "order/search.h"
#include "suite.h"
#include "trace/choices.h"

#include <ranklab/random.h>

static struct rl_op post(checked_run *run, uint32_t site, int from, uint64_t tag)
{
    return checked_start(run, 0, site,
                         (struct rl_op){.kind = RL_OP_RECV, .peer = from, .tag = tag});
}

static void take(checked_run *run, struct rl_op receive, int from)
{
    receive.peer = from;
    checked_finish(run, 0, receive);
}

static void send_from(checked_run *run, int from, uint64_t tag)
{
    checked_start(run, from, 9, (struct rl_op){.kind = RL_OP_SEND, .peer = 0, .tag = tag});
}

/* A bit for each sender of the site's record, or 0 if it has none. */
static uint64_t senders_at(const checked_run *run, uint32_t site)
{
    RL_EACH (const struct rl_wildcard_record, wildcard, run->model->wildcards)
        if (wildcard->head.site == site)
            return wildcard->senders.words[0];
    return 0;
}

TEST(a_rival_fits_and_is_not_sent_after_the_match_though_it_may_never_be_received)
{
    g_autoptr(checked_run) run = checked_run_new(5);
    send_from(run, 1, 0);
    take(run, post(run, 1, RL_PEER_ANY, 0), 1);
    send_from(run, 2, 0);
    send_from(run, 3, 7);
    checked_message(run, 0, 4);
    send_from(run, 4, 0);
    g_ptr_array_unref(checked_findings(run));
    assert_int_equal(senders_at(run, 1), 1 << 1 | 1 << 2);
}

TEST(a_message_that_an_earlier_receive_takes_is_no_rival_however_late_that_is_completed)
{
    g_autoptr(checked_run) run = checked_run_new(3);
    send_from(run, 1, 0);
    send_from(run, 2, 0);
    const struct rl_op earlier = post(run, 1, 2, 0);
    take(run, post(run, 2, RL_PEER_ANY, 0), 1);
    take(run, earlier, 2);
    g_autoptr(GPtrArray) findings = checked_findings(run);
    assert_int_equal(findings->len + run->model->wildcards->len, 0);
}

TEST(a_wildcard_has_matched_by_the_time_that_a_later_receive_gets_a_message_that_fits_it)
{
    g_autoptr(checked_run) run = checked_run_new(4);
    send_from(run, 1, 0);
    send_from(run, 2, 0);
    const struct rl_op wildcard = post(run, 1, RL_PEER_ANY, 0);
    take(run, post(run, 2, 2, 0), 2);
    checked_message(run, 0, 3);
    send_from(run, 3, 0);
    take(run, wildcard, 1);
    take(run, post(run, 3, 3, 0), 3);
    g_autoptr(GPtrArray) findings = checked_findings(run);
    assert_int_equal(findings->len, 0);
    assert_int_equal(senders_at(run, 1), 1 << 1 | 1 << 2);
}

/* Random programs, whose sends are buffered, and may go wherever the latest sender decides. */
enum {
    RANKS = 4,
    STEPS = 5,
    ANY_TAG = 2,
    PROGRAMS = 400
};

struct step {
    enum rl_op_kind kind;
    int peer;
    int tag;
    bool swerves;
};

struct world {
    struct step steps[RANKS][STEPS];
    int next[RANKS];
    int latest[RANKS];
    int tags[RANKS][RANKS][STEPS]; /* by receiver and sender; -1 once it is taken */
    int sent[RANKS][RANKS];
    char choices[RANKS][STEPS + 1];
    rl_search *search; /* gets the records; may be NULL */
    uint64_t last_id;
};

static struct world random_world(uint64_t seed)
{
    struct world world = {0};
    for (int i = 0; i < RANKS * STEPS; i++) {
        const uint64_t draw = rl_mix(seed, (uint64_t)i);
        const int rank = i / STEPS;
        const bool sends = draw % 8 < (rank < 2 ? 3 : 6);
        struct step step = {RL_OP_SEND, (int)(draw >> 8) & 1, (draw >> 16) % 4 == 0,
                            (draw >> 24) % 2};
        if (!sends)
            step = (struct step){(draw >> 8) % 8 == 0 ? RL_OP_PROBE : RL_OP_RECV,
                                 (draw >> 16) % 6 == 0 ? (int)(draw >> 24) & 3 : RL_PEER_ANY,
                                 (draw >> 32) % 2 * ANY_TAG, false};
        world.steps[rank][i % STEPS] = step;
    }
    return world;
}

static void record(const struct world *world, int rank, uint16_t kind, struct rl_op op)
{
    union rl_any_record any;
    any.op = (struct rl_op_record){RL_HEAD(kind, any.op), op};
    any.head.process = (uint32_t)rank;
    any.op.op.api = RL_API_MPI;
    any.op.op.channel = RL_CHANNEL_WORLD;
    if (world->search != NULL)
        rl_search_add(world->search, &any);
}

static bool send_step(struct world *world, int rank, const struct step *step)
{
    const int to = (step->peer + step->swerves * world->latest[rank]) % RANKS;
    world->tags[to][rank][world->sent[to][rank]++] = step->tag;
    record(world, rank, RL_REC_START,
           (struct rl_op){++world->last_id, .tag = (uint64_t)step->tag, .peer = to,
                          .kind = RL_OP_SEND});
    world->next[rank]++;
    return true;
}

/* Has `rank` take its next step, with `from` as any sender. False if it cannot. */
static bool advance(struct world *world, int rank, int from)
{
    if (world->next[rank] == STEPS)
        return false;
    const struct step *step = &world->steps[rank][world->next[rank]];
    if (step->kind == RL_OP_SEND)
        return send_step(world, rank, step);
    int *tag = world->tags[rank][from];
    const int *end = tag + world->sent[rank][from];
    while (tag < end && (*tag < 0 || (step->tag != ANY_TAG && *tag != step->tag)))
        tag++;
    if (tag == end || (step->peer != RL_PEER_ANY && step->peer != from))
        return false;
    struct rl_op op = {++world->last_id, .peer = step->peer, .kind = step->kind,
                       .flags = step->tag == ANY_TAG ? RL_OP_ANY_TAG : 0};
    if (step->peer == RL_PEER_ANY) {
        op.sequence = strlen(world->choices[rank]) + 1;
        world->choices[rank][op.sequence - 1] = (char)('0' + from);
    }
    record(world, rank, RL_REC_START, op);
    op.peer = world->latest[rank] = from;
    op.tag = (uint64_t)*tag;
    record(world, rank, RL_REC_FINISH, op);
    if (step->kind == RL_OP_RECV)
        *tag = -1;
    world->next[rank]++;
    return true;
}

static char *name_of(const struct world *world)
{
    return g_strjoin("/", world->choices[0], world->choices[1], world->choices[2],
                     world->choices[3], NULL);
}

static void enumerate(const struct world *world, GHashTable *seen, GHashTable *orders)
{
    const int *next = world->next;
    g_autofree char *name = name_of(world);
    if (!g_hash_table_add(seen,
                          g_strdup_printf("%s %d%d%d%d", name, next[0], next[1], next[2], next[3])))
        return;
    bool has_ended = true;
    for (int move = 0; move < RANKS * RANKS; move++) {
        struct world after = *world;
        if (!advance(&after, move / RANKS, move % RANKS))
            continue;
        has_ended = false;
        enumerate(&after, seen, orders);
    }
    if (has_ended)
        g_hash_table_add(orders, g_steal_pointer(&name));
}

static bool plan_allows(const struct world *world, const char *plan, int rank, int from)
{
    if (world->next[rank] == STEPS || world->steps[rank][world->next[rank]].peer != RL_PEER_ANY)
        return true;
    const char *list = rl_choices_of(plan, rank);
    int choice = rl_next_choice(&list);
    for (size_t i = strlen(world->choices[rank]); i > 0; i--)
        choice = rl_next_choice(&list);
    return choice == RL_FREE_CHOICE || choice == from;
}

static char *run_by_plan(struct world world, rl_search *search, const char *plan, uint64_t seed)
{
    world.search = search;
    rl_search_begin_run(search, plan);
    for (int vain = 0; vain < RANKS * RANKS; vain++) {
        const int move = (int)((seed + (uint64_t)vain) % RANKS * RANKS +
                               (seed / RANKS + (uint64_t)vain / RANKS) % RANKS);
        if (plan_allows(&world, plan, move / RANKS, move % RANKS) &&
            advance(&world, move / RANKS, move % RANKS)) {
            seed = rl_mix(seed, 1) >> 1;
            vain = -1;
        }
    }
    g_free(rl_search_end_run(search));
    return name_of(&world);
}

TEST(the_search_runs_each_order_of_a_random_program_once_and_never_overstates_those_left)
{
    guint total = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        const struct world world = random_world(seed);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) orders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        enumerate(&world, seen, orders);
        total += g_hash_table_size(orders);
        g_autoptr(rl_search) search = rl_search_new(RANKS);
        for (char *plan = g_strdup(""); plan != NULL; plan = rl_search_next(search)) {
            g_autofree char *order = run_by_plan(world, search, plan, seed);
            g_free(plan);
            assert_true(rl_search_followed_plan(search));
            assert_true(g_hash_table_remove(orders, order));
            rl_search_keep_run(search);
            assert_in_range(rl_search_left(search), 0, g_hash_table_size(orders));
        }
        assert_int_equal(g_hash_table_size(orders), 0);
    }
    assert_true(total > 10 * PROGRAMS);
}

static unsigned differing_line(const char *first, const char *again, const char *other)
{
    g_autoptr(GString) firsts = g_string_new(first), agains = g_string_new(again),
                       others = g_string_new(other);
    struct rl_output_difference difference = {0};
    rl_outputs_differ(firsts, agains, others, &difference);
    g_free(difference.first);
    g_free(difference.other);
    return difference.line;
}

TEST(outputs_differ_in_what_a_repeated_run_keeps_the_same)
{
    const char *first = "start\nsum 6 in 0.11 s\n", *again = "start\nsum 6 in 0.13 s\n";
    assert_int_equal(differing_line(first, again, "start\nsum 6 in 0.25 s\n"), 0);
    assert_int_equal(differing_line(first, again, "start\nsum 7 in 0.11 s\n"), 2);
    assert_int_equal(differing_line(first, again, "start\n"), 2);
    assert_int_equal(differing_line(first, again, "start\nsum 6 in 0.11 s\nmore"), 3);
}
