/* Correct programs that look like hangs, or whose traffic is known exactly. */
#include "scenario.h"

static int word;

SCENARIO(slow_rank)
{
    if (rank == 0)
        usleep(1200000);
    else
        MPI_Recv(&word, 1, MPI_INT, left, 0, WORLD, IGNORE);
    if (right != 0)
        MPI_Send(&word, 1, MPI_INT, right, 0, WORLD);
    MPI_Barrier(WORLD);
}

SCENARIO(huge_transfer)
{
    enum {
        BYTES = 300 << 20
    };
    char *block = calloc(BYTES, 1);
    if (rank == 0)
        MPI_Send(block, BYTES, MPI_CHAR, 1, 0, WORLD);
    if (rank == 1)
        MPI_Recv(block, BYTES, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
    free(block);
}

SCENARIO(buffered_ring)
{
    static char room[1024];
    void *detached;
    int bytes;
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(&rank, 1, MPI_INT, right, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Recv(&word, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Buffer_detach(&detached, &bytes);
    EXPECT(word == left);
}

/* Each rank sends 3 + 20 + 1 + 1 ints to its right, in as many messages. */
SCENARIO(every_form)
{
    MPI_Request requests[40];
    int words[20], index, count, indices[40];
    MPI_Send_init(&rank, 1, MPI_INT, right, 0, WORLD, &requests[0]);
    MPI_Recv_init(&word, 1, MPI_INT, left, 0, WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Waitany(2, requests, &index, IGNORE);
        MPI_Wait(&requests[1 - index], IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);

    for (int i = 0; i < 20; i++) {
        MPI_Isend(&rank, 1, MPI_INT, right, i, WORLD, &requests[i]);
        MPI_Irecv(&words[i], 1, MPI_INT, left, i, WORLD, &requests[20 + i]);
    }
    do
        MPI_Waitsome(40, requests, &count, indices, MPI_STATUSES_IGNORE);
    while (count != MPI_UNDEFINED);

    MPI_Message message;
    MPI_Status status;
    MPI_Isend(&rank, 1, MPI_INT, right, 77, WORLD, &requests[0]);
    MPI_Probe(left, MPI_ANY_TAG, WORLD, &status);
    MPI_Mprobe(left, status.MPI_TAG, WORLD, &message, IGNORE);
    MPI_Mrecv(&word, 1, MPI_INT, &message, IGNORE);
    MPI_Wait(&requests[0], IGNORE);
    EXPECT(status.MPI_TAG == 77 && word == left && words[19] == left);

    MPI_Irecv(&word, 1, MPI_INT, left, 99, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], IGNORE);
    MPI_Send(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    word = rank;
    MPI_Sendrecv_replace(&word, 1, MPI_INT, right, 0, left, 0, WORLD, &status);
    EXPECT(word == left && status.MPI_SOURCE == left);
}

/* In a reversed communicator, its rank 0 sends to, puts to and gets from its rank 1. */
SCENARIO(reversed)
{
    MPI_Comm reversed;
    MPI_Win window;
    double exposed[8] = {0}, own[8] = {0};
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    if (rank == size - 1)
        MPI_Send(own, 5, MPI_DOUBLE, 1, 0, reversed);
    if (rank == size - 2)
        MPI_Recv(own, 8, MPI_DOUBLE, 0, 0, reversed, IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, own, 2, MPI_DOUBLE, MPI_SUM, reversed);
    MPI_Win_create(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, reversed, &window);
    MPI_Win_fence(0, window);
    if (rank == size - 1) {
        MPI_Put(own, 3, MPI_DOUBLE, 1, 0, 3, MPI_DOUBLE, window);
        MPI_Get(own + 4, 2, MPI_DOUBLE, 1, 4, 2, MPI_DOUBLE, window);
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Comm_free(&reversed);
}

/* Its records would fill a ring dozens of times. */
SCENARIO(torrent)
{
    for (int i = 0; i < 50000; i++)
        MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &word, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

SCENARIO(ring)
{
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &word, 1, MPI_INT, left, 0, WORLD, IGNORE);
    EXPECT(word == left);
}

SCENARIO(echo)
{
    char line[64];
    if (rank == 0 && fgets(line, sizeof line, stdin) != NULL)
        printf("read %s", line);
}

SCENARIO(escapes)
{
    static const char text[] = "\033[2J\033]0;title\a\r\"quoted\" \xff\0 \xc2\x9b 漢字\n";
    fwrite(text, 1, sizeof text - 1, stdout);
}
