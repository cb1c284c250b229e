/*
 * OpenMP on modelled threads. These are the calls that gcc makes of its runtime, which they
 * replace: that one's threads wait in the kernel, where no model can see them. A nested region has
 * one thread.
 */
#ifndef RL_MACHINE_THREADS_OPENMP_H
#define RL_MACHINE_THREADS_OPENMP_H

#include "machine/threads/sync.h"

#include <stdlib.h>

/* libgomp has no header for them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef void rl_region_body(void *data);

/* As omp_sched_t numbers them. */
enum rl_omp_schedule {
    RL_OMP_RUNTIME,
    RL_OMP_STATIC,
    RL_OMP_DYNAMIC,
    RL_OMP_GUIDED,
    RL_OMP_AUTO,
};

/* A loop's iterations, or a construct's sections, numbered from 0. */
struct rl_omp_loop {
    uint64_t first; /* as two's complement, if the loop's variable has a sign */
    uint64_t step;
    uint64_t count;
    enum rl_omp_schedule schedule;
    uint64_t chunk;
    bool is_ordered;
};

static inline struct rl_omp_loop rl_omp_range(bool is_upward, uint64_t first, uint64_t last,
                                              uint64_t step)
{
    const bool is_empty = is_upward ? first >= last : first <= last;
    const uint64_t length = is_upward ? last - first : first - last;
    const uint64_t stride = is_upward ? step : -step;
    return (struct rl_omp_loop){first, step, .count = is_empty ? 0 : (length - 1) / stride + 1};
}

static inline struct rl_omp_loop rl_omp_signed_range(long first, long last, long step)
{
    const uint64_t sign = UINT64_C(1) << 63; /* flipping it keeps the order */
    struct rl_omp_loop loop =
        rl_omp_range(step > 0, (uint64_t)first ^ sign, (uint64_t)last ^ sign, (uint64_t)step);
    loop.first = (uint64_t)first;
    return loop;
}

struct rl_omp_task {
    struct rl_omp_task *parent;
    struct rl_omp_group *group; /* the innermost that is open in it, or that it belongs to */
    int children;               /* that have not finished */
    bool is_final;
};

struct rl_omp_team {
    int size;
    rl_region_body *body;
    void *data;
    const struct rl_omp_loop *combined; /* with the region; may be NULL */
    struct rl_omp_member *encountering; /* the thread that began it, as it was then */

    int wanted_threads;
    rl_time began_at;

    int arrived; /* at its barrier */
    unsigned barriers;
    rl_time latest_arrival;
    rl_time opened_at;
    int leavers; /* that have yet to let go of it */

    struct rl_omp_share *shares;
    unsigned singles;
    void *copied;

    struct rl_omp_deferred *tasks; /* that have not finished, the oldest first */
    int task_count;
};

/* A thread in a region. */
struct rl_omp_member {
    struct rl_omp_team *team;
    int number;
    int wanted_threads; /* for its next region; 0 for the default */
    unsigned constructs;
    unsigned singles;
    struct rl_omp_share *share;
    uint64_t chunks;     /* that it has taken of that */
    uint64_t begin, end; /* of the latest */
    struct rl_omp_task *task;
    struct rl_omp_task implicit;
};

#pragma GCC visibility push(hidden)

/* Outside any region, a member of a team of one. */
struct rl_omp_member *rl_omp_self(void);

void rl_omp_run_region(rl_region_body *body, void *data, unsigned threads,
                       const struct rl_omp_loop *combined);
void rl_omp_barrier(void);

void rl_omp_enter_loop(const struct rl_omp_loop *loop);

/* Runs one deferred task that is ready, if there is one. */
bool rl_omp_run_any_task(void);

void *rl_omp_memory(size_t bytes);

#pragma GCC visibility pop

/* Opens each of these calls. The program's code is called back at `outer_depth`. */
#define OPENMP_CALL()                                                   \
    __attribute__((unused)) struct rl_omp_member *self = rl_omp_self(); \
    RL_IN_LIBRARY()

#endif
