/* For two ranks. Each scenario has one race, between its two marked lines, unless FIXED is set. */
#include "ucp_world.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

static MPI_Win window;
static volatile long sink;

static bool is_fixed(void)
{
    return getenv("FIXED") != NULL;
}

static long *open_window(void)
{
    long *own;
    MPI_Win_allocate(8 * sizeof *own, sizeof *own, MPI_INFO_NULL, WORLD, &own, &window);
    memset(own, 0, 8 * sizeof *own);
    MPI_Barrier(WORLD);
    return own;
}

SCENARIO(owners_store)
{
    long *own = open_window(), got;
    MPI_Win_fence(0, window);
    if (rank == 0)
        MPI_Get(&got, 1, MPI_LONG, 1, 2, 1, MPI_LONG, window); // <owners_store>
    else
        own[is_fixed() ? 3 : 2] = 5; // <owners_store>
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

SCENARIO(barrier_completes_nothing)
{
    const long *own = open_window(), value = 5;
    MPI_Win_lock_all(0, window);
    if (rank == 0)
        MPI_Put(&value, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window); // <barrier_completes_nothing>
    (is_fixed() ? MPI_Win_flush_all : MPI_Win_flush_local_all)(window);
    MPI_Barrier(WORLD);
    MPI_Win_sync(window);
    sink = own[0]; // <barrier_completes_nothing>
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

SCENARIO(unlike_operations)
{
    const long one = 1;
    open_window();
    MPI_Win_fence(0, window);
    MPI_Op op = rank == 0 || is_fixed() ? MPI_SUM : MPI_PROD;
    MPI_Accumulate(&one, 1, MPI_LONG, 0, 0, 1, MPI_LONG, op, window); // <unlike_operations>
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

SCENARIO(shared_window)
{
    long *first;
    MPI_Win_allocate_shared(sizeof *first, 1, MPI_INFO_NULL, WORLD, &first, &window);
    MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &first);
    MPI_Win_lock_all(0, window);
    if (rank == 0)
        *first = 5; // <shared_window>
    MPI_Win_sync(window);
    if (is_fixed())
        MPI_Barrier(WORLD);
    MPI_Win_sync(window);
    if (rank == 1)
        sink = *first; // <shared_window>
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* A test of bandwidth may check what has arrived, if every put has the same data. */
SCENARIO(repeated_puts)
{
    begin(EVERYTHING);
    struct region region = open_region(64, 0);
    for (long i = 0; rank == 0 && i < 4; i++) {
        const long data[2] = {is_fixed() ? 5 : i};
        PUT(region, 1, 0, data); // <repeated_puts>
    }
    FLUSH(1);
    BARRIER();
    sink = (long)region.own[0];
    close_region(&region);
    end();
}

/* The reader starts late, so its first poll sees the last flag. */
SCENARIO(lapped_reader)
{
    begin(EVERYTHING);
    struct region region = open_region(256, 0);
    const long stride = is_fixed() ? 2 : 0;
    for (long step = 1; rank == 0 && step <= 3; step++) {
        const long data[2] = {step};
        PUT(region, 1, (2 + stride * step) * sizeof(long), data); // <lapped_reader>
        OK(ucp_worker_fence(worker));
        PUT(region, 1, 0, step);
        OK(ucp_worker_fence(worker));
    }
    FLUSH(1);
    if (rank == 0)
        EXPECT(mkdir("written", S_IRWXU) == 0);
    while (rank == 1 && rmdir("written") != 0)
        ucp_worker_progress(worker);
    for (long step = 1; rank == 1 && step <= 3; step++) {
        while ((long)region.own[0] < step)
            ucp_worker_progress(worker);
        sink = ((const long *)region.own)[2 + stride * step]; // <lapped_reader>
    }
    close_region(&region);
    end();
}

SCENARIO(told_by_a_pipe)
{
    begin(EVERYTHING);
    if (rank == 0)
        EXPECT(mkfifo("pipe", S_IRWXU) == 0);
    struct region region = open_region(64, 0);
    const int pipe = open("pipe", O_RDWR | O_NONBLOCK);
    const long data[2] = {5};
    if (rank == 0) {
        if (!is_fixed())
            EXPECT(write(pipe, "", 1) == 1);
        PUT(region, 1, 0, data); // <told_by_a_pipe>
        FLUSH(1);
        if (is_fixed())
            EXPECT(write(pipe, "", 1) == 1);
    } else {
        while (read(pipe, &(char){0}, 1) != 1)
            ucp_worker_progress(worker);
        sink = (long)region.own[0]; // <told_by_a_pipe>
    }
    close_region(&region);
    end();
    unlink("pipe");
}
