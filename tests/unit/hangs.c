/* What is said of a run that hangs: a deadlock at once, and any other when time is up. */
#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "models.h"
#include "suite.h"

static struct rl_op *block_in(rl_model *model, int rank, const char *call, uint32_t line,
                              enum rl_op_kind kind, int peer)
{
    struct rl_op *op = wait_in(model, rank, kind, peer);
    op->api = RL_API_MPI;
    op->site = model->processes[rank].call = site_at(model, rank, RL_API_MPI, call, line);
    return op;
}

static void finalise(rl_model *model, int rank)
{
    struct rl_op *op = block_in(model, rank, "MPI_Finalize", 99, RL_OP_COLLECTIVE, RL_PEER_NONE);
    op->channel = RL_CHANNEL_LIFETIME;
    op->sequence = 2;
    g_array_index(model->processes[rank].channels, struct rl_channel, 0).collectives = 0;
    for (int member = 0; member < model->ranks; member++) {
        GArray *channels = model->processes[member].channels;
        struct rl_channel lifetime = g_array_index(channels, struct rl_channel, 0);
        lifetime.id = RL_CHANNEL_LIFETIME;
        lifetime.collectives = member == rank ? 2 : 1;
        g_array_append_val(channels, lifetime);
    }
}

static void has_sent(rl_model *model, int rank, int peer, uint64_t channel, uint64_t tag)
{
    const struct rl_envelope sent = {.channel = channel, .tag = tag, .sent = 1, .peer = peer};
    g_array_append_val(model->processes[rank].envelopes, sent);
}

/* The run's one finding, which is of this kind and cites this line first. */
static struct rl_finding *only_finding(const rl_model *model, const char *kind, int line)
{
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    assert_int_equal(findings->len, 1);
    struct rl_finding *finding = g_ptr_array_steal_index(findings, 0);
    assert_string_equal(finding->kind, kind);
    assert_int_equal(finding->severity, RL_ERROR);
    assert_int_equal(g_array_index(finding->places, struct rl_place, 0).line, line);
    return finding;
}

typedef struct rl_finding finding;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(finding, rl_finding_free)

static const char *note_at(const finding *found, int line)
{
    RL_EACH (const struct rl_place, place, found->places)
        if (place->line == line)
            return place->note;
    return NULL;
}

TEST(a_deadlock_over_a_tag_names_both_tags)
{
    g_autoptr(rl_model) model = world_of(2);
    has_sent(model, 0, 1, RL_CHANNEL_WORLD, 5);
    finalise(model, 0);
    block_in(model, 1, "MPI_Recv", 20, RL_OP_RECV, 0)->tag = 7;
    g_autoptr(finding) found = only_finding(model, "deadlock", 20);
    assert_contains(found->advice, "a message with tag 5, but the receive asks for tag 7");
}

TEST(a_deadlock_through_a_collective_names_the_rank_that_is_late)
{
    g_autoptr(rl_model) model = world_of(3);
    for (int rank = 0; rank < 2; rank++)
        block_in(model, rank, "MPI_Barrier", 30, RL_OP_COLLECTIVE, RL_PEER_NONE);
    block_in(model, 2, "MPI_Recv", 20, RL_OP_RECV, 0);
    g_autoptr(finding) found = only_finding(model, "deadlock", 30);
    assert_contains(found->message, "waits for rank 2 to call MPI_Barrier");
}

TEST(a_rank_that_finishes_without_a_collective_is_a_mismatch)
{
    g_autoptr(rl_model) model = world_of(3);
    for (int rank = 0; rank < 2; rank++)
        block_in(model, rank, "MPI_Barrier", 30, RL_OP_COLLECTIVE, RL_PEER_NONE);
    finalise(model, 2);
    g_autoptr(finding) found = only_finding(model, "collective-mismatch", 30);
    assert_string_equal(found->message, "rank 0 calls MPI_Barrier, but rank 2 never does");
}

TEST(different_roots_are_a_mismatch)
{
    g_autoptr(rl_model) model = world_of(2);
    for (int rank = 0; rank < 2; rank++)
        block_in(model, rank, "MPI_Bcast", 30, RL_OP_COLLECTIVE, RL_PEER_NONE)->tag = rank + 1;
    g_autoptr(finding) found = only_finding(model, "collective-mismatch", 30);
    assert_contains(found->message, "different roots");
}

/* Time is up, and nothing has moved for a minute. */
static rl_model *stopped_pair(void)
{
    rl_model *model = world_of(2);
    model->time = model->live_time = 60 * RL_SECOND;
    stop_for_time(model);
    return model;
}

static void polls(rl_model *model, int rank, enum rl_api api)
{
    model->processes[rank].poll_time = model->time;
    model->processes[rank].state.last_site = site_at(model, rank, api, "poll", 90);
}

static void polls_for(rl_model *model, int rank, uint32_t line, struct rl_op op)
{
    polls(model, rank, op.api);
    op.site = site_at(model, rank, op.api, "start", line);
    g_array_append_val(model->processes[rank].pending, op);
}

/* Rank 0 waits for 0x2_ or the like, and rank 1 has sent it 0x35. */
static finding *wrong_tag(enum rl_api api, uint64_t channel, uint64_t ignore)
{
    g_autoptr(rl_model) model = stopped_pair();
    polls_for(model, 0, 20,
              (struct rl_op){.api = api,
                             .kind = RL_OP_RECV,
                             .channel = channel,
                             .peer = RL_PEER_ANY,
                             .tag = 0x20,
                             .ignore = ignore});
    polls(model, 1, api);
    has_sent(model, 1, 0, channel, 0x35);
    return only_finding(model, "no-progress", 20);
}

TEST(tags_that_do_not_meet_are_shown_in_each_librarys_terms)
{
    g_autoptr(finding) ucp = wrong_tag(RL_API_UCP, RL_CHANNEL_UCP_TAG, ~(uint64_t)0xf0);
    assert_contains(ucp->message, "every rank waiting");
    assert_true(g_regex_match_simple("rank 0   tag 0x20, mask 0xf0 +tag 0x35, sent by rank 1",
                                     ucp->detail, 0, 0));
    g_autoptr(finding) ofi = wrong_tag(RL_API_OFI, RL_CHANNEL_OFI_TAG, 0x0f);
    assert_contains(ofi->message, "every rank waiting");
    assert_true(g_regex_match_simple("rank 0   tag 0x20, ignore 0xf +tag 0x35, sent by rank 1",
                                     ofi->detail, 0, 0));
}

TEST(ranks_that_both_send_first_are_told_to_post_the_receive)
{
    g_autoptr(rl_model) model = stopped_pair();
    for (int rank = 0; rank < 2; rank++)
        polls_for(model, rank, 20,
                  (struct rl_op){.api = RL_API_UCP,
                                 .kind = RL_OP_SEND,
                                 .channel = RL_CHANNEL_UCP_TAG,
                                 .peer = 1 - rank});
    g_autoptr(finding) found = only_finding(model, "no-progress", 20);
    assert_contains(found->advice, "Post the receive before");
}

/* Rank 0's operation needs rank 1 to poll, but that is in a barrier of MPI's. */
static finding *target_in_barrier(enum rl_api api, enum rl_op_kind kind)
{
    g_autoptr(rl_model) model = stopped_pair();
    polls_for(model, 0, 20, (struct rl_op){.api = api, .kind = kind, .peer = 1});
    block_in(model, 1, "MPI_Barrier", 30, RL_OP_COLLECTIVE, RL_PEER_NONE);
    return only_finding(model, "no-progress", 30);
}

TEST(a_target_that_waits_in_another_library_is_named_first)
{
    g_autoptr(finding) ucp = target_in_barrier(RL_API_UCP, RL_OP_GET);
    assert_contains(ucp->message, "rank 1 does not call ucp_worker_progress");
    g_autoptr(finding) ofi = target_in_barrier(RL_API_OFI, RL_OP_NONE);
    assert_contains(ofi->message, "rank 1 does not call fi_cq_read");
    assert_string_equal(note_at(ofi, 20), "gets -FI_EAGAIN at every try");
}

TEST(a_hang_behind_a_polling_loop_names_the_messages_and_the_tags_that_differ)
{
    g_autoptr(rl_model) model = stopped_pair();
    polls_for(model, 0, 20,
              (struct rl_op){.api = RL_API_MPI,
                             .kind = RL_OP_SEND,
                             .channel = RL_CHANNEL_WORLD,
                             .peer = 1,
                             .tag = 157});
    has_sent(model, 0, 1, RL_CHANNEL_WORLD, 157);
    polls_for(model, 1, 21,
              (struct rl_op){.api = RL_API_MPI,
                             .kind = RL_OP_RECV,
                             .channel = RL_CHANNEL_WORLD,
                             .peer = 0,
                             .tag = 77});
    g_autoptr(finding) found = only_finding(model, "no-progress", 90);
    assert_contains(found->advice, "with tag 157, but the receive asks for tag 77");
    assert_string_equal(note_at(found, 20), "waits for rank 1 to receive (tag 157)");
}
