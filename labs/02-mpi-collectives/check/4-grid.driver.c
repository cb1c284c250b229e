#include "../lab.h"

#include <ranklab/stage.h>

/* Writes the world ranks of a communicator's members, in its order, then -1 to the end. */
static void list_members(MPI_Comm comm, int *members, int room)
{
    for (int i = 0; i < room; i++)
        members[i] = -1;
    if (comm == MPI_COMM_NULL)
        return;
    int size;
    MPI_Group group, world;
    MPI_Comm_size(comm, &size);
    MPI_Comm_group(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int i = 0; i < size; i++)
        MPI_Group_translate_ranks(group, 1, &i, world, &members[i]);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
}

static void release(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL && comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF)
        MPI_Comm_free(&comm);
}

int main(void)
{
    while (rl_next_case()) {
        MPI_Comm row = MPI_COMM_NULL, column = MPI_COMM_NULL;
        make_grid(rl_int("columns"), &row, &column);
        list_members(row, rl_ints("row"), (int)rl_count("row"));
        list_members(column, rl_ints("column"), (int)rl_count("column"));
        release(row);
        if (column != row)
            release(column);
    }
    return 0;
}
