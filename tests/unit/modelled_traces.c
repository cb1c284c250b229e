/* Traces of runs on a modelled machine, whose ranks stand at different times. */
#include "../tui/fixture.h"
#include "../tui/script.h"
#include "diagnose/diagnose.h"
#include "export/export.h"
#include "suite.h"

static void end_span(fixture *run, int rank, uint64_t began, uint64_t ended, bool is_counted)
{
    struct rl_span_record span = {RL_HEAD(RL_REC_SPAN, span), began, ended, is_counted, true};
    fixture_write(run, rank, &span.head);
}

/*
 * It lasts 40 us. Rank 0 runs to 30 us, and is looked at there, before rank 1 has made its first
 * call at the very start.
 */
static fixture *one_rank_far_ahead(void)
{
    fixture *run = fixture_on_machine(2);
    run->time = 20000;
    fixture_call(run, 0, AT_SEND, RL_OP_SEND, 1, 100, 10000);
    fixture_drain(run);
    run->real_time = RL_SECOND;
    fixture_undated_checkpoint(run);
    run->time = 0;
    fixture_call(run, 1, AT_SEND, RL_OP_SEND, 0, 7, 35000);
    run->time = 40000;
    end_span(run, 0, 2000, 30000000, true);
    end_span(run, 1, 1000, 40001000, false);
    run->real_time = 3 * RL_SECOND;
    fixture_end(run);
    return run;
}

static rl_replay *replay_of(const fixture *run)
{
    rl_status status;
    uint64_t offset;
    rl_replay *replay = rl_replay_open(fopen(run->path, "re"), &status, &offset);
    assert_non_null(replay);
    return replay;
}

TEST(a_modelled_trace_has_its_machine_and_keeps_the_two_clocks_apart)
{
    g_autoptr(fixture) run = one_rank_far_ahead();
    g_autoptr(rl_replay) replay = replay_of(run);
    assert_string_equal(replay->model->machine, "toy");
    assert_contains(replay->model->machine_text, "format = 1");
    const struct rl_modelled_time time = rl_model_modelled_time(replay->model);
    assert_true(time.is_known && time.seconds == 40e-6 && !time.is_counted);
    assert_true(rl_model_real_seconds(replay->model) == 3);
    assert_in_range(replay->duration, 40000, 40001);
    g_autoptr(GPtrArray) off = rl_checks_off(replay->model);
    assert_contains(off->pdata[0], "since --machine was given");

    replay->model->processes[1].span = (struct rl_span_record){0};
    assert_false(rl_model_modelled_time(replay->model).is_known);
}

TEST(a_seek_passes_over_snapshots_of_ranks_that_stood_at_different_times)
{
    g_autoptr(fixture) run = one_rank_far_ahead();
    g_autoptr(rl_replay) replay = replay_of(run);
    static const uint32_t calls[][3] = {
        {32000, 0, AT_SEND}, {25000, AT_SEND, AT_SEND}, {0, 0, AT_SEND}, {36000, 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const struct rl_moment *moment = rl_replay_seek(replay, calls[i][0]);
        assert_int_equal(moment->lanes[0].call, calls[i][1]);
        assert_int_equal(moment->lanes[1].call, calls[i][2]);
    }
    g_autoptr(rl_strip) strip = rl_replay_strip(replay, (struct rl_span){0, 40000}, 8);
    assert_true(rl_strip_traffic(strip, (struct rl_filter){RL_ANY, RL_ANY}, 0).bytes == 7);
    assert_true(rl_strip_sum(strip, 1, 1, 6).spent[RL_WAITING] == 5000);
}

TEST(a_run_of_microseconds_plays_for_seconds_and_all_that_shows_it_says_modelled)
{
    g_autoptr(fixture) run = one_rank_far_ahead();
    g_autoptr(screen) shown = screen_of(run->path);
    assert_contains(play(shown, "3 Space wait:2000"), "modelled time on toy");
    assert_int_equal(shown->dash->player.mode, PLAYING);
    assert_in_range(shown->dash->player.time, 4000, 20000);

    void (*const exports[])(rl_replay *, FILE *) = {export_csv, export_perfetto, export_svg};
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++) {
        g_autofree char *text = NULL;
        size_t length;
        FILE *out = open_memstream(&text, &length);
        exports[i](shown->dash->replay, out);
        fclose(out);
        assert_contains(text, "modelled");
        assert_contains(text, "toy");
    }
}
