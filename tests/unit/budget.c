/* What ranks are charged against a stage's processor time, on samples built by hand. */
#include "run/budget.h"
#include "base/clock.h"
#include "suite.h"

enum {
    RANKS = 3,
    MPI_CALL = 1,
    CUDA_CALL = 2
};

/* What a rank does for one second. */
enum doing {
    COMPUTES,
    SLEEPS,
    BLOCKS,
    POLLS,
    SENDS_AND_POLLS,
    RUNS_KERNEL,
    IS_STOPPED_IN_CALL,
    GETS_NO_TURN,
};

struct bench {
    rl_model *model;
    struct rl_budget budget;
    struct rl_cpu_use uses[RANKS];
    double share; /* of a core, for a rank that runs */
};

static struct bench *set_up(void)
{
    static struct bench bench;
    g_clear_pointer(&bench.model, rl_model_free);
    bench = (struct bench){.model = rl_model_new(false), .share = 1};
    union rl_any_record record = {.run = {RL_HEAD(RL_REC_RUN, record.run), RANKS, 0, 0}};
    rl_model_apply(bench.model, &record);
    const struct rl_site sites[] = {
        {0},
        [MPI_CALL] = {"MPI_Recv", "", "", "", 0, RL_API_MPI, NULL},
        [CUDA_CALL] = {"cudaDeviceSynchronize", "", "", "", 0, RL_API_CUDA, NULL}};
    for (int rank = 0; rank < RANKS; rank++)
        g_array_append_vals(bench.model->processes[rank].sites, sites, G_N_ELEMENTS(sites));
    return &bench;
}

static void act(struct rl_process *process, struct rl_cpu_use *use, enum doing doing, double share)
{
    process->call = 0;
    use->readiness = RL_RUNNABLE;
    if (doing == BLOCKS || doing == IS_STOPPED_IN_CALL)
        process->call = MPI_CALL;
    if (doing == RUNS_KERNEL)
        process->call = CUDA_CALL;
    process->state.polls += doing == POLLS || doing == SENDS_AND_POLLS;
    process->state.progress += doing == SENDS_AND_POLLS;
    if (doing == SLEEPS)
        use->readiness = RL_ASLEEP;
    else if (doing == IS_STOPPED_IN_CALL)
        use->readiness = RL_STOPPED;
    else if (doing != GETS_NO_TURN)
        use->cpu_seconds += share;
}

/* Returns the most that any rank has been charged so far. */
static double pass(struct bench *bench, int seconds, const enum doing doings[RANKS])
{
    for (int second = 0; second < seconds; second++) {
        bench->model->time += RL_SECOND;
        for (int rank = 0; rank < RANKS; rank++)
            act(&bench->model->processes[rank], &bench->uses[rank], doings[rank], bench->share);
        rl_budget_charge(&bench->budget, bench->model, bench->uses);
    }
    return rl_budget_spent(&bench->budget);
}

#define CHARGED(bench, seconds, ...) (int)pass(bench, seconds, (const enum doing[]){__VA_ARGS__})

TEST(ranks_that_wait_for_a_slow_one_are_not_charged)
{
    assert_int_equal(CHARGED(set_up(), 30, SLEEPS, BLOCKS, POLLS), 0);
    assert_int_equal(CHARGED(set_up(), 30, IS_STOPPED_IN_CALL, BLOCKS, POLLS), 0);
    assert_int_equal(CHARGED(set_up(), 30, GETS_NO_TURN, BLOCKS, POLLS), 0);
    assert_int_equal(CHARGED(set_up(), 30, SENDS_AND_POLLS, BLOCKS, POLLS), 0);
}

TEST(ranks_that_work_in_turn_pay_only_for_their_own_turn)
{
    struct bench *bench = set_up();
    assert_int_equal(CHARGED(bench, 3, COMPUTES, BLOCKS, POLLS), 3);
    assert_int_equal(CHARGED(bench, 3, BLOCKS, COMPUTES, POLLS), 3);
    assert_int_equal(CHARGED(bench, 4, BLOCKS, POLLS, RUNS_KERNEL), 4);
}

TEST(a_stall_is_charged_until_something_moves)
{
    struct bench *bench = set_up();
    assert_int_equal(CHARGED(bench, 4, POLLS, BLOCKS, POLLS), 4);
    assert_int_equal(CHARGED(bench, 2, GETS_NO_TURN, BLOCKS, POLLS), 6);
    assert_int_equal(CHARGED(bench, 1, SENDS_AND_POLLS, BLOCKS, POLLS), 0);
    bench->model->processes[0].exited = true;
    assert_int_equal(CHARGED(bench, 2, SLEEPS, BLOCKS, POLLS), 2);
}

static bool starves(double share, const enum doing doings[RANKS])
{
    struct bench *bench = set_up();
    bench->share = share;
    pass(bench, 60, doings);
    return rl_budget_was_starved(&bench->budget, 60);
}

TEST(the_clock_is_the_machines_fault_only_if_ranks_with_work_got_too_little)
{
    assert_true(starves(0.05, (const enum doing[]){COMPUTES, BLOCKS, POLLS}));
    assert_true(starves(0.05, (const enum doing[]){SENDS_AND_POLLS, BLOCKS, POLLS}));
    assert_false(starves(0.05, (const enum doing[]){POLLS, BLOCKS, POLLS}));
    assert_false(starves(0.05, (const enum doing[]){SLEEPS, SLEEPS, SLEEPS}));
    assert_false(starves(0.5 / RANKS, (const enum doing[]){COMPUTES, COMPUTES, COMPUTES}));
}
