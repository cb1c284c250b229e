/* The checker on messages and collectives, from records built by hand. */
#include "checked.h"
#include "diagnose/diagnose.h"
#include "suite.h"

enum basic {
    INT,
    DOUBLE,
    FLOAT,
    BYTE
};

static struct rl_signature values(uint64_t count, enum basic basic)
{
    return (struct rl_signature){count * rl_basic_types[basic].size, {1}, {basic}, 1, 0};
}

static void describe(checked_run *run, int rank, uint32_t site, struct rl_signature_record end)
{
    union rl_any_record record = {.signature = end};
    record.head = RL_HEAD(RL_REC_SIGNATURE, end);
    checked_add(run, rank, site, &record);
}

static void send_as(checked_run *run, int from, int to, uint32_t site, enum basic basic,
                    bool is_ready)
{
    describe(
        run, from, site,
        (struct rl_signature_record){.is_ready_send = is_ready, .signature = values(2, basic)});
    checked_start(run, from, site, (struct rl_op){.kind = RL_OP_SEND, .peer = to});
}

static struct rl_op post(checked_run *run, int rank, int from, uint32_t site, enum basic basic)
{
    struct rl_op op =
        checked_start(run, rank, site, (struct rl_op){.kind = RL_OP_RECV, .peer = from});
    describe(run, rank, site,
             (struct rl_signature_record){.receive = op.id, .signature = values(8, basic)});
    return op;
}

/* NULL for no finding. */
static void expect(checked_run *run, const char *message)
{
    g_autoptr(GPtrArray) findings = checked_findings(run);
    assert_int_equal(findings->len, message != NULL);
    if (message != NULL)
        assert_string_equal(((struct rl_finding *)findings->pdata[0])->message, message);
}

TEST(a_message_is_compared_however_many_have_followed_it)
{
    g_autoptr(checked_run) run = checked_run_new(2);
    for (int i = 0; i < 5000; i++)
        send_as(run, 0, 1, 1, i == 0 ? FLOAT : INT, false);
    checked_finish(run, 1, post(run, 1, 0, 2, INT));
    expect(run, "rank 0 sends 2 MPI_FLOAT, but rank 1 receives it as 8 MPI_INT");
}

TEST(a_mismatch_stops_the_run_and_hides_what_follows_from_it)
{
    g_autoptr(checked_run) run = checked_run_new(3);
    checked_finish(run, 0, post(run, 0, 1, 4, INT));
    send_as(run, 2, 1, 1, FLOAT, false);
    checked_finish(run, 1, post(run, 1, 2, 2, INT));
    send_as(run, 1, 0, 3, DOUBLE, false);
    rl_checker_advance(run->checker);
    assert_int_not_equal(rl_run_health_of(run->model), RL_NOT_FAILED);
    run->model->processes[1].exit_code = 1;
    expect(run, "rank 2 sends 2 MPI_FLOAT, but rank 1 receives it as 8 MPI_INT");
}

TEST(receives_are_compared_in_the_order_of_posting_unless_threads_compete)
{
    for (uint16_t thread = 0; thread < 2; thread++) {
        g_autoptr(checked_run) run = checked_run_new(2);
        send_as(run, 0, 1, 1, INT, false);
        send_as(run, 0, 1, 1, FLOAT, false);
        const struct rl_op first = post(run, 1, 0, 2, FLOAT);
        run->thread = thread;
        checked_finish(run, 1, post(run, 1, 0, 3, FLOAT));
        checked_finish(run, 1, first);
        expect(run, thread == 0 ? "rank 0 sends 2 MPI_INT, but rank 1 receives it as 8 MPI_FLOAT"
                                : NULL);
    }
}

TEST(an_unfinished_receive_takes_a_message_unless_it_is_a_wildcard_or_cancelled)
{
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(checked_run) run = checked_run_new(2);
        send_as(run, 0, 1, 1, INT, false);
        send_as(run, 0, 1, 1, FLOAT, false);
        const struct rl_op first = post(run, 1, kind == 1 ? RL_PEER_ANY : 0, 2, INT);
        union rl_any_record doubt = {
            .doubt = {RL_HEAD(RL_REC_DOUBT, doubt.doubt), RL_CHANNEL_WORLD, first.id}};
        if (kind == 2)
            checked_add(run, 1, 0, &doubt);
        checked_finish(run, 1, post(run, 1, 0, 3, DOUBLE));
        expect(run, kind == 0 ? "rank 0 sends 2 MPI_FLOAT, but rank 1 receives it as 8 MPI_DOUBLE"
                              : NULL);
    }
}

TEST(each_matched_probe_is_compared_when_its_data_is_taken)
{
    g_autoptr(checked_run) run = checked_run_new(2);
    struct rl_op probes[2];
    for (int i = 0; i < 2; i++) {
        send_as(run, 0, 1, 1, i == 0 ? INT : FLOAT, false);
        probes[i] = checked_start(run, 1, 2, (struct rl_op){.kind = RL_OP_RECV, .peer = 0});
        checked_finish(run, 1, probes[i]);
    }
    for (int i = 1; i >= 0; i--)
        describe(
            run, 1, 3,
            (struct rl_signature_record){.receive = probes[i].id, .signature = values(2, FLOAT)});
    expect(run, "rank 0 sends 2 MPI_INT, but rank 1 receives it as 2 MPI_FLOAT");
}

TEST(a_ready_send_needs_its_receive_to_precede_it_and_not_just_to_be_early)
{
    for (int is_told = 0; is_told < 2; is_told++) {
        for (int finishes = 0; finishes < 2; finishes++) {
            g_autoptr(checked_run) run = checked_run_new(2);
            const struct rl_op receive = post(run, 1, 0, 2, INT);
            if (is_told)
                checked_message(run, 1, 0);
            send_as(run, 0, 1, 1, INT, true);
            if (finishes)
                checked_finish(run, 1, receive);
            g_autofree char *message =
                g_strdup_printf("this ready send %s before rank 1 has posted a receive for it",
                                finishes ? "can start" : "starts");
            expect(run, is_told ? NULL : message);
        }
    }
}

/* Rank 0 is the root of three. */
static void broadcast(checked_run *run, int rank, uint64_t turn, uint64_t count)
{
    union rl_any_record record = {.share = {RL_HEAD(RL_REC_SHARE, record.share),
                                            rank == 0 ? RL_GIVES : RL_TAKES,
                                            0,
                                            values(count, INT),
                                            {{rank == 0 ? 7 : 1}}}};
    checked_add(run, rank, 0, &record);
    record.collective = (struct rl_collective_record){RL_HEAD(RL_REC_COLLECTIVE, record.collective),
                                                      RL_CHANNEL_WORLD,
                                                      turn,
                                                      0,
                                                      RL_COLLECTIVE_IS_STARTED,
                                                      {{7}}};
    rl_record_set_texts(&record, (const char *const[]){"MPI_Ibcast"}, 1);
    checked_add(run, rank, 1, &record);
}

TEST(a_collective_is_compared_however_far_one_rank_runs_ahead_and_if_one_never_comes)
{
    for (int comers = 2; comers <= 3; comers++) {
        g_autoptr(checked_run) run = checked_run_new(3);
        for (int rank = 0; rank < comers; rank++)
            for (uint64_t turn = 1; turn <= 3000; turn++)
                broadcast(run, rank, turn, rank == 1 && turn == 2 ? 5 : 4);
        expect(run, "in MPI_Ibcast, rank 0 gives 4 MPI_INT, but rank 1 expects 5 MPI_INT from it");
    }
}

TEST(a_signature_cannot_name_an_unknown_type_or_an_empty_run)
{
    union rl_any_record record = {
        .signature = {RL_HEAD(RL_REC_SIGNATURE, record.signature), .signature = values(1, BYTE)}};
    assert_true(rl_record_normalise(&record));
    record.signature.signature.lengths[0] = 0;
    assert_false(rl_record_normalise(&record));
    record.signature.signature = values(1, BYTE);
    record.signature.signature.basics[0] = UINT8_MAX;
    assert_false(rl_record_normalise(&record));
}
