/*
 * A thread without the turn sleeps until its bell is rung. Since one thread runs at a time, each is
 * woken on the processor of its waker: that is several times quicker than to wake an idle one.
 */
#include "machine/core/actors.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    ANY_PROGRESS = RL_BELL_PROGRESS | RL_BELL_MEETING_LASTS,
    /* Now and then the kernel chooses afresh, so that runs side by side spread out. */
    RINGS_ON_ONE_PROCESSOR = 4096
};

static void place(struct rl_actor *actor, int processor)
{
    if (actor->thread_id == 0 || actor->processor == processor)
        return;
    cpu_set_t allowed = rl_modelled_run->processors;
    if (processor != RL_ANY_PROCESSOR) {
        CPU_ZERO(&allowed);
        CPU_SET((size_t)processor, &allowed);
    }
    actor->processor = processor;
    syscall(SYS_sched_setaffinity, actor->thread_id, sizeof allowed, &allowed);
}

void rl_hang_bell(struct rl_actor *actor)
{
    actor->processor = RL_UNKNOWN_PROCESSOR;
    actor->thread_id = gettid();
}

void rl_ring(struct rl_actor *actor, enum rl_bell bell)
{
    const bool is_free =
        (bell & RL_BELL_MEETING) || ++rl_modelled_run->rings % RINGS_ON_ONE_PROCESSOR == 0;
    place(actor, is_free ? RL_ANY_PROCESSOR : sched_getcpu());
    atomic_fetch_or(&actor->bell, bell);
    syscall(SYS_futex, &actor->bell, FUTEX_WAKE, 1, NULL, NULL, 0);
}

void rl_silence(struct rl_actor *actor, enum rl_bell bell)
{
    atomic_fetch_and(&actor->bell, ~(uint32_t)bell);
}

static void progress_for_another(struct rl_actor *self)
{
    struct rl_modelled_process *process = rl_own_process();
    process->progressing++;
    const uint32_t bell = atomic_fetch_and(&self->bell, ~(uint32_t)RL_BELL_PROGRESS);
    if (bell & ANY_PROGRESS)
        rl_make_real_progress();
    process->progressing--;
    if (bell & RL_BELL_PROGRESS) {
        if (--rl_modelled_run->progress_owed == 0)
            syscall(SYS_futex, &rl_modelled_run->progress_owed, FUTEX_WAKE, 1, NULL, NULL, 0);
        return;
    }
    const struct timespec nap = {.tv_nsec = rl_nap_in_meeting()};
    if (nap.tv_nsec > 0)
        syscall(SYS_futex, &self->bell, FUTEX_WAIT, RL_BELL_MEETING_LASTS, &nap, NULL, 0);
    else
        syscall(SYS_sched_yield);
}

enum rl_bell rl_await_bell(void)
{
    struct rl_actor *self = rl_modelled_self.actor;
    uint32_t bell;
    while (((bell = self->bell) & ~(uint32_t)ANY_PROGRESS) == 0) {
        if (bell != 0)
            progress_for_another(self);
        else
            syscall(SYS_futex, &self->bell, FUTEX_WAIT, 0, NULL, NULL, 0);
    }
    bell &= ~(uint32_t)ANY_PROGRESS;
    rl_silence(self, bell);
    while (rl_own_process()->progressing > 0)
        syscall(SYS_sched_yield);
    return bell;
}

void rl_have_peers_progress(int peer)
{
    struct rl_modelled_run *run = rl_modelled_run;
    const int first = peer >= 0 ? peer : 0, last = peer >= 0 ? peer : rl_own_plan->processes - 1;
    for (int number = first; number <= last; number++) {
        const struct rl_modelled_process *process = &run->processes[number];
        if (number == rl_own_rank || process->pid == 0 || process->is_gone)
            continue;
        run->progress_owed++;
        rl_ring(process->actors, RL_BELL_PROGRESS);
    }
    for (uint32_t owed; (owed = run->progress_owed) != 0;)
        syscall(SYS_futex, &run->progress_owed, FUTEX_WAIT, owed, NULL, NULL, 0);
}
