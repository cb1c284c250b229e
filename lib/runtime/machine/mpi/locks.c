/*
 * A lock is a round trip to its target, whose reply waits for as long as another's is in the way.
 * A lock of all is one to the first member, as in foMPI. Locks are granted in the order of arrival.
 */
#include "machine/mpi/windows.h"

struct claim {
    int target; /* or RL_EVERY_TARGET */
    bool is_exclusive;
    struct rl_sim_op *reply; /* NULL once it is granted */
    struct claim *next;
};

/* All members share it. */
struct claims {
    struct claim *first;
};

struct lock_access {
    struct rl_window_access base;
    int target;
    enum rl_lock_kind kind; /* RL_UNLOCKED gives it back */
};

static uint64_t key_of_claim(const struct rl_team *team, int target)
{
    return rl_mix(rl_mix(team->id, (uint64_t)team->rank), (uint64_t)target);
}

static bool is_blocked(const struct claims *claims, const struct claim *claim)
{
    for (const struct claim *earlier = claims->first; earlier != claim; earlier = earlier->next)
        if ((earlier->is_exclusive || claim->is_exclusive) &&
            (earlier->target == claim->target || earlier->target == RL_EVERY_TARGET ||
             claim->target == RL_EVERY_TARGET))
            return true;
    return false;
}

static void grant(const struct claims *claims, struct claim *from)
{
    for (struct claim *claim = from; claim != NULL; claim = claim->next)
        if (claim->reply != NULL && !is_blocked(claims, claim)) {
            rl_release_reply(claim->reply);
            claim->reply = NULL;
        }
}

static void arrive(struct rl_activity *activity)
{
    const struct lock_access *access = (struct lock_access *)activity;
    const struct rl_team *team = access->base.window->team;
    const uint64_t key = key_of_claim(team, access->target);
    struct claims *claims = rl_shared_object(team->id, sizeof *claims);
    struct claim *claim = rl_shared_object(key, sizeof *claim), **place = &claims->first;
    while (*place != NULL && *place != claim)
        place = &(*place)->next;
    if (access->kind == RL_UNLOCKED) {
        *place = claim->next;
        rl_forget_shared_object(key);
    } else {
        *claim = (struct claim){.target = access->target,
                                .is_exclusive = access->kind == RL_LOCKED_EXCLUSIVE,
                                .reply = rl_hold_reply(activity)};
        *place = claim;
    }
    grant(claims, *place);
}

static int home_of(int target)
{
    return target != RL_EVERY_TARGET ? target : 0;
}

static void ask(struct rl_modelled_window *window, int target, enum rl_lock_kind kind)
{
    struct lock_access *access = rl_probe_memory(sizeof *access);
    *access = (struct lock_access){
        {.activity = {.on_arrival = arrive}, .window = window, .target = home_of(target)},
        target,
        kind};
    rl_start_window_access(&access->base, 0, 0);
}

/* With `kind` RL_UNLOCKED it unlocks. That waits for the accesses, but not for its own reply. */
static int change_lock(MPI_Win win, bool is_of_all, int target, enum rl_lock_kind kind)
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    if (!is_of_all && target == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (!is_of_all && (target < 0 || target >= window->team->size))
        return rl_raise_on(window, MPI_ERR_RANK);
    enum rl_lock_kind *held = is_of_all ? &window->lock_of_all : &window->locks[target];
    if ((*held == RL_UNLOCKED) == (kind == RL_UNLOCKED))
        return rl_raise_on(window, MPI_ERR_RMA_SYNC);
    if (kind == RL_UNLOCKED)
        rl_flush_window(window, target);
    if (kind == RL_LOCKED_UNCHECKED || *held == RL_LOCKED_UNCHECKED)
        rl_poll(window); /* a rank may spin on its own memory like this */
    else
        ask(window, target, kind);
    if (kind == RL_LOCKED_SHARED || kind == RL_LOCKED_EXCLUSIVE)
        rl_flush_window(window, home_of(target));
    *held = kind;
    return MPI_SUCCESS;
}

static enum rl_lock_kind kind_of(int type, int assertions)
{
    if (assertions & MPI_MODE_NOCHECK)
        return RL_LOCKED_UNCHECKED;
    return type == MPI_LOCK_EXCLUSIVE ? RL_LOCKED_EXCLUSIVE : RL_LOCKED_SHARED;
}

MODEL(Win_lock, (int type, int target, int assertions, MPI_Win win),
      (type, target, assertions, win))
{
    return change_lock(win, false, target, kind_of(type, assertions));
}

MODEL(Win_unlock, (int target, MPI_Win win), (target, win))
{
    return change_lock(win, false, target, RL_UNLOCKED);
}

MODEL(Win_lock_all, (int assertions, MPI_Win win), (assertions, win))
{
    return change_lock(win, true, RL_EVERY_TARGET, kind_of(MPI_LOCK_SHARED, assertions));
}

MODEL(Win_unlock_all, (MPI_Win win), (win))
{
    return change_lock(win, true, RL_EVERY_TARGET, RL_UNLOCKED);
}
