/* Making and freeing windows, and waiting for their accesses. */
#include "machine/mpi/windows.h"

#include "machine/work/work.h"

#include <stdlib.h>

static int window_key = MPI_KEYVAL_INVALID;

int rl_window_of(MPI_Win win, struct rl_modelled_window **window)
{
    int is_known;
    TRY(PMPI_Win_get_attr(win, window_key, window, &is_known));
    return is_known ? MPI_SUCCESS : rl_raise(MPI_COMM_WORLD, MPI_ERR_WIN);
}

int rl_raise_on(const struct rl_modelled_window *window, int error)
{
    PMPI_Win_call_errhandler(window->real, error);
    return error;
}

static void open_memory(struct rl_modelled_window *window)
{
    void *base, *last;
    MPI_Aint *own_size, size;
    int unit, is_known;
    PMPI_Win_get_attr(window->real, MPI_WIN_BASE, &base, &is_known);
    PMPI_Win_get_attr(window->real, MPI_WIN_SIZE, &own_size, &is_known);
    size = is_known ? *own_size : 0;
    if (window->is_shared) {
        PMPI_Win_shared_query(window->real, MPI_PROC_NULL, &size, &unit, &base);
        for (int rank = 0; rank < window->team->size; rank++) {
            MPI_Aint bytes;
            PMPI_Win_shared_query(window->real, rank, &bytes, &unit, &last);
            if (bytes > 0)
                size = (char *)last + bytes - (char *)base;
        }
    }
    if (size > 0)
        rl_open_memory(window->opened = base, (size_t)size);
}

static int adopt(struct rl_meeting *meeting, const struct rl_team *parent, int result, MPI_Win win,
                 bool is_shared)
{
    if (result == MPI_SUCCESS) {
        if (window_key == MPI_KEYVAL_INVALID)
            PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &window_key, NULL);
        struct rl_modelled_window *window = rl_probe_memory(sizeof *window);
        window->real = win;
        window->team = rl_child_team(parent);
        window->is_shared = is_shared;
        PMPI_Win_set_attr(win, window_key, window);
        PMPI_Win_lock_all(MPI_MODE_NOCHECK, win);
        open_memory(window);
    }
    rl_end_meeting(meeting);
    return result;
}

/* The program's hints are left out where one of them could forbid the real window's lock. */
#define MAKE(call, is_shared)     \
    struct rl_team *team;         \
    TRY(rl_team_of(comm, &team)); \
    struct rl_meeting meeting;    \
    rl_meet(&meeting, team);      \
    const int result = call;      \
    return adopt(&meeting, team, result, *win, is_shared)

MODEL(Win_create, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *win),
      (base, size, unit, info, comm, win))
{
    (void)info;
    MAKE(PMPI_Win_create(base, size, unit, MPI_INFO_NULL, comm, win), false);
}

MODEL(Win_allocate,
      (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *win),
      (size, unit, info, comm, base, win))
{
    (void)info;
    MAKE(PMPI_Win_allocate(size, unit, MPI_INFO_NULL, comm, base, win), false);
}

MODEL(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *win), (info, comm, win))
{
    (void)info;
    MAKE(PMPI_Win_create_dynamic(MPI_INFO_NULL, comm, win), false);
}

static void require_one_node(MPI_Comm comm)
{
    struct rl_team *team;
    if (rl_team_of(comm, &team) != MPI_SUCCESS)
        return;
    for (int rank = 0; rank < team->size; rank++)
        if (rl_node_of(rl_own_plan, team->members[rank]) != rl_node_of(rl_own_plan, rl_own_rank))
            rl_cannot_model(
                "Give it a communicator from MPI_Comm_split_type.",
                "ranks %d and %d are on different nodes of this machine, so they cannot "
                "share memory",
                rl_own_rank, team->members[rank]);
}

MODEL(Win_allocate_shared,
      (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *win),
      (size, unit, info, comm, base, win))
{
    require_one_node(comm);
    MAKE(PMPI_Win_allocate_shared(size, unit, info, comm, base, win), true);
}

MODEL(Win_attach, (MPI_Win win, void *base, MPI_Aint size), (win, base, size))
{
    TRY(PMPI_Win_attach(win, base, size));
    rl_open_memory(base, (size_t)size);
    return MPI_SUCCESS;
}

MODEL(Win_detach, (MPI_Win win, const void *base), (win, base))
{
    rl_take_turn();
    TRY(PMPI_Win_detach(win, base));
    rl_close_memory(base);
    return MPI_SUCCESS;
}

/* Others may yet reach its memory, so the real window goes only after a modelled barrier. */
MODEL(Win_free, (MPI_Win * win), (win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(*win, &window));
    rl_flush_window(window, RL_EVERY_TARGET);
    struct rl_meeting meeting;
    rl_meet(&meeting, window->team);
    PMPI_Win_unlock_all(*win);
    const int result = PMPI_Win_free(win);
    rl_end_meeting(&meeting);
    if (window->opened != NULL)
        rl_close_memory(window->opened);
    if (window->team->rank == 0)
        rl_forget_shared_object(window->team->id);
    free(window->team);
    free(window);
    return result;
}

static void end_access(struct rl_activity *activity)
{
    struct rl_window_access *access = (struct rl_window_access *)activity;
    *access->before = access->next;
    if (access->next != NULL)
        access->next->before = access->before;
    if (access->on_completion != NULL)
        access->on_completion(access);
    free(access);
}

void rl_start_window_access(struct rl_window_access *access, uint64_t bytes_out,
                            uint64_t bytes_back)
{
    struct rl_modelled_window *window = access->window;
    access->activity.on_completion = end_access;
    rl_start_access(&access->activity, (struct rl_sim_access){window->team->members[access->target],
                                                              bytes_out, bytes_back});
    access->next = window->unfinished;
    access->before = &window->unfinished;
    if (access->next != NULL)
        access->next->before = &access->next;
    window->unfinished = access;
}

static struct rl_window_access *latest_to(const struct rl_modelled_window *window, int target)
{
    struct rl_window_access *access = window->unfinished;
    while (access != NULL && target != RL_EVERY_TARGET && access->target != target)
        access = access->next;
    return access;
}

/* The latest is mostly the last to complete, so waiting for it first saves turns. */
void rl_flush_window(struct rl_modelled_window *window, int target)
{
    rl_await_all(NULL, 0);
    for (struct rl_window_access *access; (access = latest_to(window, target)) != NULL;)
        rl_await_all((struct rl_activity *[]){&access->activity}, 1);
}

static int flush(int target, MPI_Win win)
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    if (latest_to(window, target) != NULL)
        rl_flush_window(window, target);
    else
        rl_poll(window); /* programs spin on this, for its progress */
    return MPI_SUCCESS;
}

MODEL(Win_flush, (int target, MPI_Win win), (target, win))
{
    return target != MPI_PROC_NULL ? flush(target, win) : MPI_SUCCESS;
}

MODEL(Win_flush_local, (int target, MPI_Win win), (target, win))
{
    return model_Win_flush(target, win);
}

MODEL(Win_flush_all, (MPI_Win win), (win))
{
    return flush(RL_EVERY_TARGET, win);
}

MODEL(Win_flush_local_all, (MPI_Win win), (win))
{
    return flush(RL_EVERY_TARGET, win);
}

/*
 * A rank calls this after it has stored to shared memory, and again and again as it waits for
 * another's store. Only a call that is no mere repeat wakes the others.
 */
EXPORT(Win_sync, (MPI_Win win))
{
    static __thread const void *latest_caller;
    if (!rl_is_modelled() || !rl_mpi_is_modelled)
        return RL_NEXT(PMPI_Win_sync)(win);
    RL_IN_LIBRARY();
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    const void *caller = __builtin_return_address(0);
    if (window->is_shared && (caller != latest_caller || !rl_is_polling()))
        rl_give_news_to_node();
    latest_caller = caller;
    rl_poll(caller);
    return MPI_SUCCESS;
}
