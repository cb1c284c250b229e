/* Critical sections and OpenMP's locks; and the constructs that have no model, refused by name. */
#include "machine/threads/openmp.h"

struct nest_lock {
    int word;
    int depth;
    const struct rl_omp_task *owner;
};

static bool try_word(void *word)
{
    return __atomic_exchange_n((int *)word, 1, __ATOMIC_ACQUIRE) == 0;
}

static bool acquire(void *word, rl_time deadline)
{
    RL_IN_LIBRARY();
    if (rl_modelled_self.actor != NULL && outer_depth == 0)
        return rl_acquire_lock(word, (struct rl_locking){.try_lock = try_word}, deadline);
    while (!try_word(word))
        if (deadline == 0)
            return false;
    return true;
}

static void release(void *word)
{
    const bool is_modelled = rl_is_modelled();
    RL_IN_LIBRARY();
    if (is_modelled)
        rl_spend(0);
    __atomic_store_n((int *)word, 0, __ATOMIC_RELEASE);
    if (is_modelled)
        rl_release_lock(word, false);
}

void omp_init_lock(int *lock)
{
    *lock = 0;
}

void omp_set_lock(void *lock)
{
    acquire(lock, RL_SIM_NEVER);
}

int omp_test_lock(void *lock)
{
    return acquire(lock, 0);
}

void omp_unset_lock(void *lock)
{
    release(lock);
}

void omp_init_nest_lock(struct nest_lock *lock)
{
    *lock = (struct nest_lock){0};
}

static int nest(struct nest_lock *lock, rl_time deadline)
{
    if (lock->owner != rl_omp_self()->task && !acquire(&lock->word, deadline))
        return 0;
    lock->owner = rl_omp_self()->task;
    return ++lock->depth;
}

void omp_set_nest_lock(struct nest_lock *lock)
{
    nest(lock, RL_SIM_NEVER);
}

int omp_test_nest_lock(struct nest_lock *lock)
{
    return nest(lock, 0);
}

void omp_unset_nest_lock(struct nest_lock *lock)
{
    if (--lock->depth > 0)
        return;
    lock->owner = NULL;
    release(&lock->word);
}

/* A named section has a zeroed pointer's room, from the compiler. */
void GOMP_critical_name_start(void *room) __attribute__((alias("omp_set_lock")));
void GOMP_critical_name_end(void *room) __attribute__((alias("omp_unset_lock")));

static int unnamed, of_atomics;

void GOMP_critical_start(void)
{
    omp_set_lock(&unnamed);
}

void GOMP_critical_end(void)
{
    release(&unnamed);
}

void GOMP_atomic_start(void)
{
    omp_set_lock(&of_atomics);
}

void GOMP_atomic_end(void)
{
    release(&of_atomics);
}

#define REFUSED(name, construct)                                                        \
    __attribute__((noreturn)) void GOMP_##name(void)                                    \
    {                                                                                   \
        rl_cannot_model("Without --machine it runs as usual.",                          \
                        "OpenMP's " construct " cannot be used on a modelled machine"); \
    }

REFUSED(loop_start, "scans, task reductions and conditional lastprivate")
REFUSED(loop_ull_start, "scans, task reductions and conditional lastprivate")
REFUSED(loop_ordered_start, "task reductions and conditional lastprivate")
REFUSED(loop_ull_ordered_start, "task reductions and conditional lastprivate")
REFUSED(sections2_start, "task reductions and conditional lastprivate")
REFUSED(parallel_reductions, "task reductions")
REFUSED(scope_start, "task reductions")
REFUSED(taskgroup_reduction_register, "task reductions")

#define DOACROSS(kind)                                         \
    REFUSED(loop_doacross_##kind, "ordered loops with depend") \
    REFUSED(loop_ull_doacross_##kind, "ordered loops with depend")
DOACROSS(start)
DOACROSS(static_start)
DOACROSS(dynamic_start)
DOACROSS(guided_start)
DOACROSS(runtime_start)
