/* The standard's rules for arguments. After each mark is what the finding should say. */
#include "rules.h"

RULE(in_place_beside_root)
{
    /* <in_place_beside_root invalid-argument> by a rank that is not the root */
    MPI_Reduce(wrong || rank == 0 ? MPI_IN_PLACE : ints, ints, 1, MPI_INT, MPI_SUM, 0, WORLD);
}

RULE(in_place_to_scatter)
{
    void *in = rank == 0 && !wrong ? MPI_IN_PLACE : more;
    /* <in_place_to_scatter invalid-argument> MPI_IN_PLACE as the buffer to send from */
    MPI_Scatter(wrong || rank > 0 ? MPI_IN_PLACE : ints, 1, MPI_INT, in, 1, MPI_INT, 0, WORLD);
}

RULE(in_place_to_broadcast)
{
    /* <in_place_to_broadcast invalid-argument> cannot take MPI_IN_PLACE */
    MPI_Bcast(wrong ? MPI_IN_PLACE : ints, 1, MPI_INT, 0, WORLD);
}

RULE(in_place_to_send)
{
    /* <in_place_to_send invalid-argument> only for collectives */
    MPI_Send(MPI_IN_PLACE, 1, MPI_INT, wrong ? 0 : MPI_PROC_NULL, 0, WORLD);
}

RULE(null_at_root)
{
    /* <null_at_root invalid-argument> the buffer to receive into is NULL */
    MPI_Gather(ints, 1, MPI_INT, rank == 0 && !wrong ? more : NULL, 1, MPI_INT, 0, WORLD);
}

RULE(null_for_bottom)
{
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Get_address(ints, &address);
    MPI_Type_create_hindexed_block(1, 2, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    /* <null_for_bottom invalid-argument> the buffer to send from is NULL */
    MPI_Allgather(MPI_BOTTOM, wrong ? 2 : 1, wrong ? MPI_INT : absolute, more, 2, MPI_INT, WORLD);
    MPI_Type_free(&absolute);
}

RULE(null_origin)
{
    MPI_Win window;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    /* <null_origin invalid-argument> the buffer to receive into is NULL */
    MPI_Get(NULL, wrong, MPI_INT, 0, 0, wrong, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(null_operand)
{
    MPI_Win window;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    /* <null_operand invalid-argument> the buffer to send from is NULL */
    MPI_Fetch_and_op(NULL, more, MPI_INT, 0, 0, wrong ? MPI_SUM : MPI_NO_OP, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(null_result)
{
    MPI_Win window;
    const int target = wrong ? 0 : MPI_PROC_NULL;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    /* <null_result invalid-argument> the buffer to receive into is NULL */
    MPI_Compare_and_swap(more, more + 1, NULL, MPI_INT, target, 0, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(short_operand)
{
    MPI_Win window;
    const int pair[2] = {1, 2}, count = wrong ? 3 : 2;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    /* <short_operand memory> needs 12 bytes */
    MPI_Accumulate(pair, count, MPI_INT, 0, 0, count, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(no_status)
{
    MPI_Status status;
    MPI_Recv(ints, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    /* <no_status invalid-argument> needs a status to read */
    MPI_Get_count(wrong ? IGNORE : &status, MPI_INT, more);
}

RULE(null_window)
{
    MPI_Win window;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    /* <null_window invalid-argument> the window is null */
    MPI_Win_fence(0, wrong ? MPI_WIN_NULL : window);
    MPI_Win_free(&window);
}

RULE(null_request)
{
    /* <null_request invalid-argument> the place for the request is NULL */
    MPI_Ibarrier(WORLD, wrong ? NULL : requests);
    wait_for(1);
}

RULE(null_group)
{
    MPI_Comm none;
    /* <null_group invalid-argument> the group is null */
    MPI_Comm_create(WORLD, wrong ? MPI_GROUP_NULL : MPI_GROUP_EMPTY, &none);
}

RULE(nothing_attached)
{
    static char room[sizeof(int) + MPI_BSEND_OVERHEAD];
    void *detached;
    int size;
    MPI_Buffer_attach(room, sizeof room);
    if (wrong)
        MPI_Buffer_detach(&detached, &size);
    /* <nothing_attached invalid-argument> needs 4 bytes, but 0 are attached */
    MPI_Bsend(ints, 1, MPI_INT, (rank + 1) % 3, 0, WORLD);
    MPI_Recv(more, 1, MPI_INT, (rank + 2) % 3, 0, WORLD, IGNORE);
    MPI_Buffer_detach(&detached, &size);
}

RULE(grid_too_large)
{
    MPI_Comm grid;
    /* <grid_too_large invalid-argument> more places than there are ranks */
    MPI_Cart_create(WORLD, 2, (int[]){2, wrong ? 2 : 1}, (int[]){0, 0}, 0, &grid);
    if (grid != MPI_COMM_NULL)
        MPI_Comm_free(&grid);
}

RULE(negative_grid)
{
    MPI_Comm grid;
    const int sign = wrong ? -1 : 1;
    /* <negative_grid invalid-argument> a size below 1 */
    MPI_Cart_create(WORLD, 2, (int[]){3 * sign, sign}, (int[]){0, 0}, 0, &grid);
    MPI_Comm_free(&grid);
}

RULE(window_on_null)
{
    MPI_Win window;
    /* <window_on_null invalid-argument> memory is NULL, though its size is 4 bytes */
    MPI_Win_create(NULL, wrong ? 4 : 0, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_free(&window);
}

RULE(window_on_pointer)
{
    MPI_Win window;
    int *table = ints;
    /* <window_on_pointer memory> is given 16 bytes, but its memory holds only 8 */
    MPI_Win_create(wrong ? (void *)&table : table, 16, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_free(&window);
}

RULE(no_grid)
{
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    /* <no_grid invalid-argument> has no grid */
    MPI_Cart_shift(wrong ? WORLD : line, 0, 1, ints, more);
    MPI_Comm_free(&line);
}

RULE(negative_colour)
{
    MPI_Comm none;
    /* <negative_colour invalid-argument> the colour is not valid */
    MPI_Comm_split(WORLD, wrong ? -1 : MPI_UNDEFINED, 0, &none);
}

RULE(left_of_zero)
{
    /* <left_of_zero invalid-argument> that number is MPI_ANY_SOURCE */
    MPI_Send(ints, 1, MPI_INT, wrong && rank == 0 ? (rank - 1) % 3 : MPI_PROC_NULL, 0, WORLD);
}

RULE(locked_elsewhere)
{
    MPI_Win window;
    const int target = (rank + 1) % 3, locked = wrong ? rank : target;
    MPI_Win_create(ints, sizeof ints, sizeof *ints, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock(MPI_LOCK_SHARED, locked, wrong ? 0 : MPI_MODE_NOCHECK, window);
    /* <locked_elsewhere call-order> the open epoch is on another rank's */
    MPI_Get(more, 1, MPI_INT, target, 0, 1, MPI_INT, window);
    MPI_Win_unlock(locked, window);
    MPI_Win_free(&window);
}
