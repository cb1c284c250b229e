/* The last to come keeps the turn, and calls the others. So the machine stands still meanwhile. */
#include "machine/core/actors.h"

#include <sched.h>

struct rl_meeting_room {
    int count;
    _Atomic int returned; /* from the real call */
    struct rl_actor *members[];
};

void rl_begin_meeting(struct rl_meeting *meeting, const struct rl_sim_collective *collective)
{
    RL_IN_LIBRARY();
    struct rl_actor *self = rl_modelled_self.actor;
    *meeting = (struct rl_meeting){.key = collective->key};
    rl_start_collective(&meeting->activity, collective);
    struct rl_meeting_room *room = meeting->room = rl_shared_object(
        collective->key, sizeof *room + (size_t)collective->size * sizeof(struct rl_actor *));
    room->members[room->count++] = self;
    meeting->has_turn = room->count == collective->size;
    if (meeting->has_turn) {
        /* One that is through with its call may still have something on its way to another. */
        for (int i = 0; i < room->count - 1; i++)
            rl_ring(room->members[i], RL_BELL_MEETING | RL_BELL_PROGRESS);
        return;
    }
    meeting->activity.op->waiter = self;
    self->missing = 1;
    rl_wait(RL_AWAITS_OPERATIONS, RL_SIM_NEVER);
}

void rl_end_meeting(struct rl_meeting *meeting)
{
    RL_IN_LIBRARY();
    struct rl_meeting_room *room = meeting->room;
    room->returned++;
    if (meeting->has_turn) {
        while (room->returned < room->count) {
            rl_make_real_progress();
            sched_yield();
        }
        for (int i = 0; i < room->count; i++)
            rl_silence(room->members[i], RL_BELL_PROGRESS);
        rl_forget_shared_object(meeting->key);
    } else {
        rl_await_turn();
    }
    rl_await_all((struct rl_activity *[]){&meeting->activity}, 1);
}
