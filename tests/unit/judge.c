/* Comparing answers, and counting rounds. */
#include "judge/case.h"
#include "suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool accepts(double wanted, double answer)
{
    rl_case *c = rl_case_new(1, 1, 1);
    rl_want_doubles(c, 0, "x", &wanted, 1);
    *(double *)rl_bundle_add(&c->file->ranks[0].answers, "x", RL_DOUBLE, 1)->data = answer;
    rl_compare_answers(c);
    const bool accepted = c->file->rejection.message == NULL;
    rl_case_free(c);
    return accepted;
}

TEST(rounding_passes_and_nan_does_not)
{
    assert_true(accepts(0.3, 0.1 + 0.2));
    assert_true(accepts(1e12, 1e12 + 0.01));
    assert_false(accepts(0.3, 0.3001));
    assert_false(accepts(0.3, NAN));
    assert_false(accepts(0.3, INFINITY));
}

TEST(a_rank_sees_room_for_its_answer_but_not_the_answer)
{
    rl_case *c = rl_case_new(1, 2, 1);
    rl_give_ints(c, 0, "mine", (const int[]){11}, 1);
    rl_give_ints(c, 1, "theirs", (const int[]){22}, 1);
    rl_want_ints(c, 0, "sum", (const int[]){33}, 1);
    FILE *file = tmpfile();
    assert_int_equal(rl_case_write_inputs(c, 0, file), RL_OK);
    rewind(file);
    struct rl_bundle seen = {0};
    assert_int_equal(rl_bundle_read(&seen, file), RL_OK);
    assert_int_equal(seen.count, 2);
    assert_int_equal(*(const int *)rl_bundle_find(&seen, "mine")->data, 11);
    assert_int_equal(*(const unsigned char *)rl_bundle_find(&seen, "sum")->data, RL_UNSET_BYTE);
    rl_bundle_clear(&seen);
    assert_int_equal(rl_bundle_read(&seen, file), RL_END);
    fclose(file);
    rl_case_free(c);
}

/* Messages as pairs of ranks, in an order in which they could happen. Returns the last round. */
static int rounds_of(int ranks, const char *messages)
{
    rl_case *c = rl_case_new(1, ranks, 1);
    int used[10] = {0}, latest = 0;
    for (int rank = 0; rank < ranks; rank++)
        c->file->ranks[rank].steps = rl_room(c, strlen(messages), sizeof(rl_step));
    for (size_t at = 0; at < strlen(messages); at += 3) {
        const int from = messages[at] - '0', to = messages[at + 1] - '0';
        rl_step *send = &c->file->ranks[from].steps[used[from]++];
        *send = (rl_step){.kind = RL_STEP_SEND, .rank = from, .peer = to};
        c->file->ranks[to].steps[used[to]++] =
            (rl_step){.kind = RL_STEP_RECV_DONE, .rank = to, .peer = from, .send = send};
    }
    for (int rank = 0; rank < ranks; rank++)
        c->file->ranks[rank].steps[used[rank]].kind = RL_STEP_END;
    rl_case_count_rounds(c);
    RL_EACH_STEP(c, step)
    latest = step->round > latest ? step->round : latest;
    rl_case_free(c);
    return latest;
}

TEST(rounds_follow_causality)
{
    assert_int_equal(rounds_of(4, "01 02 13"), 2);
    assert_int_equal(rounds_of(4, "01 02 03"), 3);
    assert_int_equal(rounds_of(4, "32 21 10"), 3);
    assert_int_equal(rounds_of(4, "01 23"), 1);
    assert_int_equal(rounds_of(2, "01 10 01 10"), 4);
    assert_int_equal(rounds_of(8, "01 02 13 04 15 26 37"), 3);
}
