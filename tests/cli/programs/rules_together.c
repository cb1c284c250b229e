/* The standard's rules for collectives and windows. */
#include "rules.h"

static const int ones[] = {1, 1, 1}, steps[] = {0, 1, 2};

RULE(operations)
{
    /* <operations collective-mismatch> */
    MPI_Allreduce(ints, more, 1, MPI_INT, wrong && rank ? MPI_MAX : MPI_SUM, WORLD);
}

RULE(broadcast_types)
{
    MPI_Datatype type = strided();
    if (rank == 0)
        /* <broadcast_types other> */
        MPI_Bcast(ints, 1, type, 0, WORLD);
    else
        /* <broadcast_types type-mismatch> */
        MPI_Bcast(ints, 4, wrong ? MPI_FLOAT : MPI_INT, 0, WORLD);
    MPI_Type_free(&type);
}

RULE(uneven_shares)
{
    const int counts[] = {1, 1, wrong && rank == 1 ? 2 : 1};
    /* <uneven_shares collective-mismatch> */
    MPI_Alltoallv(ints, counts, steps, MPI_INT, more, ones, steps, MPI_INT, WORLD);
}

/* What only the root uses may be rubbish elsewhere. */
RULE(total_for_share)
{
    if (rank == 0)
        /* <total_for_share collective-mismatch> */
        MPI_Gather(MPI_IN_PLACE, -1, NULL, more, wrong ? 3 : 1, MPI_INT, 0, WORLD);
    else
        /* <total_for_share other> */
        MPI_Gather(ints, 1, MPI_INT, ints, -1, NULL, 0, WORLD);
}

RULE(started_out_of_order)
{
    if (wrong && rank == 2)
        /* <started_out_of_order other> */
        MPI_Ibarrier(WORLD, &requests[1]);
    /* <started_out_of_order collective-mismatch> */
    MPI_Ibcast(ints, 1, MPI_INT, 0, WORLD, &requests[0]);
    if (!wrong || rank != 2)
        MPI_Ibarrier(WORLD, &requests[1]);
    MPI_Wait(&requests[rank % 2], IGNORE);
    wait_for(2);
}

RULE(started_with_counts)
{
    /* <started_with_counts collective-mismatch> */
    MPI_Iallreduce(ints, more, 1 + (wrong && rank), MPI_INT, MPI_SUM, WORLD, requests);
    wait_for(1);
}

RULE(started_by_some)
{
    if (rank == 2 && wrong)
        return;
    if (rank == 2)
        usleep(700000);
    MPI_Ibarrier(WORLD, requests);
    /* <started_by_some collective-mismatch> */
    MPI_Wait(requests, IGNORE);
}

RULE(started_and_changed)
{
    /* <started_and_changed buffer-in-use> */
    MPI_Iallreduce(ints, more, 2, MPI_INT, MPI_SUM, WORLD, requests);
    ints[wrong ? 1 : 2]++;
    wait_for(1);
}

RULE(one_buffer)
{
    const void *from = rank == 0 && !wrong ? MPI_IN_PLACE : ints;
    /* <one_buffer invalid-argument> */
    MPI_Reduce(from, ints, 4, MPI_INT, MPI_SUM, 0, WORLD);
}

RULE(own_share)
{
    const void *from = wrong ? ints + rank : MPI_IN_PLACE;
    /* <own_share invalid-argument> */
    MPI_Allgather(from, 1, MPI_INT, ints, 1, MPI_INT, WORLD);
}

RULE(bitwise_reals)
{
    /* <bitwise_reals invalid-argument> */
    MPI_Allreduce(MPI_IN_PLACE, reals, 1, MPI_DOUBLE, wrong ? MPI_BAND : MPI_MAX, WORLD);
}

RULE(room_for_all)
{
    int *all = malloc((rank == 0 && !wrong ? 3 : 2) * sizeof *all);
    /* <room_for_all memory> */
    MPI_Gatherv(ints, 1, MPI_INT, all, ones, steps, MPI_INT, 0, WORLD);
    free(all);
}

RULE(unfreed_communicator)
{
    MPI_Comm some;
    /* <unfreed_communicator leak> */
    MPI_Comm_split(WORLD, rank ? 0 : MPI_UNDEFINED, 0, &some);
    if (rank != 0 && !wrong)
        MPI_Comm_free(&some);
}

static MPI_Win window;

static void open_window(void)
{
    int *exposed;
    MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &exposed, &window);
}

static void open_with_fence(void)
{
    open_window();
    MPI_Win_fence(0, window);
}

static void close_with_fence(void)
{
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(two_puts)
{
    MPI_Datatype type = strided();
    open_with_fence();
    if (rank > 0)
        /* <two_puts rma-race> put and rank */
        MPI_Put(ints, 4, MPI_INT, 0, wrong ? 0 : rank - 1, 1, type, window);
    close_with_fence();
    MPI_Type_free(&type);
}

RULE(put_and_get)
{
    open_with_fence();
    if (rank == 1)
        /* <put_and_get rma-race> */
        MPI_Put(ints, 2, MPI_INT, 0, 0, 2, MPI_INT, window);
    if (!wrong)
        MPI_Win_fence(0, window);
    /* <put_and_get other> */
    MPI_Get(more, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
    close_with_fence();
}

RULE(accumulated)
{
    open_with_fence();
    /* <accumulated rma-race> */
    MPI_Accumulate(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Get(more, 1, MPI_INT, 0, !wrong, 1, MPI_INT, window);
    close_with_fence();
}

RULE(unflushed)
{
    open_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    /* <unflushed rma-race> put and its own get both reach */
    MPI_Put(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    (wrong ? MPI_Win_flush_local : MPI_Win_flush)(0, window);
    MPI_Get(more, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

RULE(put_and_changed)
{
    open_with_fence();
    /* <put_and_changed buffer-in-use> */
    MPI_Put(ints, 1, MPI_INT, 0, rank, 1, MPI_INT, window);
    ints[!wrong]++;
    close_with_fence();
}

RULE(put_types)
{
    open_with_fence();
    /* <put_types type-mismatch> */
    MPI_Put(ints, 1, MPI_INT, rank, 0, 1, wrong ? MPI_FLOAT : MPI_INT, window);
    close_with_fence();
}

RULE(past_the_window)
{
    open_with_fence();
    /* <past_the_window bad-remote-access> */
    MPI_Accumulate(ints, 2, MPI_INT, 0, 6 + wrong, 2, MPI_INT, MPI_SUM, window);
    close_with_fence();
}

RULE(still_locked)
{
    open_window();
    MPI_Win_lock_all(0, window);
    if (!wrong)
        MPI_Win_unlock_all(window);
    /* <still_locked call-order> */
    MPI_Win_free(&window);
}

RULE(after_complete)
{
    MPI_Group all;
    MPI_Comm_group(WORLD, &all);
    open_window();
    MPI_Win_post(all, 0, window);
    MPI_Win_start(all, 0, window);
    if (wrong)
        MPI_Win_complete(window);
    /* <after_complete call-order> */
    MPI_Put(ints, 1, MPI_INT, 0, rank, 1, MPI_INT, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Win_free(&window);
    MPI_Group_free(&all);
}

RULE(shared_locks)
{
    open_window();
    MPI_Win_lock(wrong ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, window);
    /* <shared_locks rma-race> */
    MPI_Put(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Barrier(WORLD);
    MPI_Win_free(&window);
}

RULE(shared_in_turn)
{
    open_window();
    MPI_Win_lock_all(0, window);
    if (rank == 2 && !wrong)
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, IGNORE);
    if (rank > 0) {
        MPI_Get(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_flush(0, window);
        /* <shared_in_turn rma-race> */
        MPI_Put(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    }
    MPI_Win_unlock_all(window);
    if (rank == 1 && !wrong)
        MPI_Send(NULL, 0, MPI_INT, 2, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Win_free(&window);
}

RULE(fatal_by_choice)
{
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    /* <fatal_by_choice invalid-argument> */
    MPI_Bcast(ints, 1, MPI_INT, wrong, MPI_COMM_SELF);
}
