/* Sets up a rank's process, whatever API it goes on to use. */
#include "base/clock.h"
#include "trace/recorder.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * The supervisor only samples, so a fork loop must not be able to outrun it. These are system
 * calls, since on a modelled machine libc's clock is not the supervisor's.
 */
static void pace_forks(void)
{
    _Atomic uint64_t *next = &rl_own_block->next_fork_time;
    struct timespec time;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
    const uint64_t now = (uint64_t)time.tv_sec * RL_SECOND + (uint64_t)time.tv_nsec;
    uint64_t seen = *next;
    uint64_t turn;
    do
        turn = seen > now ? seen : now;
    while (!atomic_compare_exchange_weak(next, &seen, turn + 2 * RL_MILLISECOND));
    time = (struct timespec){(time_t)(turn / RL_SECOND), (long)(turn % RL_SECOND)};
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

/* gdb sets this by name once its breakpoints are in place. */
volatile int rl_debugger_ready;

static void await_debugger(void)
{
    rl_own_block->debuggable = true;
    while (!rl_debugger_ready)
        rl_sleep(10 * RL_MILLISECOND);
}

__attribute__((constructor)) static void set_up_process(void)
{
    if (!rl_recording())
        return;
    /* Output goes to a pipe, where a full buffer would hide what a hung rank last printed. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    /* As at a terminal, a read then sends a prompt on its way. */
    setvbuf(stdin, NULL, _IOLBF, 0);
    pthread_atfork(pace_forks, NULL, NULL);
    if (rl_own_block->setup.await_debugger || rl_own_block->setup.stays_for_debugger)
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (rl_own_block->setup.await_debugger)
        await_debugger();
}
