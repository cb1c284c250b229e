/* Correct programs whose messages may come in any order. */
#include "scenario.h"

/* Rank 1 is always first, if arrival decides. */
SCENARIO(first_come)
{
    MPI_Barrier(WORLD);
    if (rank > 1)
        usleep(3000);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 1, sender; rank == 0 && i < size; i++) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        printf(i + 1 < size ? "%d " : "%d in turn\n", sender);
    }
}

/* Rank 2 never blocks, so only the bounds end the holds. */
SCENARIO(one_never_blocks)
{
    int word = 0;
    for (int i = 0; i < 5000; i++) {
        if (rank == 1)
            MPI_Send(&i, 1, MPI_INT, 0, 0, WORLD);
        if (rank == 0)
            MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        EXPECT(rank != 0 || word == i);
    }
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 2, 0, WORLD);
    for (int found = 0; rank == 2 && !found; usleep(1000))
        MPI_Iprobe(0, 0, WORLD, &found, IGNORE);
    if (rank == 2)
        MPI_Recv(&word, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}
