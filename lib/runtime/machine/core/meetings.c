/* The last to come keeps the turn, and calls the others. So the machine stands still meanwhile. */
#include "base/clock.h"
#include "machine/core/actors.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

struct rl_meeting_room {
    int count;
    _Atomic int returned; /* from the real call */
    struct rl_actor *members[];
};

/*
 * A real library spins as it waits. Hundreds of processes that do so on a few cores starve those
 * that they wait for, so they nap, for a part of the time that the meeting has taken.
 */
enum {
    NAPS_IN_A_MEETING = 16,
    MEMBERS_THAT_MAY_SPIN = 16,
    SHORTEST_NAP = 200 * RL_MICROSECOND,
    NAP_FOR_A_MEMBER = 100 * RL_MICROSECOND
};

static __thread struct {
    int size;
    uint64_t began;
    bool is_in_real_call;
} attended __attribute__((tls_model("initial-exec")));

long rl_nap_in_meeting(void)
{
    if (attended.size <= MEMBERS_THAT_MAY_SPIN)
        return 0;
    const long nap = (long)(rl_now() - attended.began) / NAPS_IN_A_MEETING;
    const long longest = (long)attended.size * NAP_FOR_A_MEMBER;
    return nap < SHORTEST_NAP ? 0 : nap < longest ? nap : longest;
}

bool rl_is_in_meeting(void)
{
    return attended.is_in_real_call;
}

bool rl_nap_in_real_call(void)
{
    const struct timespec nap = {.tv_nsec = attended.is_in_real_call ? rl_nap_in_meeting() : 0};
    if (nap.tv_nsec > 0)
        syscall(SYS_nanosleep, &nap, NULL);
    return nap.tv_nsec > 0;
}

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
            rl_ring(room->members[i], RL_BELL_MEETING | RL_BELL_MEETING_LASTS);
    } else {
        rl_wait_for_op(meeting->activity.op);
    }
    attended.size = collective->size;
    attended.began = rl_now();
    attended.is_in_real_call = true;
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
            rl_silence(room->members[i], RL_BELL_MEETING_LASTS);
        rl_forget_shared_object(meeting->key);
    }
    attended.is_in_real_call = false;
    if (!meeting->has_turn)
        rl_await_turn();
    rl_await_all((struct rl_activity *[]){&meeting->activity}, 1);
}
