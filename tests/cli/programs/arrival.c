/* Correct programs whose messages may come in any order. */
#include "scenario.h"

static void by_request(int *sender)
{
    MPI_Request request;
    MPI_Irecv(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Wait(&request, IGNORE);
}

static void by_persistent_request(int *sender)
{
    MPI_Request request;
    MPI_Recv_init(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
    MPI_Request_free(&request);
}

static void by_polling(int *sender)
{
    MPI_Status status;
    for (int found = 0; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, &status);
    MPI_Recv(sender, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD, IGNORE);
}

static void by_exchange(int *sender)
{
    MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD,
                 IGNORE);
}

static void by_blocking(int *sender)
{
    MPI_Recv(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
}

/* Rank 1 is always first, if arrival decides. */
static void take_in_turn(const char *form, void (*receive)(int *))
{
    MPI_Barrier(WORLD);
    if (rank > 1)
        usleep(3000);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 1, sender; rank == 0 && i < size; i++) {
        receive(&sender);
        printf("%d ", sender);
    }
    if (rank == 0)
        printf("%s\n", form);
}

SCENARIO(first_come)
{
    take_in_turn("blocking", by_blocking);
    take_in_turn("request", by_request);
    take_in_turn("persistent", by_persistent_request);
    take_in_turn("polling", by_polling);
    take_in_turn("exchange", by_exchange);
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
