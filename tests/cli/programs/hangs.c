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

SCENARIO(polling)
{
    MPI_Request request;
    MPI_Irecv(&word, 1, MPI_INT, left, 7, WORLD, &request);
    for (int done = 0; !done && MPI_Wtime() < 100;)
        MPI_Test(&request, &done, IGNORE); /* <polling> */
}

SCENARIO(polling_for_another_tag)
{
    MPI_Request sent;
    MPI_Issend(&rank, 1, MPI_INT, right, 5, WORLD, &sent); /* <unanswered> */
    polling();
}
