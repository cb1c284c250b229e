/* OpenMP's parallel regions, barriers and locks. */
#include "probe/threads/openmp.h"

#include <stdarg.h>

__thread struct rl_member rl_member;

struct rl_team rl_team_begin(rl_outlined *body, void *data)
{
    rl_begin_threads();
    return (struct rl_team){.body = body,
                            .data = data,
                            .deals = rl_tells_threads_apart() && omp_get_cancellation != NULL &&
                                     !omp_get_cancellation()};
}

void rl_run_member(void *context)
{
    struct rl_team *team = context;
    const struct rl_member outer = rl_member;
    rl_member = (struct rl_member){.team = team, .share = team->share};
    rl_acquires(&team->fork);
    team->body(team->data);
    rl_releases(&team->join);
    rl_member = outer;
}

void GOMP_parallel(rl_outlined *body, void *data, unsigned threads, unsigned flags)
{
    struct rl_team team = rl_team_begin(body, data);
    rl_run_region(&team, threads, flags);
}

void rl_run_region(struct rl_team *team, unsigned threads, unsigned flags)
{
    rl_releases(&team->fork);
    RL_NEXT(GOMP_parallel)(rl_run_member, team, threads, flags);
    rl_team_end(team);
}

unsigned GOMP_parallel_reductions(rl_outlined *body, void *data, unsigned threads, unsigned flags)
{
    struct rl_team team = rl_team_begin(body, data);
    team.reductions = *(void **)data;
    rl_releases(&team.fork);
    const unsigned size = RL_NEXT(GOMP_parallel_reductions)(rl_run_member, &team, threads, flags);
    rl_team_end(&team);
    return size;
}

void rl_enter_barrier(void)
{
    if (rl_member.team != NULL)
        rl_releases(&rl_member.team->barriers[rl_member.barriers % 2]);
}

void rl_leave_barrier(void)
{
    if (rl_member.team != NULL)
        rl_acquires(&rl_member.team->barriers[rl_member.barriers++ % 2]);
}

void GOMP_barrier(void)
{
    rl_enter_barrier();
    RL_NEXT(GOMP_barrier)();
    rl_leave_barrier();
}

void GOMP_workshare_task_reduction_unregister(bool is_cancelled)
{
    rl_enter_barrier();
    RL_NEXT(GOMP_workshare_task_reduction_unregister)(is_cancelled);
    rl_leave_barrier();
}

#define CANCELLABLE_BARRIER(name)                  \
    bool name(void)                                \
    {                                              \
        rl_enter_barrier();                        \
        const bool is_cancelled = RL_NEXT(name)(); \
        rl_leave_barrier();                        \
        return is_cancelled;                       \
    }

CANCELLABLE_BARRIER(GOMP_barrier_cancel)
CANCELLABLE_BARRIER(GOMP_loop_end_cancel)
CANCELLABLE_BARRIER(GOMP_sections_end_cancel)

#define TAKES(name, parameters, arguments, object) \
    void name parameters                           \
    {                                              \
        RL_NEXT(name) arguments;                   \
        rl_acquires(object);                       \
    }
#define GIVES(name, parameters, arguments, object) \
    void name parameters                           \
    {                                              \
        rl_releases(object);                       \
        RL_NEXT(name) arguments;                   \
    }
#define LOCK(take, give, ...) TAKES(take, __VA_ARGS__) GIVES(give, __VA_ARGS__)
#define TRIES(name)                               \
    int name(void *lock)                          \
    {                                             \
        const int is_taken = RL_NEXT(name)(lock); \
        if (is_taken)                             \
            rl_acquires(lock);                    \
        return is_taken;                          \
    }

static char critical, atomic, no_team;
#define OF_TEAM(object) (rl_member.team != NULL ? &rl_member.team->object : &no_team)

LOCK(GOMP_critical_start, GOMP_critical_end, (void), (), &critical)
LOCK(GOMP_critical_name_start, GOMP_critical_name_end, (void **name), (name), name)
LOCK(GOMP_atomic_start, GOMP_atomic_end, (void), (), &atomic)
LOCK(GOMP_ordered_start, GOMP_ordered_end, (void), (), OF_TEAM(ordered))
LOCK(omp_set_lock, omp_unset_lock, (void *lock), (lock), lock)
LOCK(omp_set_nest_lock, omp_unset_nest_lock, (void *lock), (lock), lock)
TRIES(omp_test_lock)
TRIES(omp_test_nest_lock)

/*
 * `ordered depend`, of which Archer does not hear. A wait has an argument for each loop of the
 * nest, and nothing says how many. The runtime ignores those that are to spare.
 */
#define DOACROSS(name, type)                                                   \
    void name##_post(void *counts)                                             \
    {                                                                          \
        rl_releases(OF_TEAM(ordered));                                         \
        if (rl_detects_races())                                                \
            rl_detector_release(OF_TEAM(ordered));                             \
        RL_NEXT(name##_post)(counts);                                          \
    }                                                                          \
    void name##_wait(type first, ...)                                          \
    {                                                                          \
        type n[7];                                                             \
        va_list more;                                                          \
        va_start(more, first);                                                 \
        for (size_t i = 0; i < sizeof n / sizeof *n; i++)                      \
            n[i] = va_arg(more, type);                                         \
        va_end(more);                                                          \
        RL_NEXT(name##_wait)(first, n[0], n[1], n[2], n[3], n[4], n[5], n[6]); \
        rl_acquires(OF_TEAM(ordered));                                         \
        if (rl_detects_races())                                                \
            rl_detector_acquire(OF_TEAM(ordered));                             \
    }

DOACROSS(GOMP_doacross, long)
DOACROSS(GOMP_doacross_ull, unsigned long long)

GIVES(GOMP_single_copy_end, (void *data), (data), OF_TEAM(copy))

void *GOMP_single_copy_start(void)
{
    void *data = RL_NEXT(GOMP_single_copy_start)();
    rl_acquires(OF_TEAM(copy));
    return data;
}

TAKES(GOMP_taskwait, (void), (), OF_TEAM(tasks))
TAKES(GOMP_taskgroup_end, (void), (), OF_TEAM(tasks))
