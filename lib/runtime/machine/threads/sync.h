/* What threads wait with, in modelled time. All of it is called as the library. */
#ifndef RL_MACHINE_THREADS_SYNC_H
#define RL_MACHINE_THREADS_SYNC_H

#include "machine/core/turns.h"

#include <limits.h>
#include <pthread.h>

#pragma GCC visibility push(hidden)

/* The time in which a cache line passes from one core to another. */
static inline rl_time rl_line_time(void)
{
    return rl_own_plan->machine.memory.latency;
}

/* Moves this thread's clock on to `time`, unless it is past that. */
void rl_catch_up_with(rl_time time);

/* Sleeps until another thread of the process names `address`. False at the deadline. */
bool rl_await_address(const void *address, rl_time deadline);

/* Wakes up to `count`, the longest waiting first, and returns how many. */
int rl_wake_address(const void *address, int count, rl_time delay);

/* One kind of lock. Readers hold up only writers. */
struct rl_locking {
    bool (*try_lock)(void *lock);
    bool is_reader;
};

/* With a deadline of 0 it only tries. */
bool rl_acquire_lock(void *lock, struct rl_locking how, rl_time deadline);
void rl_release_lock(const void *lock, bool is_reader); /* once it is really free */

/* A counter that threads share: each use takes a turn, and the line from its last user. */
void rl_use_line(const void *address);

/* A barrier lets its threads go when the last has come and word of that has spread. */
rl_time rl_barrier_time(int threads);

/* threads.c */
int rl_thread_count(void);
int rl_own_core_count(void);

/* Of those, how many are OpenMP's, which never end. */
int rl_openmp_thread_count(void);

/* As pthread_create. */
int rl_start_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                    void *argument);

#pragma GCC visibility pop

#endif
