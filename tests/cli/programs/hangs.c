/* Programs that never end, or would not if sends waited. */
#include "scenario.h"

static int word;

SCENARIO(ring_of_sends)
{
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD); /* <ring_of_sends> */
    MPI_Recv(&word, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

SCENARIO(large_sends)
{
    static char block[1 << 20];
    MPI_Send(block, sizeof block, MPI_CHAR, right, 0, WORLD); /* <large_sends> */
}

SCENARIO(wrong_tag)
{
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 1, 5, WORLD);
    if (rank == 1)
        MPI_Recv(&word, 1, MPI_INT, 0, 7, WORLD, IGNORE); /* <wrong_tag> */
}

SCENARIO(one_message_two_receives)
{
    int words[2];
    MPI_Request requests[2];
    if (rank == 1)
        MPI_Send(&word, 1, MPI_INT, 0, 0, WORLD);
    if (rank != 0)
        return;
    for (int i = 0; i < 2; i++)
        MPI_Irecv(&words[i], 1, MPI_INT, 1, 0, WORLD, &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* <one_message_two_receives> */
}

SCENARIO(wildcard)
{
    if (rank == 2)
        MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); /* <wildcard> */
}

/* World ranks 1 and 3 hang, as ranks 0 and 1 of their half, while the others keep busy. */
SCENARIO(half_hangs)
{
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    if (rank % 2 == 1)
        MPI_Recv(&word, 1, MPI_INT, 1 - rank / 2, 0, half, IGNORE); /* <half_hangs> */
    sleep(50);
}

SCENARIO(missing_from_barrier)
{
    if (rank != 2)
        MPI_Barrier(WORLD); /* <missing_from_barrier> */
}

SCENARIO(different_roots)
{
    MPI_Bcast(&word, 1, MPI_INT, rank % 2, WORLD); /* <different_roots> */
}

SCENARIO(polling)
{
    MPI_Request request;
    MPI_Irecv(&word, 1, MPI_INT, left, 0, WORLD, &request);
    for (int done = 0; !done && MPI_Wtime() < 50;)
        MPI_Test(&request, &done, IGNORE); /* <polling> */
}

SCENARIO(late_for_barrier)
{
    if (rank == 2)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Barrier(WORLD); /* <late_for_barrier> */
}
