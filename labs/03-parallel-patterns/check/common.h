/* What the drivers and the judges of lab 3 both compute. */
#ifndef COMMON_H
#define COMMON_H

enum {
    THREADS = 4,
    MOST_ITERATIONS = 200,
    VALUES_PER_BIN = 100,
    BIN_COUNT = 16,
};

/* The part of the complex plane that a picture shows. */
enum view {
    LEFT,
    TOP,
    PIXEL_WIDTH,
    PIXEL_HEIGHT,
    VIEW_NUMBERS,
};

/* In fixed point, so that compilers that fuse a multiply and an add still agree to the pixel. */
#define UNIT 65536LL

static inline int escape_time(const int view[VIEW_NUMBERS], int row, int column)
{
    const long long re = view[LEFT] + column * view[PIXEL_WIDTH];
    const long long im = view[TOP] - row * view[PIXEL_HEIGHT];
    int count = 0;
    for (long long x = 0, y = 0; count < MOST_ITERATIONS && x * x + y * y <= 4 * UNIT * UNIT;
         count++) {
        const long long next_x = (x * x - y * y) / UNIT + re;
        y = 2 * x * y / UNIT + im;
        x = next_x;
    }
    return count;
}

static inline int collatz_steps(long long value)
{
    int steps = 0;
    for (; value > 1; steps++)
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    return steps;
}

/* What a driver counts of the calls to its supplied function. */
enum tally {
    CALLS,
    CALLS_IN_A_TEAM,
    TALLIES,
};

#ifdef RANKLAB_STAGE_H
/* From <omp.h>, which the linter's compiler may not have. */
void omp_set_dynamic(int allowed);
void omp_set_num_threads(int count);
int omp_get_num_threads(void);

/* The same team on any machine, whatever its cores and the user's settings. */
static inline void fix_team(void)
{
    omp_set_dynamic(0);
    omp_set_num_threads(THREADS);
}

static inline void count_call(void)
{
    int *tally = rl_ints("tally");
    __atomic_fetch_add(&tally[CALLS], 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&tally[CALLS_IN_A_TEAM], omp_get_num_threads() > 1, __ATOMIC_RELAXED);
}
#endif

#ifdef RANKLAB_JUDGE_H
static inline void give_tally(rl_case *c, int rank)
{
    rl_give_ints(c, rank, "tally", (int[TALLIES]){0}, TALLIES);
    rl_hide(c, "tally");
}

/* Which thread takes which item may be luck, so only the size of the team is judged. */
static inline void require_shared_loop(rl_case *c, int rank, const char *function, int items)
{
    const int *tally = rl_answer(c, rank, "tally");
    if (tally == NULL || tally[CALLS] != items)
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "Call it once for each item. `omp parallel` alone has every thread run the whole "
                  "loop; it takes `for` to share the loop out.",
                  "rank %d calls %s %d time%s for n = %d", rank, function,
                  tally != NULL ? tally[CALLS] : 0, tally != NULL && tally[CALLS] == 1 ? "" : "s",
                  items);
    else if (items >= THREADS && tally[CALLS_IN_A_TEAM] < items)
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "One thread has no races, and no speed-up. Share the loop with `#pragma omp "
                  "parallel for`.",
                  "rank %d calls %s with only one thread at work", rank, function);
}
#endif

#endif
