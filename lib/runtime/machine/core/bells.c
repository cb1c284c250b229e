/* A thread without the turn sleeps, unless another needs its real libraries to make progress. */
#include "machine/core/actors.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_LIBRARIES = 8,
    TRIES_ALONE = 2, /* most real operations are complete already, or need no peer */
    TRIES_WITH_PEER = 512,
    ANY_PROGRESS = RL_BELL_PROGRESS | RL_BELL_PROGRESS_ONCE | RL_BELL_MEETING_LASTS
};

static void (*progress_functions[MOST_LIBRARIES])(void);

void rl_add_real_progress(void (*progress)(void))
{
    size_t i = 0;
    while (progress_functions[i] != NULL && progress_functions[i] != progress)
        i++;
    progress_functions[i] = progress;
}

void rl_make_real_progress(void)
{
    for (size_t i = 0; progress_functions[i] != NULL; i++)
        progress_functions[i]();
}

void rl_ring(struct rl_actor *actor, enum rl_bell bell)
{
    if (atomic_fetch_or(&actor->bell, bell) == 0)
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
    if (atomic_fetch_and(&self->bell, ~(uint32_t)RL_BELL_PROGRESS_ONCE) & ANY_PROGRESS)
        rl_make_real_progress();
    process->progressing--;
    const struct timespec nap = {.tv_nsec =
                                     self->bell == RL_BELL_MEETING_LASTS ? rl_nap_in_meeting() : 0};
    if (nap.tv_nsec > 0)
        syscall(SYS_futex, &self->bell, FUTEX_WAIT, RL_BELL_MEETING_LASTS, &nap, NULL, 0);
    else
        sched_yield();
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
        sched_yield();
    return bell;
}

static void tell_peers(int peer, void (*tell)(struct rl_actor *, enum rl_bell), enum rl_bell bell)
{
    const int first = peer >= 0 ? peer : 0, last = peer >= 0 ? peer : rl_own_plan->processes - 1;
    for (int process = first; process <= last; process++)
        if (process != rl_own_rank)
            tell(rl_modelled_run->processes[process].actors, bell);
}

void rl_progress_until(bool (*is_done)(void *context), void *context, int peer)
{
    RL_IN_LIBRARY();
    for (int tries = 0; tries < TRIES_ALONE; tries++) {
        if (is_done(context))
            return;
        rl_make_real_progress();
    }
    if (is_done(context))
        return;
    tell_peers(peer, rl_ring, RL_BELL_PROGRESS);
    uint64_t tries = 0;
    do {
        tries++;
        /* The peer may be short of buffers that hold its messages to sleeping processes. */
        if (tries >= TRIES_WITH_PEER && (tries & (tries - 1)) == 0)
            tell_peers(RL_ALL_PEERS, rl_ring, RL_BELL_PROGRESS_ONCE);
        sched_yield();
        rl_make_real_progress();
    } while (!is_done(context));
    tell_peers(peer, rl_silence, RL_BELL_PROGRESS);
}

void rl_call_with_peer(void (*call)(void *context), void *context, int peer)
{
    RL_IN_LIBRARY();
    tell_peers(peer, rl_ring, RL_BELL_PROGRESS);
    call(context);
    tell_peers(peer, rl_silence, RL_BELL_PROGRESS);
}
