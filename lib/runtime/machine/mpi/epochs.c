/* A fence is a flush and a barrier; a post and a complete are a message to each peer. */
#include "machine/mpi/windows.h"

#include <stdlib.h>

enum signal {
    POSTED,
    COMPLETED
};

bool rl_has_epoch(const struct rl_modelled_window *window, int target)
{
    return window->is_fenced || window->access.is_open || window->lock_of_all != RL_UNLOCKED ||
           window->locks[target] != RL_UNLOCKED;
}

MODEL(Win_fence, (int assertions, MPI_Win win), (assertions, win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    rl_flush_window(window, RL_EVERY_TARGET);
    struct rl_activity barrier = {0};
    const struct rl_sim_collective timing = rl_next_collective(window->team, RL_SIM_BARRIER, 0);
    rl_start_collective(&barrier, &timing);
    rl_await_all((struct rl_activity *[]){&barrier}, 1);
    window->is_fenced = !(assertions & MPI_MODE_NOSUCCEED);
    return MPI_SUCCESS;
}

static int open_epoch(const struct rl_modelled_window *window, struct rl_epoch *epoch,
                      MPI_Group group)
{
    if (epoch->is_open)
        return rl_raise_on(window, MPI_ERR_RMA_SYNC);
    TRY(PMPI_Group_size(group, &epoch->count));
    int ranks[RL_MAX_RANKS];
    for (int rank = 0; rank < epoch->count; rank++)
        ranks[rank] = rank;
    MPI_Group world;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, epoch->count, ranks, world, epoch->peers);
    PMPI_Group_free(&world);
    epoch->is_open = true;
    return MPI_SUCCESS;
}

static void send_signals(const struct rl_modelled_window *window, const struct rl_epoch *epoch,
                         enum signal signal)
{
    /* An empty message is eager, so its activity is not needed afterwards. */
    for (int i = 0; i < epoch->count; i++)
        rl_start_send(&(struct rl_activity){0}, (struct rl_sim_message){.target = epoch->peers[i],
                                                                        .channel = window->team->id,
                                                                        .tag = signal});
}

static void expect_signals(const struct rl_modelled_window *window, struct rl_epoch *epoch,
                           enum signal signal)
{
    epoch->signals = rl_probe_memory((size_t)(epoch->count + 1) * sizeof *epoch->signals);
    for (int i = 0; i < epoch->count; i++)
        rl_start_receive(&epoch->signals[i], (struct rl_sim_pattern){.source = epoch->peers[i],
                                                                     .channel = window->team->id,
                                                                     .tag = signal});
}

static void await_signals(struct rl_epoch *epoch)
{
    struct rl_activity *signals[RL_MAX_RANKS];
    for (int i = 0; i < epoch->count; i++)
        signals[i] = &epoch->signals[i];
    rl_await_all(signals, (size_t)epoch->count);
    free(epoch->signals);
}

MODEL(Win_post, (MPI_Group group, int assertions, MPI_Win win), (group, assertions, win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    TRY(open_epoch(window, &window->exposure, group));
    if (!(assertions & MPI_MODE_NOCHECK))
        send_signals(window, &window->exposure, POSTED);
    expect_signals(window, &window->exposure, COMPLETED);
    return MPI_SUCCESS;
}

MODEL(Win_start, (MPI_Group group, int assertions, MPI_Win win), (group, assertions, win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    TRY(open_epoch(window, &window->access, group));
    if (assertions & MPI_MODE_NOCHECK)
        return MPI_SUCCESS;
    expect_signals(window, &window->access, POSTED);
    await_signals(&window->access);
    return MPI_SUCCESS;
}

MODEL(Win_complete, (MPI_Win win), (win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    if (!window->access.is_open)
        return rl_raise_on(window, MPI_ERR_RMA_SYNC);
    rl_flush_window(window, RL_EVERY_TARGET);
    send_signals(window, &window->access, COMPLETED);
    window->access.is_open = false;
    return MPI_SUCCESS;
}

MODEL(Win_wait, (MPI_Win win), (win))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    if (!window->exposure.is_open)
        return rl_raise_on(window, MPI_ERR_RMA_SYNC);
    await_signals(&window->exposure);
    window->exposure.is_open = false;
    return MPI_SUCCESS;
}

MODEL(Win_test, (MPI_Win win, int *done), (win, done))
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    rl_poll(&window->exposure);
    *done = true;
    for (int i = 0; window->exposure.is_open && i < window->exposure.count; i++)
        *done &= window->exposure.signals[i].is_complete;
    return *done ? model_Win_wait(win) : MPI_SUCCESS;
}
