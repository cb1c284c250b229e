/* Locks and their kin keep their real state, but a thread never sleeps on one in the kernel. */
#include "machine/core/libc_clocks.h"
#include "machine/threads/sync.h"
#include "probe/core/next.h"

#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From a signal until the thread that slept in the kernel runs. */
#define WAKE_TIME (5 * RL_SIM_MICROSECOND)

/* A thread that is alone can only wait for a library's own, which is no actor. */
#define MODEL(name, ...)                             \
    if (!rl_is_modelled() || rl_thread_count() == 1) \
        return RL_NEXT(name)(__VA_ARGS__);           \
    RL_IN_LIBRARY()

/* But a wait with a deadline must pass modelled time even then. */
#define MODEL_ALWAYS(name, ...)            \
    if (!rl_is_modelled())                 \
        return RL_NEXT(name)(__VA_ARGS__); \
    RL_IN_LIBRARY()

static bool try_mutex(void *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

static bool try_spin_lock(void *lock)
{
    return pthread_spin_trylock(lock) == 0;
}

static bool try_to_read(void *lock)
{
    return pthread_rwlock_tryrdlock(lock) == 0;
}

static bool try_to_write(void *lock)
{
    return pthread_rwlock_trywrlock(lock) == 0;
}

static bool try_semaphore(void *semaphore)
{
    return sem_trywait(semaphore) == 0;
}

static int acquire(const volatile void *lock, bool (*try_lock)(void *), rl_time deadline)
{
    const struct rl_locking how = {try_lock, try_lock == try_to_read};
    if (rl_acquire_lock((void *)lock, how, deadline))
        return 0;
    return deadline == 0 ? EBUSY : ETIMEDOUT;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCKS(lock_name, try_name, type, try_lock)    \
    int lock_name(type *lock)                         \
    {                                                 \
        MODEL(lock_name, lock);                       \
        return acquire(lock, try_lock, RL_SIM_NEVER); \
    }                                                 \
    int try_name(type *lock)                          \
    {                                                 \
        MODEL(try_name, lock);                        \
        return acquire(lock, try_lock, 0);            \
    }

#define TIMED_LOCKS(timed_name, clock_name, type, try_lock)                      \
    int timed_name(type *lock, const struct timespec *deadline)                  \
    {                                                                            \
        MODEL_ALWAYS(timed_name, lock, deadline);                                \
        return acquire(lock, try_lock, rl_deadline_of(deadline) + 1);            \
    }                                                                            \
    int clock_name(type *lock, clockid_t clock, const struct timespec *deadline) \
    {                                                                            \
        MODEL_ALWAYS(clock_name, lock, clock, deadline);                         \
        return acquire(lock, try_lock, rl_deadline_of(deadline) + 1);            \
    }

#define UNLOCK(name, type, was_reader)                  \
    int name(type *lock)                                \
    {                                                   \
        MODEL(name, lock);                              \
        const bool is_reader = was_reader;              \
        rl_spend(0);                                    \
        const int error = name(lock);                   \
        rl_release_lock((const void *)lock, is_reader); \
        return error;                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved
LOCKS(pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_t, try_mutex)
LOCKS(pthread_spin_lock, pthread_spin_trylock, pthread_spinlock_t, try_spin_lock)
LOCKS(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_t, try_to_read)
LOCKS(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_t, try_to_write)
TIMED_LOCKS(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, try_mutex)
TIMED_LOCKS(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t, try_to_read)
TIMED_LOCKS(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t, try_to_write)
UNLOCK(pthread_mutex_unlock, pthread_mutex_t, false)
UNLOCK(pthread_spin_unlock, pthread_spinlock_t, false)
UNLOCK(pthread_rwlock_unlock, pthread_rwlock_t, lock->__data.__cur_writer == 0)

static int await_signal(pthread_cond_t *condition, pthread_mutex_t *mutex, rl_time deadline)
{
    rl_spend(0);
    pthread_mutex_unlock(mutex);
    rl_release_lock(mutex, false);
    const bool is_signalled = rl_await_address(condition, deadline);
    acquire(mutex, try_mutex, RL_SIM_NEVER);
    return is_signalled ? 0 : ETIMEDOUT;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    MODEL(pthread_cond_wait, condition, mutex);
    return await_signal(condition, mutex, RL_SIM_NEVER);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline)
{
    MODEL_ALWAYS(pthread_cond_timedwait, condition, mutex, deadline);
    return await_signal(condition, mutex, rl_deadline_of(deadline));
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline)
{
    MODEL_ALWAYS(pthread_cond_clockwait, condition, mutex, clock, deadline);
    return await_signal(condition, mutex, rl_deadline_of(deadline));
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    MODEL(pthread_cond_signal, condition);
    rl_wake_address(condition, 1, WAKE_TIME);
    return pthread_cond_signal(condition);
}

int pthread_cond_broadcast(pthread_cond_t *condition)
{
    MODEL(pthread_cond_broadcast, condition);
    rl_wake_address(condition, INT_MAX, WAKE_TIME);
    return pthread_cond_broadcast(condition);
}

/* It takes the place of glibc's own state. */
struct barrier {
    unsigned size;
    unsigned count;
};

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes,
                         unsigned size)
{
    MODEL_ALWAYS(pthread_barrier_init, barrier, attributes, size);
    *(struct barrier *)barrier = (struct barrier){.size = size};
    return size > 0 ? 0 : EINVAL;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier)
{
    MODEL_ALWAYS(pthread_barrier_destroy, barrier);
    return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    MODEL_ALWAYS(pthread_barrier_wait, barrier);
    struct barrier *state = (struct barrier *)barrier;
    rl_use_line(barrier);
    if (++state->count < state->size) {
        rl_await_address(barrier, RL_SIM_NEVER);
        return 0;
    }
    state->count = 0;
    rl_wake_address(barrier, INT_MAX, WAKE_TIME);
    return PTHREAD_BARRIER_SERIAL_THREAD;
}

static int as_errno(int error)
{
    if (error != 0)
        errno = error == EBUSY ? EAGAIN : error;
    return error != 0 ? -1 : 0;
}

int sem_wait(sem_t *semaphore)
{
    MODEL(sem_wait, semaphore);
    return as_errno(acquire(semaphore, try_semaphore, RL_SIM_NEVER));
}

int sem_trywait(sem_t *semaphore)
{
    MODEL(sem_trywait, semaphore);
    return as_errno(acquire(semaphore, try_semaphore, 0));
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    MODEL_ALWAYS(sem_timedwait, semaphore, deadline);
    return as_errno(acquire(semaphore, try_semaphore, rl_deadline_of(deadline) + 1));
}

int sem_post(sem_t *semaphore)
{
    MODEL(sem_post, semaphore);
    rl_use_line(semaphore);
    rl_wake_address(semaphore, 1, WAKE_TIME);
    return sem_post(semaphore);
}

static bool try_once(void *control)
{
    const int is_running = 1; /* glibc's own bit */
    return !(*(pthread_once_t *)control & is_running);
}

static void end_once(pthread_once_t **control)
{
    RL_IN_LIBRARY();
    rl_release_lock(*control, false);
}

int pthread_once(pthread_once_t *control, void (*first)(void))
{
    const int is_done = 2;
    if (!rl_is_modelled() || (*control & is_done))
        return RL_NEXT(pthread_once)(control, first);
    __attribute__((cleanup(end_once))) pthread_once_t *held = control;
    {
        RL_IN_LIBRARY();
        acquire(control, try_once, RL_SIM_NEVER);
    }
    return RL_NEXT(pthread_once)(held, first);
}

static long futex(const uint32_t *word, int operation, uint32_t value, const struct timespec *limit)
{
    RL_IN_LIBRARY();
    rl_sleep_until(0);
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET)
        return rl_wake_address(word, (int)(value & INT_MAX), WAKE_TIME);
    rl_time deadline = RL_SIM_NEVER;
    if (limit != NULL)
        deadline = operation == FUTEX_WAIT ? rl_clock() + rl_span_of(limit) : rl_deadline_of(limit);
    if (*word != value)
        return as_errno(EAGAIN);
    return as_errno(rl_await_address(word, deadline) ? 0 : ETIMEDOUT);
}

/* C++'s futures, atomic waits and guarded statics call the kernel like this. */
long syscall(long number, ...)
{
    enum {
        MOST_ARGUMENTS = 6
    };
    void *words[MOST_ARGUMENTS];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        words[i] = va_arg(arguments, void *);
    va_end(arguments);
    const int operation = (int)(intptr_t)words[1] & FUTEX_CMD_MASK;
    if (number == SYS_futex && rl_is_modelled() &&
        (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE ||
         operation == FUTEX_WAKE_BITSET))
        return futex(words[0], operation, (uint32_t)(uintptr_t)words[2], words[3]);
    return RL_NEXT(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
