/* The threads of a process beyond its first. */
#include "machine/core/actors.h"
#include "machine/work/work.h"

static int thread_count = 1;

struct rl_actor *rl_actor_new(int core, rl_time delay)
{
    RL_IN_LIBRARY();
    const rl_time time = rl_settled_clock() + delay;
    struct rl_actor *actor = rl_arena_take(&rl_own_sim->arena, sizeof *actor);
    struct rl_actor *first = rl_own_process()->actors;
    actor->process = rl_own_rank;
    actor->core = core;
    actor->clock = time;
    actor->next = first->next;
    first->next = actor;
    rl_sim_set_alarm(rl_own_sim, &actor->alarm, time);
    rl_work_note_threads(++thread_count);
    return actor;
}

void rl_actor_begin(struct rl_actor *actor)
{
    rl_modelled_self = (struct rl_modelled_thread){actor, 1, actor->core};
    rl_hang_bell(actor);
    rl_await_turn();
    rl_work_begin();
    rl_change_library_depth(0);
}

void rl_actor_end(void)
{
    rl_change_library_depth(1);
    struct rl_actor *self = rl_modelled_self.actor, *before = rl_own_process()->actors;
    rl_settled_clock();
    rl_work_end();
    rl_work_note_threads(--thread_count);
    while (before->next != self)
        before = before->next;
    before->next = self->next;
    rl_arena_give(&rl_own_sim->arena, self);
    rl_modelled_self.actor = NULL;
    rl_give_up_turn();
}

int rl_busy_threads(void)
{
    int count = 0;
    for (const struct rl_actor *actor = rl_own_process()->actors; actor != NULL;
         actor = actor->next)
        count += actor->awaited == RL_AWAITS_ALARM;
    return count;
}

bool rl_suspend(rl_time deadline)
{
    RL_IN_LIBRARY();
    rl_settled_clock();
    rl_wait(RL_AWAITS_RESUME, deadline);
    return rl_modelled_self.actor->was_woken;
}

void rl_resume(struct rl_actor *actor, rl_time time)
{
    if (actor->awaited == RL_AWAITS_RESUME)
        rl_wake(actor, time);
}
