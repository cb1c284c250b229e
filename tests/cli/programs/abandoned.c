/* Correct programs that cancel or free requests, or go round the probe. For two ranks. */
#include "scenario.h"

#include <stdbool.h>

enum {
    MANY = 300000
};

static int out[MANY], in[MANY];

/* The receiver learns only afterwards whether there is a message, so the wait cannot need it. */
static void cancel_and_tell(MPI_Request *request, int count, int step)
{
    int cancelled;
    if (rank == 0) {
        MPI_Request copy = *request;
        MPI_Status status;
        MPI_Cancel(&copy);
        if (count % 2 == 0)
            MPI_Wait(request, &status);
        for (int done = count % 2 == 0, index; !done;)
            MPI_Testany(1, request, &index, &done, &status);
        MPI_Test_cancelled(&status, &cancelled);
        memset(out, 0, sizeof out);
    }
    MPI_Bcast(&cancelled, 1, MPI_INT, 0, WORLD);
    if (rank == 1 && !cancelled)
        MPI_Recv(in, count, MPI_INT, 0, 0, WORLD, IGNORE);
    for (int i = 0; rank == 1 && !cancelled && i < count; i++)
        EXPECT(in[i] == i * step);
}

static void send_and_cancel(int count, int step, bool persistent)
{
    MPI_Request request;
    MPI_Datatype type;
    MPI_Type_vector(count, 1, step, MPI_INT, &type);
    MPI_Type_commit(&type);
    if (rank == 0 && persistent)
        MPI_Send_init(out, 1, type, 1, 0, WORLD, &request);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < MANY; i++)
            out[i] = i;
        if (rank == 0 && persistent)
            MPI_Start(&request);
        else if (rank == 0)
            MPI_Isend(out, 1, type, 1, 0, WORLD, &request);
        cancel_and_tell(&request, count, step);
    }
    if (rank == 0 && persistent)
        MPI_Request_free(&request);
    MPI_Type_free(&type);
}

static void cancel_all_forms(int count)
{
    for (int form = 0; form < 4; form++)
        send_and_cancel(count, 1 + form % 2, form / 2);
}

SCENARIO(small_sends)
{
    for (int count = 0; count < 4; count++)
        cancel_all_forms(count * 111);
}

/* Open MPI by itself hangs on these. */
SCENARIO(large_sends)
{
    cancel_all_forms(MANY / 2);
}

SCENARIO(synchronous_send)
{
    MPI_Request request;
    MPI_Issend(out, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, IGNORE); /* <synchronous_send> */
}

/* A later message shows that a freed receive is complete. */
SCENARIO(freed_receives)
{
    MPI_Request request, sent;
    for (int round = 1; round <= 4; round++) {
        const int count = round < 3 ? 2 : MANY;
        if (round % 2 == 0) {
            MPI_Irecv(in, count, MPI_INT, left, 0, WORLD, &request);
        } else {
            MPI_Recv_init(in, count, MPI_INT, left, 0, WORLD, &request);
            MPI_Start(&request);
        }
        MPI_Request_free(&request);
        out[count - 1] = round;
        MPI_Issend(out, count, MPI_INT, right, 0, WORLD, &sent);
        MPI_Wait(&sent, IGNORE);
        MPI_Sendrecv(NULL, 0, MPI_INT, right, 1, NULL, 0, MPI_INT, left, 1, WORLD, IGNORE);
        EXPECT(in[count - 1] == round);
    }
}

SCENARIO(cancelled_receives)
{
    MPI_Request request;
    MPI_Comm copy;
    int words[2] = {5, 6}, done = 0;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Recv_init(words, 2, MPI_INT, MPI_ANY_SOURCE, 0, copy, &request);
    MPI_Start(&request);
    MPI_Cancel(&request);
    MPI_Wait(&request, IGNORE);
    EXPECT(words[0] == 5);
    MPI_Start(&request);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, copy);
    while (!done)
        MPI_Request_get_status(request, &done, IGNORE);
    EXPECT(words[0]++ == rank && words[1] == 6);
    MPI_Wait(&request, IGNORE);
    EXPECT(words[0] == rank + 1);
    MPI_Comm_free(&copy);
    MPI_Start(&request);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
}

#ifdef BYPASS
/* As a profiling layer of the program's own would. */
SCENARIO(past_the_probe)
{
    MPI_Request request;
    MPI_Irecv(in, 1, MPI_INT, left, 0, WORLD, &request);
    MPI_Send(&size, 1, MPI_INT, right, 0, WORLD);
    PMPI_Wait(&request, IGNORE);
    EXPECT(in[0] == size);
    PMPI_Irecv(in, 1, MPI_INT, left, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD);
    MPI_Wait(&request, IGNORE);
    EXPECT(in[0] == left);
}
#endif
