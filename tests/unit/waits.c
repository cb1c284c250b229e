/* The deadlock analysis, on states built by hand. */
#include "diagnose/waits.h"
#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "models.h"
#include "suite.h"

#include <ranklab/random.h>

static int stuck_in(const struct rl_model *model)
{
    struct rl_obstacle obstacles[RL_MAX_RANKS];
    return rl_find_stuck(model, obstacles);
}

TEST(a_matched_pair_is_never_stuck_however_slow)
{
    g_autoptr(rl_model) model = world_of(2);
    wait_in(model, 0, RL_OP_SEND, 1);
    struct rl_op *receive = wait_in(model, 1, RL_OP_RECV, 0);
    model->processes[0].still_for = model->processes[1].still_for = 1000 * RL_SECOND;
    assert_int_equal(stuck_in(model), 0);
    receive->tag = 1;
    assert_int_equal(stuck_in(model), 2);
}

TEST(any_doubt_about_one_rank_frees_the_cycle)
{
    g_autoptr(rl_model) model = world_of(2);
    struct rl_op *op = wait_in(model, 0, RL_OP_RECV, 1);
    wait_in(model, 1, RL_OP_RECV, 0);
    struct rl_process *process = &model->processes[0];
    assert_int_equal(stuck_in(model), 2);

    static const uint32_t doubts[] = {RL_STATE_UNMODELLED, RL_STATE_ENVELOPES_FULL};
    for (size_t i = 0; i < G_N_ELEMENTS(doubts); i++) {
        process->state.flags = doubts[i];
        assert_int_equal(stuck_in(model), 0);
    }
    process->state.flags = 0;
    op->flags |= RL_OP_OPAQUE;
    assert_int_equal(stuck_in(model), 0);
    op->flags = RL_OP_AWAITED;
    process->still_for = 0;
    assert_int_equal(stuck_in(model), 0);
}

TEST(a_send_that_may_be_buffered_is_given_time)
{
    g_autoptr(rl_model) model = world_of(2);
    wait_in(model, 0, RL_OP_SEND, 1)->flags |= RL_OP_MAY_BUFFER;
    wait_in(model, 1, RL_OP_SEND, 0);
    assert_int_equal(stuck_in(model), 0);
    model->processes[0].still_for = RL_SECOND;
    assert_int_equal(stuck_in(model), 2);
}

TEST(waiting_for_any_needs_only_one_hope)
{
    g_autoptr(rl_model) model = world_of(3);
    wait_in(model, 0, RL_OP_RECV, 1);
    wait_in(model, 0, RL_OP_RECV, 2);
    wait_in(model, 1, RL_OP_RECV, 0);
    assert_int_equal(stuck_in(model), 2);
    model->processes[0].wait = RL_WAIT_ANY;
    assert_int_equal(stuck_in(model), 0);
}

TEST(a_wildcard_hopes_while_any_rank_runs)
{
    g_autoptr(rl_model) model = world_of(3);
    wait_in(model, 0, RL_OP_RECV, RL_PEER_ANY);
    wait_in(model, 1, RL_OP_RECV, 0);
    assert_int_equal(stuck_in(model), 0);
    wait_in(model, 2, RL_OP_COLLECTIVE, RL_PEER_NONE);
    assert_int_equal(stuck_in(model), 3);
}

/* With plain receives and nothing in flight, a rank is stuck just if its chain meets no runner. */
TEST(random_chains_of_receives_agree_with_following_them)
{
    enum {
        RANKS = 12,
        RUNS = -1
    };
    rl_random random = {3};
    for (int round = 0; round < 2000; round++) {
        g_autoptr(rl_model) model = world_of(RANKS);
        int awaits[RANKS], expected = 0;
        for (int rank = 0; rank < RANKS; rank++)
            if ((awaits[rank] = rl_random_int(&random, RUNS, RANKS - 1)) != RUNS)
                wait_in(model, rank, RL_OP_RECV, awaits[rank]);
        for (int rank = 0; rank < RANKS; rank++) {
            int at = rank;
            for (int step = 0; step <= RANKS && at != RUNS; step++)
                at = awaits[at];
            expected += at != RUNS;
        }
        assert_int_equal(stuck_in(model), expected);
    }
}

TEST(a_run_that_was_cut_short_has_not_passed)
{
    g_autoptr(rl_model) model = world_of(2);
    model->processes[0].exited = true;
    g_autoptr(GPtrArray) cut = rl_diagnose(model);
    assert_true(rl_findings_have_error(cut));
    model->processes[1].exited = true;
    g_autoptr(GPtrArray) whole = rl_diagnose(model);
    assert_int_equal(whole->len, 0);
}

static void sample_polls(struct rl_model *model, uint64_t seconds, uint64_t polls)
{
    union rl_any_record record = {
        .state = {.head = RL_HEAD(RL_REC_STATE, record.state), .state = {.polls = polls}}};
    record.head.time = seconds * RL_SECOND;
    rl_model_apply(model, &record);
    const struct rl_op receive = {
        .id = 1, .api = RL_API_UCP, .kind = RL_OP_RECV, .peer = RL_PEER_ANY};
    g_array_append_val(model->processes[0].pending, receive);
}

static bool is_accused_of_not_polling(uint64_t last_poll, uint64_t stop, uint64_t last_sample)
{
    g_autoptr(rl_model) model = world_of(1);
    sample_polls(model, last_poll, 1);
    sample_polls(model, stop, 1);
    stop_for_time(model);
    sample_polls(model, last_sample, 1);
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    return strstr(((const struct rl_finding *)findings->pdata[0])->message, "does not call") !=
           NULL;
}

TEST(a_rank_that_polled_until_the_stop_is_not_accused_however_long_stopping_takes)
{
    assert_false(is_accused_of_not_polling(5, 5, 9));
    assert_true(is_accused_of_not_polling(1, 5, 9));
}
