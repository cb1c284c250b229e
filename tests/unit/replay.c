/* Reading a trace at any time. The random runs are seeded, and checked against what was written. */
#include "../tui/fixture.h"
#include "base/clock.h"
#include "order/pairs.h"
#include "suite.h"

#include <ranklab/random.h>

enum {
    RANKS = 5,
    STEPS = 3000
};

/* What was true just after one step of a random run. */
struct fact {
    uint64_t time;
    bool starts_message;
    uint64_t bytes[RANKS];
    uint32_t call[RANKS];
    guint pending[RANKS];
    uint64_t waited[RANKS];
};

static void act_at_random(fixture *run, rl_random *random, struct fact *fact)
{
    const int rank = rl_random_int(random, 0, RANKS - 1);
    const struct fixture_rank *self = &run->rank[rank];
    const int choice = rl_random_int(random, 0, 2);
    fact->starts_message = false;
    if (self->depth == 0) {
        fixture_enter(run, rank, fact->call[rank] = choice == 0 ? AT_ISEND : AT_UCP_PUT);
    } else if (choice == 0) {
        const uint64_t bytes = (uint64_t)rl_random_int(random, 1, 9999);
        fixture_start(run, rank, RL_OP_SEND, rl_random_int(random, 0, RANKS - 1), bytes, 0);
        fact->bytes[rank] += bytes;
        fact->starts_message = true;
    } else if (choice == 1 && self->pending->len > 0) {
        fixture_finish(run, rank, g_array_index(self->pending, struct rl_op, 0).id);
    } else {
        fixture_leave(run, rank);
        fact->call[rank] = 0;
    }
    fact->pending[rank] = self->pending->len;
}

static GArray *write_random_run(fixture *run, uint64_t seed)
{
    rl_random random = {seed};
    GArray *facts = g_array_new(false, false, sizeof(struct fact));
    struct fact fact = {0};
    for (int step = 0; step < STEPS; step++) {
        run->time += (uint64_t)rl_random_int(&random, 1, 900) * RL_MICROSECOND;
        for (int rank = 0; rank < RANKS; rank++)
            fact.waited[rank] += fact.call[rank] != 0 ? run->time - fact.time : 0;
        fact.time = run->time;
        act_at_random(run, &random, &fact);
        g_array_append_val(facts, fact);
        if (rl_random_int(&random, 0, 20) == 0)
            fixture_drain(run);
        if (step % 250 == 249) {
            fixture_checkpoint(run);
            fixture_drain(run);
        }
    }
    fixture_end(run);
    return facts;
}

static rl_replay *open_bytes(const GString *bytes, rl_status *status)
{
    uint64_t offset;
    return rl_replay_open(fmemopen(bytes->str, bytes->len, "r"), status, &offset);
}

static GString *bytes_of(const fixture *run)
{
    g_autofree char *bytes = NULL;
    size_t length;
    assert_true(g_file_get_contents(run->path, &bytes, &length, NULL));
    return g_string_new_len(bytes, (gssize)length);
}

static rl_replay *open_run(const fixture *run)
{
    rl_status status;
    uint64_t offset;
    rl_replay *replay = rl_replay_open(fopen(run->path, "re"), &status, &offset);
    assert_int_equal(status, RL_OK);
    return replay;
}

static uint64_t bytes_sent(const struct rl_lane *lane)
{
    uint64_t bytes = 0;
    RL_EACH (const struct rl_flow, flow, lane->flows)
        bytes += flow->total.bytes;
    return bytes;
}

static void expect_fact(rl_replay *replay, const struct fact *fact)
{
    const struct rl_moment *moment = rl_replay_seek(replay, fact->time);
    for (int rank = 0; rank < RANKS; rank++) {
        assert_int_equal(bytes_sent(&moment->lanes[rank]), fact->bytes[rank]);
        assert_int_equal(moment->lanes[rank].call, fact->call[rank]);
        assert_int_equal(moment->lanes[rank].pending->len, fact->pending[rank]);
    }
}

TEST(seeking_and_playing_both_give_what_was_true_at_that_time)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        g_autoptr(fixture) run = fixture_new(RANKS);
        g_autoptr(GArray) facts = write_random_run(run, seed);
        g_autoptr(rl_replay) replay = open_run(run);
        assert_int_equal(replay->index.checkpoints->len, STEPS / 250 + 1);
        rl_random random = {seed};
        for (int i = 0; i < 200; i++)
            expect_fact(replay,
                        &g_array_index(facts, struct fact, rl_random_int(&random, 0, STEPS - 1)));
        for (int step = 0; step < STEPS; step += rl_random_int(&random, 1, 9))
            expect_fact(replay, &g_array_index(facts, struct fact, step));
    }
}

TEST(stepping_visits_every_message_in_order_both_ways)
{
    g_autoptr(fixture) run = fixture_new(RANKS);
    g_autoptr(GArray) facts = write_random_run(run, 4);
    g_autoptr(rl_replay) replay = open_run(run);
    for (int direction = RL_BACK; direction <= RL_FORWARD; direction += 2) {
        uint64_t time = direction == RL_FORWARD ? 0 : replay->duration;
        for (int i = 0; i < STEPS; i++) {
            const struct fact *fact =
                &g_array_index(facts, struct fact, direction == RL_FORWARD ? i : STEPS - 1 - i);
            assert_true(!fact->starts_message ||
                        (rl_replay_find_message(replay, &time, direction) && time == fact->time));
        }
        assert_false(rl_replay_find_message(replay, &time, direction));
    }
}

static double waited_in(const rl_strip *strip, int rank)
{
    double waited = 0;
    for (int column = 0; column < strip->columns; column++)
        waited += rl_strip_sum(strip, rank, 1, column).spent[RL_WAITING];
    return waited;
}

TEST(a_strip_holds_the_time_waited_whether_from_the_file_or_the_overview)
{
    g_autoptr(fixture) run = fixture_new(RANKS);
    g_autoptr(GArray) facts = write_random_run(run, 5);
    g_autoptr(rl_replay) replay = open_run(run);
    rl_random random = {5};
    for (int i = 0; i < 60; i++) {
        const int first = rl_random_int(&random, 0, STEPS - 600);
        const struct fact *from = &g_array_index(facts, struct fact, first),
                          *to = from + rl_random_int(&random, 100, 500);
        replay->growing = i % 2; /* a live run prefers the overview */
        g_autoptr(rl_strip) strip =
            rl_replay_strip(replay, (struct rl_span){from->time, to->time}, 40);
        const double slack = replay->growing ? 2.0 * (double)replay->overview->step : 200;
        for (int rank = 0; rank < RANKS; rank++)
            assert_true(ABS(waited_in(strip, rank) -
                            (double)(to->waited[rank] - from->waited[rank])) <= slack);
    }
}

TEST(a_trace_cut_anywhere_replays_up_to_the_cut)
{
    g_autoptr(fixture) run = fixture_new(RANKS);
    g_autoptr(GArray) facts = write_random_run(run, 6);
    g_autoptr(GString) bytes = bytes_of(run);
    const struct fact *last = &g_array_index(facts, struct fact, STEPS - 1);
    rl_random random = {6};
    while (bytes->len > 60000) {
        rl_status status;
        g_autoptr(rl_replay) replay = open_bytes(
            g_string_truncate(bytes, bytes->len - (size_t)rl_random_int(&random, 1, 6000)),
            &status);
        assert_int_equal(status, RL_OK);
        assert_false(replay->ended);
        for (int rank = 0; rank < RANKS; rank++)
            assert_in_range(bytes_sent(&replay->head->lanes[rank]), 1, last->bytes[rank]);
        expect_fact(replay, &g_array_index(facts, struct fact, 200));
    }
}

TEST(a_file_that_grows_in_any_pieces_ends_as_the_whole_one_does)
{
    g_autoptr(fixture) run = fixture_new(RANKS);
    g_autoptr(GArray) facts = write_random_run(run, 7);
    g_autoptr(GString) bytes = bytes_of(run);
    FILE *file = fopen(run->path, "we");
    g_autoptr(rl_replay) replay = NULL;
    rl_random random = {7};
    for (size_t at = 0; at < bytes->len;) {
        const size_t wanted = (size_t)rl_random_int(&random, 200, 3000);
        at += fwrite(bytes->str + at, 1, MIN(wanted, bytes->len - at), file);
        fflush(file);
        replay = replay != NULL ? replay : open_run(run);
        assert_int_equal(rl_replay_refresh(replay), RL_OK);
        rl_replay_seek(replay, replay->duration / 2);
    }
    fclose(file);
    assert_true(replay != NULL && replay->ended);
    for (int step = STEPS - 1; step >= 0; step -= 97)
        expect_fact(replay, &g_array_index(facts, struct fact, step));
}

TEST(dropped_history_is_shown_as_unrecorded_and_totals_stay_exact)
{
    g_autoptr(fixture) run = fixture_new(2);
    for (int lap = 0; lap < 30; lap++) {
        run->drops = lap >= 10 && lap < 20;
        fixture_lap(run, 100);
        if (lap == 19) { /* recording resumes in the middle of a call */
            fixture_enter(run, 0, AT_WAIT);
            run->drops = false;
            fixture_leave(run, 0);
        }
        fixture_drain(run);
        if (lap == 4)
            fixture_checkpoint(run);
    }
    fixture_end(run);
    g_autoptr(rl_replay) replay = open_run(run);
    assert_int_equal(bytes_sent(&replay->head->lanes[0]), 3000);
    g_autoptr(rl_strip) strip = rl_replay_strip(replay, (struct rl_span){0, replay->duration}, 3);
    double bytes = 0;
    for (int column = 0; column < 3; column++) {
        const struct rl_cell cell = rl_strip_sum(strip, 0, 1, column);
        assert_int_equal(rl_cell_activity(&cell), column == 1 ? RL_UNRECORDED : RL_COMPUTING);
        bytes += rl_strip_traffic(strip, (struct rl_filter){RL_ANY, RL_ANY}, column).bytes;
    }
    assert_in_range(bytes + 0.5, 6000, 6000);
}

TEST(the_overview_does_not_grow_with_the_length_of_a_run)
{
    g_autoptr(rl_strip) strip = rl_strip_new(1, 0, 10, 8);
    strip->stretches = true;
    rl_strip_spend(strip, 0, (struct rl_span){0, 50}, RL_WAITING, false);
    rl_strip_spend(strip, 0, (struct rl_span){50, 1000000}, RL_COMPUTING, false);
    assert_int_equal(strip->columns, 8);
    assert_true(strip->step * 8 >= 1000000);
    assert_int_equal(waited_in(strip, 0), 50);
}

TEST(the_other_end_of_a_late_message_is_found_a_slice_at_a_time)
{
    g_autoptr(fixture) run = fixture_new(2);
    const int messages = 10000;
    for (int i = 1; i <= messages; i++) {
        fixture_call(run, 0, i < messages ? AT_SEND : AT_ISEND, RL_OP_SEND, 1, 8, 1);
        fixture_call(run, 1, AT_RECV, RL_OP_RECV, 0, 8, 1);
        fixture_drain(run);
    }
    const struct rl_op last = {.id = run->rank[1].last_id, .kind = RL_OP_RECV};
    fixture_end(run);
    g_autoptr(rl_replay) replay = open_run(run);
    struct rl_pairs *pairs = rl_pairs_new(replay);
    assert_false(rl_pairs_resume(pairs));
    assert_int_equal(rl_other_end_of(pairs, 1, &last).process, RL_PEER_NONE);
    struct rl_other_end other = {RL_PEER_NONE, 0};
    while (rl_pairs_resume(pairs))
        other = rl_other_end_of(pairs, 1, &last);
    assert_int_equal(other.process, 0);
    assert_int_equal(other.site, AT_ISEND);
    rl_pairs_free(pairs);
}
