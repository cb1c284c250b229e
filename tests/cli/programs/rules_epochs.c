/* The standard's rules for locks, and for post-start-complete-wait. */
#include "rules.h"

static MPI_Win window;

/* Open MPI takes a lock at once on memory that it has allocated, and late on the program's. */
static void open_window(bool own_memory)
{
    int *exposed;
    if (own_memory)
        MPI_Win_create(reals, sizeof reals, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    else
        MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &exposed, &window);
}

static void with_ranks(int (*call)(MPI_Group, int, MPI_Win), int count, const int ranks[])
{
    MPI_Group all, some;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, count, ranks, &some);
    /* <start_first deadlock> */
    call(some, 0, window);
    MPI_Group_free(&some);
    MPI_Group_free(&all);
}

static void put(int target, int place)
{
    /* <two_origins rma-race> */
    MPI_Put(ints, 1, MPI_INT, target, place, 1, MPI_INT, window);
}

RULE(held_over_barrier)
{
    open_window(false);
    /* <held_over_barrier deadlock> */
    MPI_Win_lock(wrong ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, 0, 0, window);
    /* <held_over_barrier other> */
    MPI_Barrier(WORLD);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

/* A holder that is only slow keeps nobody for ever. */
RULE(all_against_one)
{
    open_window(false);
    if (rank == 0)
        /* <all_against_one other> */
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 0 && !wrong) {
        usleep(700000);
        MPI_Win_unlock(2, window);
    }
    if (rank == 1) {
        /* <all_against_one deadlock> */
        MPI_Win_lock_all(0, window);
        MPI_Win_unlock_all(window);
    }
    MPI_Barrier(WORLD);
    MPI_Win_free(&window);
}

/* One line, because Open MPI 5 waits in the lock where 4 waits in the unlock. */
#define PUT_UNDER_LOCK(target)                                               \
    (MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window), put(target, rank), \
     MPI_Win_unlock(target, window))

RULE(crossed_locks)
{
    open_window(true);
    const int second = wrong ? 1 - rank : 2;
    if (rank < 2) {
        /* <crossed_locks other> */
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    }
    MPI_Barrier(WORLD);
    if (rank < 2) {
        /* <crossed_locks deadlock> */
        PUT_UNDER_LOCK(second);
        MPI_Win_unlock(rank, window);
    }
    MPI_Win_free(&window);
}

RULE(locked_twice)
{
    open_window(false);
    /* <locked_twice other> */
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    /* <locked_twice call-order> */
    MPI_Win_lock(MPI_LOCK_SHARED, !wrong, 0, window);
    MPI_Win_unlock(0, window);
    MPI_Win_unlock(1, window);
    MPI_Win_free(&window);
}

RULE(one_then_all)
{
    open_window(false);
    /* <one_then_all other> */
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    if (!wrong)
        MPI_Win_unlock(0, window);
    /* <one_then_all call-order> has locked already */
    MPI_Win_lock_all(0, window);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* A flush of one target completes that target's get alone. Its neighbour in memory stays open. */
RULE(read_before_flush)
{
    open_window(true);
    MPI_Win_lock_all(0, window);
    MPI_Get(&more[0], 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    /* <read_before_flush other> */
    MPI_Get(&more[1], 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    MPI_Win_flush_local(0, window);
    /* <read_before_flush buffer-in-use> looks at a buffer that is still being filled */
    ints[0] = more[wrong ? 1 : 0] + more[2];
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

RULE(write_before_fence)
{
    open_window(false);
    MPI_Win_fence(0, window);
    /* <write_before_fence buffer-in-use> is changed before the operation is complete */
    MPI_Get(more, 2, MPI_INT, 0, 0, 2, MPI_INT, window);
    if (!wrong)
        MPI_Win_fence(0, window);
    more[0] = 1;
    /* <write_before_fence other> */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(start_first)
{
    const int next = (rank + 1) % 3, previous = (rank + 2) % 3;
    open_window(false);
    if (wrong)
        with_ranks(MPI_Win_start, 1, &next);
    if (rank == 0)
        usleep(700000);
    with_ranks(MPI_Win_post, 1, &previous);
    with_ranks(MPI_Win_start, 1, &next);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Win_free(&window);
}

RULE(one_origin_short)
{
    open_window(true);
    for (int round = 0; round < 3; round++) {
        if (rank == 0) {
            with_ranks(MPI_Win_post, 2, (int[]){1, 2});
            for (int done = round > 0; !done;)
                MPI_Win_test(window, &done);
            if (round > 0)
                /* <one_origin_short deadlock> */
                MPI_Win_wait(window);
        } else if (rank == 1 || round < 2 || !wrong) {
            with_ranks(MPI_Win_start, 1, (int[]){0});
            put(0, rank);
            MPI_Win_complete(window);
        }
    }
    MPI_Win_free(&window);
}

/* The same place is fine in two exposures, one for each origin. */
RULE(two_origins)
{
    open_window(false);
    for (int origin = 1; rank == 0 && origin <= 2 - wrong; origin++) {
        with_ranks(MPI_Win_post, 1 + wrong, (int[]){origin, 2});
        MPI_Win_wait(window);
    }
    if (rank > 0) {
        with_ranks(MPI_Win_start, 1, (int[]){0});
        put(0, 0);
        MPI_Win_complete(window);
    }
    MPI_Win_free(&window);
}

/* The put is made while the get is under way, or is made elsewhere. */
RULE(get_meets_put)
{
    open_window(false);
    if (rank == 0) {
        with_ranks(MPI_Win_post, 2, (int[]){1, 2});
        MPI_Win_wait(window);
    } else {
        with_ranks(MPI_Win_start, 1, (int[]){0});
        if (rank == 1)
            /* <get_meets_put rma-race> */
            MPI_Get(more, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        else
            put(0, !wrong);
        MPI_Sendrecv_replace(NULL, 0, MPI_INT, 3 - rank, 0, 3 - rank, 0, WORLD, IGNORE);
        MPI_Win_complete(window);
    }
    MPI_Win_free(&window);
}

RULE(stale_window)
{
    open_window(false);
    MPI_Win copy = window;
    /* <stale_window other> */
    MPI_Win_free(&window);
    if (!wrong)
        open_window(false);
    /* <stale_window invalid-argument> */
    MPI_Win_fence(0, wrong ? copy : window);
    MPI_Win_free(&window);
}
