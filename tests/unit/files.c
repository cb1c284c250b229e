/* Races and mismatches on files, from records built by hand. */
#include "model/files.h"
#include "base/clock.h"
#include "checked.h"
#include "diagnose/diagnose.h"
#include "suite.h"

#include <ranklab/random.h>

#define SAMPLE "tests/formats/file-race-1.rltrace"

enum {
    RANKS = 3,
    AT_OPEN = 1,
    AT_ACCESS,
    READS = 0
};

static void place_on(checked_run *run, int rank, const char *host)
{
    union rl_any_record record = {.head = RL_HEAD(RL_REC_PROCESS, record.process)};
    rl_record_set_texts(&record, &host, 1);
    checked_add(run, rank, 0, &record);
}

static checked_run *new_world(void)
{
    checked_run *run = checked_run_new(RANKS);
    for (int rank = 0; rank < RANKS; rank++) {
        place_on(run, rank, "host");
        checked_site(run, rank, AT_OPEN, "MPI_File_open");
    }
    return run;
}

/* `members` has a bit for each rank, and also serves as the opening's id. */
struct opening {
    uint64_t members;
    const char *name;
    const char *path;
    uint64_t inode;
};

static const struct opening together = {7, "out", "/home/out", 0};

static void open_on(checked_run *run, int rank, struct opening opening)
{
    union rl_any_record record;
    record.file_call = (struct rl_file_call_record){RL_HEAD(RL_REC_FILE_CALL, record.file_call),
                                                    opening.members,
                                                    0,
                                                    opening.inode,
                                                    {{opening.members}}};
    rl_record_set_texts(&record, (const char *const[]){"", "", "", "", opening.name, opening.path},
                        RL_FILE_TEXTS);
    checked_add(run, rank, AT_OPEN, &record);
}

static checked_run *world_with_file(void)
{
    checked_run *run = new_world();
    for (int rank = 0; rank < RANKS; rank++)
        open_on(run, rank, together);
    return run;
}

/* With no file in `access`, it is the one that all have opened. */
static void reach(checked_run *run, int rank, struct rl_file_access_record access,
                  struct rl_file_piece piece)
{
    union rl_any_record record = {.file_access = access};
    record.file_access.file = access.file != 0 ? access.file : together.members;
    record.file_access.piece_count = 1;
    record.head = (struct rl_record){.size = sizeof access + sizeof piece + 8,
                                     .kind = RL_REC_FILE_ACCESS,
                                     .text = sizeof access};
    memcpy(record.bytes + sizeof access, &piece, sizeof piece);
    checked_add(run, rank, AT_ACCESS, &record);
}

enum verdict {
    NOTHING,
    WARNING,
    ERROR
};

static enum verdict verdict_of(checked_run *run)
{
    g_autoptr(GPtrArray) findings = checked_findings(run);
    if (findings->len == 0)
        return NOTHING;
    return rl_findings_have_error(findings) ? ERROR : WARNING;
}

#define WRITE(...) ((struct rl_file_access_record){.flags = RL_FILE_WRITES, __VA_ARGS__})
#define READ(...) ((struct rl_file_access_record){.flags = READS, __VA_ARGS__})

enum between {
    NO_MESSAGE,
    FROM_THE_FIRST,
    BY_WAY_OF_A_THIRD,
    TO_THE_FIRST,
    WITH_A_THIRD, /* each has one, but they make no chain */
};

/* Rank 0 makes the first access and rank 1 the second, and they share a byte. */
static enum verdict overlap(struct rl_file_access_record first, enum between between,
                            struct rl_file_access_record second)
{
    g_autoptr(checked_run) run = world_with_file();
    reach(run, 0, first, (struct rl_file_piece){0, 8, 1});
    if (between == FROM_THE_FIRST)
        checked_message(run, 0, 1);
    if (between == TO_THE_FIRST)
        checked_message(run, 1, 0);
    if (between == WITH_A_THIRD)
        checked_message(run, 2, 1);
    if (between == WITH_A_THIRD || between == BY_WAY_OF_A_THIRD)
        checked_message(run, 0, 2);
    if (between == BY_WAY_OF_A_THIRD)
        checked_message(run, 2, 1);
    reach(run, 1, second, (struct rl_file_piece){7, 8, 2});
    return verdict_of(run);
}

TEST(an_overlap_is_an_error_only_if_nothing_orders_it)
{
    assert_int_equal(overlap(WRITE(), NO_MESSAGE, WRITE()), ERROR);
    assert_int_equal(overlap(WRITE(), TO_THE_FIRST, WRITE()), ERROR);
    assert_int_equal(overlap(WRITE(), WITH_A_THIRD, WRITE()), ERROR);
    assert_int_equal(overlap(WRITE(), FROM_THE_FIRST, WRITE()), WARNING);
    assert_int_equal(overlap(WRITE(), BY_WAY_OF_A_THIRD, WRITE()), WARNING);
    /* One collective call, which is non-blocking. */
    assert_int_equal(overlap(WRITE(.turn = 4), FROM_THE_FIRST, WRITE(.turn = 4)), ERROR);
}

TEST(two_syncs_or_atomic_mode_make_an_overlap_legal)
{
    for (uint64_t syncs = 0; syncs < 3; syncs++) {
        const struct rl_file_access_record first = WRITE(.syncs = syncs);
        assert_int_equal(overlap(first, FROM_THE_FIRST, WRITE(.syncs = syncs + 1)), WARNING);
        assert_int_equal(overlap(first, FROM_THE_FIRST, WRITE(.syncs = syncs + 2)), NOTHING);
    }
    const struct rl_file_access_record atomic = {.flags = RL_FILE_WRITES | RL_FILE_ATOMIC};
    assert_int_equal(overlap(atomic, NO_MESSAGE, atomic), NOTHING);
}

TEST(a_read_races_only_with_a_write_that_nothing_orders)
{
    assert_int_equal(overlap(READ(), NO_MESSAGE, READ()), NOTHING);
    assert_int_equal(overlap(READ(), NO_MESSAGE, WRITE()), ERROR);
    assert_int_equal(overlap(WRITE(), BY_WAY_OF_A_THIRD, READ()), NOTHING);
}

TEST(ranks_that_may_meet_unseen_have_no_file_race_and_the_run_says_so)
{
    g_autoptr(checked_run) run = world_with_file();
    checked_site(run, 0, CHECKED_LINES, "MPI_Win_allocate_shared");
    reach(run, 0, WRITE(), (struct rl_file_piece){0, 8, 1});
    reach(run, 1, READ(), (struct rl_file_piece){0, 8, 0});
    assert_int_equal(verdict_of(run), NOTHING);
    assert_non_null(strstr(run->model->checks_stopped, "races on files"));
}

TEST(the_same_bytes_in_the_same_place_do_not_race)
{
    for (uint64_t last = 1; last <= 2; last++) {
        g_autoptr(checked_run) run = world_with_file();
        for (int rank = 0; rank < RANKS; rank++)
            reach(run, rank, WRITE(), (struct rl_file_piece){0, 8, rank == 2 ? last : 1});
        assert_int_equal(verdict_of(run), last == 1 ? NOTHING : ERROR);
    }
}

static enum verdict separately(struct opening first, struct opening second, const char *second_host)
{
    g_autoptr(checked_run) run = new_world();
    place_on(run, 1, second_host);
    open_on(run, 0, first);
    open_on(run, 1, second);
    reach(run, 0, WRITE(.file = first.members), (struct rl_file_piece){0, 8, 1});
    reach(run, 1, WRITE(.file = second.members), (struct rl_file_piece){0, 8, 2});
    return verdict_of(run);
}

TEST(separate_openings_race_only_on_one_path_of_one_host)
{
    const struct opening own = {1, "out", "/home/out", 0}, same = {2, "./out", "/home/out", 0};
    assert_int_equal(separately(own, same, "host"), ERROR);
    assert_int_equal(separately(own, same, "another"), NOTHING);
    assert_int_equal(separately(own, (struct opening){2, "out", "/else/out", 0}, "host"), NOTHING);
    assert_int_equal(separately(own, (struct opening){3, "out", "/home/out", 0}, "host"), NOTHING);
}

TEST(a_files_history_agrees_with_comparing_every_pair)
{
    rl_random random = {5};
    int races = 0;
    for (int round = 0; round < 500; round++) {
        g_autoptr(checked_run) run = world_with_file();
        uint8_t writers[64] = {0}, users[64] = {0}; /* a bit for each rank */
        for (uint64_t i = 0; i < 7; i++) {
            const int rank = rl_random_int(&random, 0, RANKS - 1),
                      start = rl_random_int(&random, 0, 55);
            const int bytes = rl_random_int(&random, 1, 8), writes = rl_random_int(&random, 0, 1);
            reach(run, rank, writes ? WRITE() : READ(),
                  (struct rl_file_piece){(uint64_t)start, (uint64_t)bytes, i});
            for (int at = start; at < start + bytes; at++) {
                writers[at] |= writes << rank;
                users[at] |= 1 << rank;
            }
        }
        bool has_race = false;
        for (int at = 0; at < 64; at++)
            has_race |= writers[at] != 0 && __builtin_popcount(users[at]) > 1;
        assert_int_equal(verdict_of(run), has_race ? ERROR : NOTHING);
        races += has_race;
    }
    assert_in_range(races, 100, 400);
}

static bool opens_another(struct opening other, const char *host)
{
    g_autoptr(checked_run) run = new_world();
    place_on(run, 2, host);
    open_on(run, 2, other);
    open_on(run, 0, (struct opening){7, "out", "/home/out", 9});
    const bool has_failed = rl_run_health_of(run->model) != RL_NOT_FAILED;
    g_autoptr(GPtrArray) findings = rl_diagnose(run->model);
    const struct rl_finding *first = findings->pdata[0];
    assert_int_equal(has_failed, g_str_has_prefix(first->message, "ranks 0 and 2 open different"));
    return has_failed;
}

TEST(names_that_may_lead_to_one_file_are_no_mismatch)
{
    assert_true(opens_another((struct opening){7, "out.2", "/home/out.2", 0}, "host"));
    assert_true(opens_another((struct opening){7, "out.2", "/home/out.2", 9}, "another"));
    assert_false(opens_another((struct opening){7, "./out", "/home/out", 0}, "host"));
    assert_false(opens_another((struct opening){7, "hard-link", "/home/hard-link", 9}, "host"));
    assert_false(opens_another((struct opening){7, "/mnt/out", "/mnt/out", 4}, "another"));
    assert_false(opens_another((struct opening){7, "dangling-link", "", 0}, "host"));
}

TEST(a_hang_inside_an_opening_is_put_down_to_the_file_system)
{
    g_autoptr(checked_run) run = world_with_file();
    run->model->time = run->model->live_time = 60 * RL_SECOND;
    for (int rank = 0; rank < RANKS; rank++)
        run->model->processes[rank].call = AT_OPEN;
    struct rl_finding *finding =
        rl_out_of_time(run->model, &(struct rl_fault){.message = "stopped"});
    assert_non_null(strstr(finding->advice, "a file system that they share"));
    rl_finding_free(finding);
}

TEST(a_turn_that_all_took_alike_is_forgotten)
{
    g_autoptr(checked_run) run = world_with_file();
    assert_int_equal(g_hash_table_size(run->model->files->turns), 0);
    assert_null(rl_file_mismatch(run->model));
}

TEST(an_access_cannot_claim_more_pieces_than_it_holds)
{
    union rl_any_record record = {.file_access = {.piece_count = 1}};
    record.head = (struct rl_record){.size = sizeof record.file_access + 8,
                                     .kind = RL_REC_FILE_ACCESS,
                                     .text = sizeof record.file_access};
    assert_false(rl_record_normalise(&record));
}

TEST(a_stored_trace_with_files_replays_to_its_race_and_traffic)
{
    g_autoptr(rl_model) model = rl_model_new(false);
    FILE *trace = fopen(SAMPLE, "rb");
    assert_non_null(trace);
    assert_int_equal(rl_model_replay(model, trace), RL_OK);
    fclose(trace);
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    assert_int_equal(findings->len, 1);
    assert_string_equal(((struct rl_finding *)findings->pdata[0])->message,
                        "ranks 0 and 1 both write bytes 4 to 15 of \"out.dat\", and nothing orders "
                        "the two");
    g_autoptr(GArray) traffic = rl_model_traffic(model);
    assert_int_equal(traffic->len, 2);
    assert_string_equal(g_array_index(traffic, struct rl_traffic, 1).op, "file_write");
    assert_int_equal(g_array_index(traffic, struct rl_traffic, 1).bytes, 16);
}
