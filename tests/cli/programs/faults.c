/* Programs that die. */
#include "scenario.h"

#include <assert.h>
#include <limits.h>

static int *volatile nowhere;

static void store_through(int *pointer)
{
    *pointer = 1; /* <null> */
}

SCENARIO(null)
{
    if (rank == 2)
        store_through(nowhere);
    MPI_Barrier(WORLD);
}

SCENARIO(overrun)
{
    int *numbers = calloc(4, sizeof *numbers);
    numbers[size] = 1; /* <overrun> */
    free(numbers);
}

SCENARIO(count_too_large)
{
    int few[2] = {0}, many[64] = {0};
    if (rank == 0)
        MPI_Send(few, 64, MPI_INT, 1, 0, WORLD); /* <count_too_large> */
    if (rank == 1)
        MPI_Recv(many, 64, MPI_INT, 0, 0, WORLD, IGNORE);
}

SCENARIO(overflow)
{
    printf("%d\n", INT_MAX - 1 + size); /* <overflow> */
}

SCENARIO(division)
{
    printf("%d\n", size / rank); /* <division> */
}

SCENARIO(assertion)
{
    assert(rank != 1); /* <assertion> */
}

static int descend(int depth)
{
    return depth < 0 ? 0 : descend(depth + 1) + 1;
}

SCENARIO(recursion)
{
    if (rank == 0)
        descend(0);
}

SCENARIO(truncation)
{
    int words[4] = {0};
    if (rank == 0)
        MPI_Send(words, 4, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        MPI_Recv(words, 2, MPI_INT, 0, 0, WORLD, IGNORE); /* <truncation> */
}

SCENARIO(no_such_rank)
{
    MPI_Send(&rank, 1, MPI_INT, size, 0, WORLD); /* <no_such_rank> */
}

SCENARIO(aborts)
{
    if (rank == 3)
        MPI_Abort(WORLD, 9); /* <aborts> */
    MPI_Barrier(WORLD);
}

SCENARIO(status_after_finalize)
{
    MPI_Finalize();
    if (rank == 1)
        exit(5);
    usleep(500000);
    printf("rank %d had its say\n", rank);
    exit(0);
}
